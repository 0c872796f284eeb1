"""UCI bag of words: three header lines, then `document word count`."""

from collections.abc import Iterator
from pathlib import Path

from ...core import Corpus
from ..files import damaged, open_text
from ..types import Options, Stored
from .triplets import read_triplets, triplet_lines


def read_uci(path: Path, options: Options) -> Stored:
    """Return documents × terms. Empty documents have no lines, so the header gives the shape."""
    sizes = []
    number = 1
    with open_text(path, options.encoding) as file:
        for name in ("documents", "words", "entries"):
            while (line := file.readline()).isspace():
                number += 1
            if not line.strip().isdecimal():
                raise damaged(path, number, line or None, f"expected the number of {name}")
            sizes.append(int(line))
            number += 1
        n, d, entries = sizes
        matrix = read_triplets(file, path, number, (n, d), entries)
    # gensim pads the header, and counts words only to the last that is used.
    return Stored(matrix, "documents", open_width=line.endswith("  \n"))


def uci_lines(corpus: Corpus) -> Iterator[str]:
    """Yield the text of a UCI file."""
    n, d = corpus.shape
    yield f"{n}\n{d}\n{corpus.counts.nnz}\n"
    yield from triplet_lines(corpus.counts)
