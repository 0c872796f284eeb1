"""Parse blocks of numbers with SciPy's Matrix Market parser, the fastest that we depend on."""

import io
import re
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from scipy.io import mmread

from ..core.counts import MAX_SIDE

NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_BLOCK = 2**20  # characters parsed at once: bounds the memory, and the search for a bad line
_ONE_A_LINE = bytes.maketrans(b" :", b"\n\n")


def blocks(file: IO[str], number: int) -> Iterator[tuple[int, str]]:
    """Yield the rest of a file in whole lines, each block with the number of its first line."""
    while block := file.read(_BLOCK) + file.readline():
        yield number, block
        number += int(np.count_nonzero(np.frombuffer(block.encode(), np.uint8) == ord("\n")))


def plain_triplets(block: str) -> np.ndarray | None:
    """Return the three columns of lines such as `1 2 3`, or None if the block is anything else."""
    data = block.encode()
    if not (records := _records(data, b"  \n")):
        return None
    entries = _parse("coordinate", f"{MAX_SIDE} {MAX_SIDE} {records}", data)
    return None if entries is None else np.stack([entries.row + 1, entries.col + 1, entries.data])


def plain_pairs(block: str) -> np.ndarray | None:
    """Return the two sides of pairs such as `1:2 3:4 `, or None if the block is anything else."""
    data = block.encode()
    records = _records(data, b": ")
    return _parse("array", f"2 {records}", data.translate(_ONE_A_LINE)) if records else None


def _records(data: bytes, separators: bytes) -> int:
    """Count the rounds of unsigned decimals with these separators after them; 0 if there is more.

    SciPy ignores whatever follows a number, so the layout is checked here, on what is not a digit.
    """
    layout = data.translate(None, b"0123456789")
    if b"." in layout:  # gensim writes each count as 1.0
        separators = separators[:-1] + b"." + separators[-1:]
    records = len(layout) // len(separators)
    return records if layout == separators * records and data[-1] == separators[-1] else 0


def _parse(layout: str, sizes: str, body: bytes) -> Any:
    field = "real" if b"." in body else "integer"
    header = f"%%MatrixMarket matrix {layout} {field} general\n{sizes}\n"
    try:
        return mmread(io.BytesIO(header.encode() + body))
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
