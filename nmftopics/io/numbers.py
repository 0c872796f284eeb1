"""Parse blocks of numbers with SciPy's Matrix Market parser, the fastest that we depend on."""

import io
import re
from collections.abc import Iterator
from typing import IO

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


def plain_numbers(block: str, separators: bytes) -> np.ndarray | None:
    """Parse unsigned decimals, each followed by the next of `separators`, round and round.

    Return one row for each separator, or None if the block is laid out in any other way. SciPy
    ignores whatever follows a number, so the layout is checked here, on what is not a digit.
    """
    data = block.encode()
    layout = data.translate(None, b"0123456789")
    field = b"integer"
    if b"." in layout:
        dots = np.frombuffer(layout, np.uint8) == ord(".")
        if np.any(dots[1:] & dots[:-1]):
            return None
        layout, field = layout.translate(None, b"."), b"real"
    records = len(layout) // len(separators)
    if not records or layout != separators * records or data[-1] != separators[-1]:
        return None
    header = b"%%%%MatrixMarket matrix array %s general\n%d %d\n"
    content = header % (field, len(separators), records) + data.translate(_ONE_A_LINE)
    try:
        return mmread(io.BytesIO(content))
    except (ValueError, OverflowError):  # a number is missing or too long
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
