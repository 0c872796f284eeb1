"""Matrix Market: a banner, comments, a line of sizes, then the entries."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np
from scipy import sparse

from ...core import Corpus
from ..files import damaged, open_text
from ..numbers import COUNT, Field, read_columns
from ..types import Options, Stored
from .triplets import check_sizes, read_triplets, triplet_lines

_BANNER = re.compile(
    r"%%matrixmarket matrix (coordinate|array) (real|(?:unsigned-)?integer|pattern) "
    r"(general|symmetric)"
)
_ROWS = re.compile(r"%\s*rows are (documents|terms)\b")
_GENSIM_WIDTH = 50  # gensim pads its line of sizes to this, and writes documents as rows


def matrix_market_lines(corpus: Corpus, tenx: bool = False) -> Iterator[str]:
    """Yield the text of a file as gensim needs it, or with terms as rows as 10x has it."""
    X = corpus.counts.T.tocsr() if tenx else corpus.counts
    yield f"%%MatrixMarket matrix coordinate {'integer' if tenx else 'real'} general\n"
    yield f"% rows are {'terms' if tenx else 'documents'}\n{X.shape[0]} {X.shape[1]} {X.nnz}\n"
    yield from triplet_lines(X)


def read_tenx(path: Path, options: Options) -> Stored:
    """Read the matrix of 10x, whose rows are genes."""
    stored = read_matrix_market(path, options)
    return stored._replace(rows=stored.rows or "terms")


def read_matrix_market(path: Path, options: Options, value: Field = COUNT) -> Stored:
    """Return the matrix as the file holds it, with any sign in it of which side is documents.

    SciPy's reader is not used: it takes "1,200" for 1, and cuts 1.5 in a file of integers.
    """
    rows = likely = None
    with open_text(path, options.encoding) as file:
        banner = file.readline()
        kind = _BANNER.fullmatch(" ".join(banner.lower().split()))
        if not kind:
            example = "%%MatrixMarket matrix coordinate integer general"
            raise damaged(path, 1, banner or None, f"expected a banner such as {example!r}")
        layout, field, symmetry = kind.groups()

        number = 2
        while (line := file.readline()).isspace() or line.lstrip().startswith("%"):
            number += 1
            if said := _ROWS.match(line):
                rows = said[1]
            elif line.startswith("%metadata_json"):  # Cell Ranger's
                likely = "terms"
        padded = len(line) == _GENSIM_WIDTH + 1 and line.endswith(" \n")
        if padded or symmetry == "symmetric":
            likely = "documents"
        names = ["rows", "columns"] if layout == "array" else ["rows", "columns", "entries"]
        sizes = line.split()
        if len(sizes) != len(names) or not all(size.isdecimal() for size in sizes):
            raise damaged(path, number, line or None, f"expected the numbers of {', '.join(names)}")
        shape = int(sizes[0]), int(sizes[1])
        if symmetry == "symmetric" and shape[0] != shape[1]:
            raise damaged(path, number, line, "a symmetric matrix must be square")
        if layout == "array":
            matrix = _read_array(file, path, number + 1, shape, symmetry == "symmetric", value)
        else:
            given = None if field == "pattern" else value
            matrix = read_triplets(file, path, number + 1, shape, int(sizes[2]), given)
    if symmetry == "symmetric":  # the file holds one triangle
        matrix = matrix.astype(np.float64)
        matrix = matrix + sparse.tril(matrix, -1).T + sparse.triu(matrix, 1).T
    return Stored(matrix, rows, likely)


def _read_array(
    file: IO[str], path: Path, number: int, shape: tuple[int, int], lower: bool, value: Field
) -> sparse.coo_array:
    """Read a number a line, column after column, of the whole matrix or its lower triangle."""
    entries = shape[0] * (shape[0] + 1) // 2 if lower else shape[0] * shape[1]
    check_sizes(path, shape, entries)
    [values] = read_columns(file, path, number, [value], entries, f"one {value.name}")
    if lower:
        return sparse.coo_array((values, np.triu_indices(shape[0])[::-1]), shape=shape)
    return sparse.coo_array(values.reshape(shape, order="F"))
