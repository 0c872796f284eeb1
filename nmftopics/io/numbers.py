"""Lines of numbers: pandas parses them, and if it cannot, one slow pass names the bad line."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from ..core import MAX_SIDE
from ..core.counts import MAX_COUNT
from .files import damaged

_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_BLOCK = 2**21  # characters parsed at once: bounds the memory, and the search for a bad line


class Field(NamedTuple):
    """What one number of a line must be."""

    name: str
    low: float
    high: float
    whole: bool = True

    def allows(self, values: np.ndarray) -> np.ndarray:
        """Mark the values that are valid."""
        within = (values >= self.low) & (values <= self.high)
        return within & (values == np.floor(values)) if self.whole else within


ROUNDING = 0.02  # how far from 1 the sum of a distribution written with few digits may be
COUNT = Field("count", 0, MAX_COUNT)
SHARE = Field("probability", 0, 1 + ROUNDING, whole=False)


def blocks(file: IO[str], number: int) -> Iterator[tuple[int, str]]:
    """Yield the rest of a file in whole lines, each block with the number of its first line."""
    while block := file.read(_BLOCK) + file.readline():
        yield number, block
        number += block.count("\n")


def read_columns(
    file: IO[str], path: Path, number: int, fields: Sequence[Field], entries: int, form: str
) -> list[np.ndarray]:
    """Return an array for each field of the rest of `file`, whose next line is line `number`."""
    parts = [
        parse(path, block, count(first), fields, form) for first, block in blocks(file, number)
    ]
    if (found := sum(len(part[0]) for part in parts)) != entries:
        cause = "it is cut off" if found < entries else "the header is wrong"
        raise ValueError(f"{path} has {found:,} entries, but its header says {entries:,}: {cause}")
    return joined(parts, fields)


def parse(
    path: Path,
    text: str,
    numbers: Iterable[int],
    fields: Sequence[Field],
    form: str,
    separator: str | None = None,
) -> list[np.ndarray]:
    """Return an array for each field of the lines of `text` that are not blank.

    For the message about a bad line, `numbers` has each line's number and `form` says what it
    should hold.
    """
    import pandas as pd  # slow to import, and not every command reads such a file

    if not text.strip():
        return joined([], fields)
    with suppress(ValueError):
        table = pd.read_csv(
            io.StringIO(text.replace("\0", "?")),  # pandas would end a number at a zero byte
            sep=separator or r"\s+",
            header=None,
            na_filter=False,
            low_memory=False,
            quoting=csv.QUOTE_NONE,
            float_precision=None if fields[-1].whole else "round_trip",
        )
        read = list(zip(fields, (table[c].to_numpy() for c in table), strict=True))
        if all(column.dtype.kind in "iuf" and field.allows(column).all() for field, column in read):
            return [narrowed(column) if field.whole else column for field, column in read]
    for number, line in zip(numbers, text.split("\n"), strict=False):
        if line.strip() and (cause := _fault(line.split(separator), fields, form)):
            raise damaged(path, number, line, cause)
    raise ValueError(f"{path}: expected {form}, with only spaces or tabs between")


def joined(parts: list[list[np.ndarray]], fields: Sequence[Field]) -> list[np.ndarray]:
    """Join what `parse` gave for each block."""
    nothing = [np.empty(0, np.int32)] * len(fields)
    return [np.concatenate(column) for column in zip(nothing, *parts, strict=True)]


def narrowed(whole: np.ndarray) -> np.ndarray:
    """Return whole numbers in 32 bits if they fit, and else in 64."""
    return whole.astype(np.int32 if whole.max() <= MAX_SIDE else np.int64)


def _fault(cells: list[str], fields: Sequence[Field], form: str) -> str | None:
    if len(cells) != len(fields) or not all(map(_NUMBER.fullmatch, cells)):
        return f"expected {form}"
    for (name, low, high, whole), value in zip(fields, map(float, cells), strict=True):
        if not low <= value <= high or (whole and value % 1):
            kind = "whole number" if whole else "number"
            return f"the {name} must be a {kind} from {low:,} to {high:,}"
    return None
