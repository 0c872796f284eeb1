"""Plain text: a document a line."""

from pathlib import Path

from ..files import option, read_lines
from ..types import Options, Texts


def read_plain(path: Path, options: Options) -> Texts:
    """Read a document a line. A blank line is an empty document."""
    lines = read_lines(path, options.encoding)
    if lines[0].startswith("%%MatrixMarket"):
        raise ValueError(f"{path} holds counts; pass {option('format', 'matrix_market')}")
    return Texts(lines)
