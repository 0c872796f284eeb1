"""Which nmftopics this is, exactly: saved results and a cluster's workers must agree on it."""

import hashlib
from functools import cache
from pathlib import Path

from .. import __version__

_DRAWING = {"cli", "plots", "report", "figures.py"}  # editing these changes no result


def package() -> str:
    """Return the version with a digest of the source, since a checkout changes between releases."""
    return f"{__version__}+{_source_digest()}"


@cache
def _source_digest() -> str:
    root = Path(__file__).parents[1]
    files = [p for p in sorted(root.rglob("*.py")) if not _DRAWING & {*p.relative_to(root).parts}]
    return hashlib.sha256("".join(p.read_text("utf-8") for p in files).encode()).hexdigest()[:8]
