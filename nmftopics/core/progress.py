"""Progress bars: shown in a terminal or notebook, silent in a pipe."""

import sys
from typing import Any

from tqdm.auto import tqdm


def progress(label: str, total: int | None, unit: str = "it") -> Any:
    """Return a tqdm bar that appears only if the work lasts, and clears itself."""
    hidden = False if "ipykernel" in sys.modules else None  # None: hidden unless on a terminal
    return tqdm(desc=label, total=total, unit=unit, disable=hidden, leave=False, delay=1)
