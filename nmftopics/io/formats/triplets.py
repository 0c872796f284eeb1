"""The body that UCI and Matrix Market files share: lines of `row column count`, from 1."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import IO

import numpy as np
from scipy import sparse

from ...core import MAX_SIDE, checks
from ..numbers import COUNT, Field, read_columns


def check_sizes(path: Path, shape: tuple[int, int], entries: int) -> None:
    """Refuse sizes that cannot be meant, before anything is allocated."""
    claim = f"{path}: it claims {shape[0]:,} × {shape[1]:,} with {entries:,} entries"
    if min(shape) < 1:
        raise ValueError(f"{claim}, which is an empty corpus")
    # Empty rows cost memory and no file space; 2**24 leaves room for hashed vocabularies.
    if max(shape) > min(MAX_SIDE, 2**24 + 100 * entries):
        raise ValueError(f"{claim}, which is too large to be true")
    checks.fits_in_memory(f"{claim}, which", 32 * entries + 16 * sum(shape))


def read_triplets(
    file: IO[str],
    path: Path,
    number: int,
    shape: tuple[int, int],
    entries: int,
    value: Field | None = COUNT,
) -> sparse.coo_array:
    """Read the rest of `file`, whose next line is line `number`. With no `value`, each is 1."""
    check_sizes(path, shape, entries)
    ids = [Field("first id", 1, shape[0]), Field("second id", 1, shape[1])]
    fields, form = ([*ids, value], f"two ids and a {value.name}") if value else (ids, "two ids")
    rows, columns, *rest = read_columns(file, path, number, fields, entries, form)
    values = rest[0] if rest else np.ones(entries, np.int32)
    rows -= 1
    columns -= 1
    return sparse.coo_array((values, (rows, columns)), shape=shape)


def triplet_lines(X: sparse.csr_array) -> Iterator[str]:
    """Yield the entries row by row, the order that gensim needs."""
    for row, (start, stop) in enumerate(pairwise(X.indptr.tolist()), 1):
        pairs = np.column_stack([X.indices[start:stop] + 1, X.data[start:stop]])
        yield f"{row} %d %d\n" * len(pairs) % tuple(pairs.ravel().tolist())
