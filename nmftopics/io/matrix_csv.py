"""Probabilities in delimited text, with or without a header and row names."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .files import composed_words, damaged
from .spreadsheet import as_typed

ROUNDING = 0.02  # how far from 1 the sum of a distribution written with few digits may be
_NUMBER = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?)\s*(%?)")
_COUNTED = re.compile(r"(\D*)(\d{1,18})")


class Matrix(NamedTuple):
    """Numbers, with the names of their rows and columns if the file has any."""

    values: np.ndarray
    rows: list[str] | None = None
    columns: list[str] | None = None


def numbered(names: list[str]) -> np.ndarray | None:
    """Return the order of names that only count, such as 0, 1, 2 or V2, V1, V3; else None."""
    parts = [found.groups() for name in names if (found := _COUNTED.fullmatch(name))]
    if len(parts) < len(names) or len({prefix for prefix, _ in parts}) != 1:
        return None
    numbers = np.array([int(number) for _, number in parts])
    counting = numbers.min() <= 1 and np.all(np.diff(np.sort(numbers)) == 1)
    return np.argsort(numbers) if counting else None


def read_csv(path: Path, text: str, size: int | None) -> Matrix:
    """Read numbers with or without a header and row names. No share is a word, or above 1."""
    lines = _records(path, text)
    if (first := next(lines, None)) is None:
        raise ValueError(f"{path} holds no numbers")
    numbers, labels, rest = [], [], []
    for number, cells in lines:  # one at a time, since a number takes less memory than its text
        numbers.append(number)
        labels.append(cells[0].strip())
        rest.append(_shares(path, number, cells[1:]))
        if len(rest[-1]) != len(rest[0]):
            cause = f"expected {len(rest[0]) + 1:,} cells, as on line {numbers[0]}"
            raise damaged(path, number, ",".join(cells), cause)
    top = [cell.strip() for cell in first[1]]
    width = len(rest[0]) + 1 if rest else len(top)
    if len(top) == width - 1 and _are_names(top):
        top.insert(0, "")  # R's write.table leaves the corner out
    if len(top) != width:
        cause = f"expected {width:,} cells, as on line {numbers[0]}"
        raise damaged(path, first[0], ",".join(top), cause)

    header = bool(rest) and (
        (not top[0] and (_are_names(top[1:]) or numbered(top[1:]) is not None))
        or (_are_names(top[1:]) and not 0 < (_number(top[0]) or 0) < 1)
        or (len(rest) == size and (numbered(top) is not None or _are_names(top)))
    )
    if not header:
        numbers, labels = [first[0], *numbers], [top[0], *labels]
        rest.insert(0, _shares(path, first[0], top[1:]))
    named = width > 1 and (
        (header and not top[0])
        or _are_names(labels)
        or (width - 1 == size != len(labels) and numbered(labels) is not None)
    )
    values = np.array(rest)
    if not named:
        column = [_shares(path, *line) for line in zip(numbers, zip(labels), strict=True)]
        values = np.hstack([column, values])
    rows = _names(labels) if named else None
    return Matrix(values, rows, _names(top[named:]) if header else None)


def _names(cells: list[str]) -> list[str]:
    return composed_words([*map(as_typed, cells)])


def _records(path: Path, text: str) -> Iterator[tuple[int, Any]]:
    """Yield each line's number and cells, but for blank lines and a title or comments on top."""
    last = re.sub(r'"[^"]*"', "", "".join(text.rstrip().rsplit("\n", 2)[-2:]))
    separator = next((mark for mark in "\t;," if mark in last), " ")
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    begun = False
    try:
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            title = not begun and all(_number(cell) is None for cell in cells[:1])
            if cells and not (title and (len(cells) == 1 or f"{cells[0]} ".startswith("# "))):
                begun = True
                yield reader.line_num, cells
    except csv.Error as error:
        raise ValueError(f"{path}, line {reader.line_num}: {error}") from None


def _shares(path: Path, number: int, cells: Any) -> np.ndarray:
    try:
        values = np.array(cells, np.float64)
    except ValueError:
        values = np.array([_number(cell) for cell in cells], np.float64)  # None becomes NaN
    if not (good := (values >= 0) & (values <= 1 + ROUNDING)).all():
        cause = "expected a probability, from 0 to 1"
        raise damaged(path, number, cells[good.argmin()] + "\n", cause)
    return values


def _number(cell: str) -> float | None:
    """Read a number as a spreadsheet may show it. Below 1, a comma can only be a decimal point."""
    found = _NUMBER.fullmatch(cell.strip())
    return float(found[1].replace(",", ".")) / (100 if found[2] else 1) if found else None


def _are_names(cells: list[str]) -> bool:
    """Tell names from shares, even from shares with a gap or an NA among them."""
    values = [value for value in map(_number, cells) if value is not None]
    if any(not value.is_integer() for value in values):
        return 10 * len(values) < len(cells)  # a vocabulary may hold a word such as 0.5
    distinct = len(set(values)) == len(values)
    return distinct and (len(values) < sum(map(bool, cells)) or max(values, default=0) > 1)
