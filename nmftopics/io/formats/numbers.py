"""Lines of numbers: pandas parses them, and if it cannot, one slow pass names the bad line."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from ...core.counts import MAX_COUNT, MAX_SIDE
from ..files import damaged

_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_SPACES = r"\s+"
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
        rounds = self.whole and values.dtype.kind == "f"
        return within & (values == np.floor(values)) if rounds else within

    @property
    def rule(self) -> str:
        """The rule, for a message."""
        kind = "whole number" if self.whole else "number"
        return f"the {self.name} must be a {kind} from {self.low:,} to {self.high:,}"


COUNT = Field("count", 0, MAX_COUNT)


def blocks(file: IO[str], number: int) -> Iterator[tuple[int, str]]:
    """Yield the rest of a file in whole lines, each block with the number of its first line."""
    while block := file.read(_BLOCK) + file.readline():
        yield number, block
        number += block.count("\n")


def read_columns(
    file: IO[str], path: Path, number: int, fields: Sequence[Field], entries: int, form: str
) -> list[np.ndarray]:
    """Return an array for each field of the rest of `file`, whose next line is line `number`."""
    columns = [np.empty(entries, np.int32) for _ in fields]
    found = 0
    for first, block in blocks(file, number):
        if (parts := parse(block, fields)) is None:
            raise first_fault(path, enumerate(block.split("\n"), first), fields, form)
        at, found = found, found + len(parts[0])
        for i, part in enumerate(parts if found <= entries else ()):
            columns[i] = columns[i].astype(np.result_type(columns[i], part), copy=False)
            columns[i][at:found] = part
    if found != entries:
        cause = "it is cut off" if found < entries else "the header is wrong"
        raise ValueError(f"{path} has {found:,} entries, but its header says {entries:,}: {cause}")
    return columns


def parse(text: str, fields: Sequence[Field], separator: str = _SPACES) -> list[np.ndarray] | None:
    """Return an array for each field, or None unless every line that is not blank is valid."""
    import pandas as pd  # slow to import, and not every command reads such a file

    if not text or text.isspace():
        return [np.empty(0, np.int32) for _ in fields]
    if "\0" in text:  # pandas would end the number there
        return None
    try:
        table = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=separator,
            header=None,
            na_filter=False,
            low_memory=False,
            quoting=csv.QUOTE_NONE,
            float_precision=None if fields[-1].whole else "round_trip",
        )
    except ValueError:
        return None
    columns = [table[name].to_numpy() for name in table]
    if len(columns) != len(fields) or any(column.dtype.kind not in "iuf" for column in columns):
        return None
    pairs = list(zip(fields, columns, strict=True))
    if not all(field.allows(column).all() for field, column in pairs):
        return None
    return [narrowed(column) if field.whole else column for field, column in pairs]


def narrowed(whole: np.ndarray) -> np.ndarray:
    """Return whole numbers in 32 bits if they fit, and else in 64."""
    return whole.astype(np.int32 if whole.max(initial=0) <= MAX_SIDE else np.int64)


def first_fault(
    path: Path,
    lines: Iterable[tuple[int, str]],
    fields: Sequence[Field],
    form: str,
    separator: str = "[ \t]+",
) -> ValueError:
    """Go through numbered lines that `parse` refused, to say where and why."""
    for number, line in lines:
        if not line.strip(" \t"):
            continue
        cells = re.split(separator, line.strip(" \t"))
        if len(cells) != len(fields) or not all(map(_NUMBER.fullmatch, cells)):
            return damaged(path, number, line, f"expected {form}")
        for field, value in zip(fields, map(float, cells), strict=True):
            if not field.low <= value <= field.high or (field.whole and value % 1):
                return damaged(path, number, line, field.rule)
    return ValueError(f"{path}: expected {form}, with only spaces or tabs between")
