"""Parse blocks of numbers with SciPy's Matrix Market parser, the fastest that we depend on."""

import io
import re
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from scipy.io import mmread

from ..core.counts import MAX_COUNT, MAX_SIDE

NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_BLOCK = 2**20  # characters parsed at once: bounds the memory, and the search for a bad line
_ONE_A_LINE = bytes.maketrans(b" :", b"\n\n")

Triplets = tuple[np.ndarray, np.ndarray, np.ndarray]  # rows and columns from 0, and counts
Pairs = tuple[np.ndarray, np.ndarray, np.ndarray]  # lines' heads and sizes; ids above counts


def blocks(file: IO[str], number: int) -> Iterator[tuple[int, str]]:
    """Yield the rest of a file in whole lines, each block with the number of its first line."""
    while block := file.read(_BLOCK) + file.readline():
        yield number, block
        number += _line_ends(block.encode())


def plain_triplets(block: str, shape: tuple[int, int]) -> Triplets | None:
    """Parse lines such as `1 2 3`, with ids within `shape`; None if the block is anything else.

    SciPy ignores whatever follows a number. But a block that is only as long as its numbers, with
    one character after each, has room for nothing else, and that is quicker to check than a layout.
    """
    data = _whole(block)
    entries = _parse("coordinate", f"{shape[0]} {shape[1]} {_line_ends(data)}", data)
    if entries is None or entries.data.min() < 0 or entries.data.max() > MAX_COUNT:
        return None
    length = _width(entries.row, 1) + _width(entries.col, 1) + _width(entries.data, 0)
    return (entries.row, entries.col, entries.data) if length == len(data) else None


def plain_pairs(block: str) -> Pairs | None:
    """Parse lines such as `2 1:2 3:4`, or return None if the block is anything else."""
    # gensim writes an empty document as "0 ", and may write a count as 1.0.
    return _pairs(_whole(block)) or _pairs(_whole(block.replace(".0 ", " ").replace(" \n", "\n")))


def _pairs(data: bytes) -> Pairs | None:
    after = np.frombuffer(data.translate(None, b"0123456789"), np.uint8)  # one for each number
    space, colon, end = (after == mark for mark in b" :\n")
    if not (space | colon | end).all() or not np.array_equal(np.roll(space, 1), colon):
        return None
    values = _parse("array", f"{len(after)} 1", data.translate(_ONE_A_LINE))
    if values is None:
        return None
    values, ids, heads = values.ravel(), np.flatnonzero(colon), np.flatnonzero(np.roll(end, 1))
    sizes = np.diff(heads, append=len(after)) // 2
    return values[heads], sizes, np.stack([values[ids], values[1:][ids]])


def _whole(block: str) -> bytes:
    """Return the block with every line ended, and ending in 1 where gensim writes 1.0."""
    data = block.encode()
    data = data if data.endswith(b"\n") else data + b"\n"
    return data.replace(b".0\n", b"\n") if b"." in data else data


def _line_ends(data: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))


def _width(values: np.ndarray, base: int) -> int:
    """Return the characters that `values + base` take, with one after each."""
    powers = range(1, len(str(int(values.max()) + base)))
    return 2 * len(values) + sum(int(np.count_nonzero(values >= 10**k - base)) for k in powers)


def _parse(layout: str, sizes: str, body: bytes) -> Any:
    if b"\0" in body:  # SciPy's search for the line's end would stop there, and crash
        return None
    header = f"%%MatrixMarket matrix {layout} integer general\n{sizes}\n"
    try:
        return mmread(io.BytesIO(header.encode() + body), spmatrix=False)
    except (ValueError, OverflowError):  # a number is missing or out of range
        return None


def whole_numbers(
    values: np.ndarray, low: tuple[int, ...], high: tuple[int, ...]
) -> np.ndarray | None:
    """Return the rows as integers, or None unless each is whole and within its limits."""
    largest = values.max(axis=1, initial=0)
    if np.any(values.min(axis=1, initial=1) < low) or np.any(largest > high):
        return None
    whole = values.astype(np.int32 if largest.max() <= MAX_SIDE else np.int64)
    return whole if values.dtype.kind != "f" or np.array_equal(whole, values) else None
