"""LDA-C: lines of `M id:count ...`, with M pairs and ids from 0."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...core import Corpus
from ..files import damaged
from ..types import Options, Stored
from .pairs import pair_lines, pairs_matrix, read_pairs


def read_ldac(path: Path, options: Options) -> Stored:
    """Return documents × terms, up to the last term that is used."""
    lines = read_pairs(path, options.encoding)
    for number, head, size in zip(lines.numbers, lines.heads, lines.sizes, strict=True):
        if not head.isdecimal() or int(head) != size:
            cause = f"expected the line's number of pairs, {size}, first"
            raise damaged(path, number, head, cause)
    matrix = pairs_matrix(path, lines, options.index_base or 0)
    return Stored(matrix, "documents", open_width=True)


def ldac_lines(corpus: Corpus) -> Iterator[str]:
    """Yield the text of an LDA-C file."""
    return pair_lines(corpus.counts, np.diff(corpus.counts.indptr).tolist(), 0)
