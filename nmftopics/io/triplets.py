"""The body that UCI and Matrix Market files share: lines of `row column count`, from 1."""

import io
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import IO

import numpy as np
from scipy import sparse

from ..core import checks
from ..core.counts import MAX_COUNT, MAX_SIDE
from .files import damaged
from .numbers import NUMBER, Triplets, blocks, plain_triplets, whole_numbers

_FIELD = re.compile(r"[^ \t\n]+")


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
    file: IO[str], path: Path, number: int, shape: tuple[int, int], entries: int
) -> sparse.coo_array | sparse.csr_array:
    """Read the rest of `file`, whose next line is line `number`."""
    check_sizes(path, shape, entries)
    limits = (*shape, MAX_COUNT)
    rows, columns, counts = (np.empty(entries, np.int32) for _ in range(3))
    found = 0
    for first, block in blocks(file, number):
        if block.isspace():
            continue
        part = plain_triplets(block, shape) or _any_triplets(block, limits)
        if part is None:
            raise _first_fault(path, first, block, limits)
        if part[2].max() > MAX_SIDE:
            counts = counts.astype(np.int64, copy=False)
        at, found = found, found + len(part[2])
        if found <= entries:
            rows[at:found], columns[at:found], counts[at:found] = part
    if found != entries:
        cause = "it is cut off" if found < entries else "the header is wrong"
        raise ValueError(f"{path} has {found:,} entries, but its header says {entries:,}: {cause}")
    if np.any(rows[1:] < rows[:-1]) or entries > MAX_SIDE:
        return sparse.coo_array((counts, (rows, columns)), shape=shape)
    starts = np.searchsorted(rows, np.arange(shape[0] + 1, dtype=np.int32))
    return sparse.csr_array((counts, columns, starts.astype(np.int32)), shape=shape)


def triplet_lines(X: sparse.csr_array) -> Iterator[str]:
    """Yield the entries row by row, the order that gensim needs."""
    for row, (start, stop) in enumerate(pairwise(X.indptr.tolist()), 1):
        pairs = np.column_stack([X.indices[start:stop] + 1, X.data[start:stop]])
        yield f"{row} %d %d\n" * len(pairs) % tuple(pairs.ravel().tolist())


def _any_triplets(block: str, limits: tuple[int, ...]) -> Triplets | None:
    """Parse with pandas, which is slower but takes any spacing, signs and exponents."""
    import pandas as pd  # slow to import, and plain files do without

    if "\0" in block:  # pandas would end the number there
        return None
    try:
        table = pd.read_csv(
            io.BytesIO(block.encode()), sep=r"\s+", header=None, na_filter=False, low_memory=False
        )
    except ValueError:
        return None
    if table.shape[1] != 3 or any(dtype.kind not in "iuf" for dtype in table.dtypes):
        return None
    values = whole_numbers(table.to_numpy().T, (1, 1, 0), limits)
    return None if values is None else (values[0] - 1, values[1] - 1, values[2])


def _first_fault(path: Path, first: int, block: str, limits: tuple[int, ...]) -> ValueError:
    """Go through a block that both parsers refused, to say where and why."""
    for number, line in enumerate(block.split("\n"), first):
        fields = _FIELD.findall(line)
        if not fields:
            continue
        if len(fields) != 3 or not all(map(NUMBER.fullmatch, fields)):
            return damaged(path, number, line, "expected two ids and a count, with spaces between")
        names = ("first id", "second id", "count")
        for name, field, low, high in zip(names, fields, (1, 1, 0), limits, strict=True):
            value = float(field)
            if not (value.is_integer() and low <= value <= high):
                cause = f"the {name} must be a whole number from {low} to {high:,}"
                return damaged(path, number, line, cause)
    return ValueError(f"{path}: cannot read the entries from line {first} on")
