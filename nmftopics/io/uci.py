"""UCI bag of words: three header lines, then `document word count`."""

from pathlib import Path

from scipy import sparse

from .files import damaged, open_text
from .triplets import read_triplets


def read_uci(path: Path) -> sparse.coo_array:
    """Return documents × terms. Empty documents have no lines, so the header gives the shape."""
    sizes = []
    number = 1
    with open_text(path) as file:
        for name in ("documents", "words", "entries"):
            while (line := file.readline()).isspace():
                number += 1
            if not line.strip().isdecimal():
                raise damaged(path, number, line, f"expected the number of {name}")
            sizes.append(int(line))
            number += 1
        n, d, entries = sizes
        return read_triplets(file, path, number, (n, d), entries)
