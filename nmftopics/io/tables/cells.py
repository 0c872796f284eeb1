"""What a cell holds, and what a column's name says of it."""

import math
import re
from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from ..files import damaged
from ..numbers import Field

MISSING = {"", "na", "nan", "null", "none", "n/a", "#n/a", "<na>", "-", ".", "?"}
TEXT_HEADINGS = {
    *("text", "texts", "body", "content", "contents", "abstract", "review", "tweet"),
    *("speech", "message", "comment", "sentence", "description"),
}
TERM_HEADINGS = {
    *("word", "words", "term", "terms", "token", "tokens", "vocab", "vocabulary"),
    *("feature", "features", "gene", "genes", "symbol"),
}
ID_HEADINGS = {
    *("id", "ids", "doc", "docs", "document", "documents", "docid", "name", "names", "index"),
    *("file", "filename", "row", "number", "key", "cell", "barcode", "barcodes", "sample", "#"),
}
_NUMBER = re.compile(r"([+-]?(?:\d+(?:\.\d*|,\d+)?|[.,]\d+)(?:[eE][+-]?\d+)?)\s*(%?)")
_COUNTED = re.compile(r"(\D*)(\d{1,18})")
_ID = re.compile(r".+[ _.]id|unnamed: \d+|\.\.\.\d+")  # the last two are pandas' and readr's


def as_cell(value: object) -> str:
    """Return a typed value as a CSV file would hold it. A list of tokens becomes a text."""
    if isinstance(value, int | str):
        return str(value)
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() else repr(value)
    if isinstance(value, list):
        return " ".join(map(as_cell, value))
    return value.decode() if isinstance(value, bytes) else str(value)


def number_in(cell: str) -> float | None:
    """Read a number as a spreadsheet may show it, with a decimal comma or as a percentage."""
    return _number_in(cell) if len(cell) < 100 else None


@lru_cache(2**10)
def _number_in(cell: str) -> float | None:
    found = _NUMBER.fullmatch(cell.strip())
    return float(found[1].replace(",", ".")) / (100 if found[2] else 1) if found else None


def numbers_in(cells: Iterable[str]) -> list[float]:
    """Return the numbers among some cells."""
    return [number for number in map(number_in, cells) if number is not None]


def values_in(path: Path, number: int, cells: list[str], field: Field, cause: str) -> np.ndarray:
    """Return the numbers on a line, or refuse the first that `field` does not allow."""
    try:
        values = np.array(cells, np.float64)
    except ValueError:
        values = np.array([*map(number_in, cells)], np.float64)  # None becomes NaN
    if (bad := ~field.allows(values)).any():
        raise damaged(path, number, cells[bad.argmax()], cause)
    return values


def distinct(cells: Collection[Hashable]) -> bool:
    """Tell cells of which no two are the same."""
    return len(set(cells)) == len(cells)


def check_names(path: Path, names: list[str], lines: Iterable[int], advice: str = "") -> None:
    """Refuse a blank or repeated name, given the line of each."""
    seen: dict[str, int] = {}
    for name, number in zip(names, lines, strict=False):
        if not name:
            raise damaged(path, number, name, "expected a word or a name")
        if name in seen:
            raise damaged(path, number, name, f"the name is already on line {seen[name]}{advice}")
        seen[name] = number


def is_word(cell: str) -> bool:
    """Tell a cell that is neither a number nor a usual mark for a missing one."""
    return number_in(cell) is None and cell.casefold() not in MISSING


def is_wordy(cells: Sequence[str]) -> bool:
    """Tell cells that hold more words than numbers."""
    return sum(map(is_word, cells)) > len(numbers_in(cells))


def is_id_heading(name: str) -> bool:
    """Tell a usual name for a column of row names, such as `id`, `doc_id` or `word`."""
    name = name.casefold()
    return name in ID_HEADINGS or name in TERM_HEADINGS or bool(_ID.fullmatch(name))


def numbered(names: Sequence[str]) -> np.ndarray | None:
    """Return the order of names that only count, such as 0, 1, 2 or V2, V1, V3; else None."""
    parts = [found.groups() for name in names if (found := _COUNTED.fullmatch(name))]
    if len(parts) < len(names) or len({prefix for prefix, _ in parts}) != 1:
        return None
    numbers = np.array([int(number) for _, number in parts])
    counting = numbers.min() <= 1 and np.all(np.diff(np.sort(numbers)) == 1)
    return np.argsort(numbers) if counting else None


def without_points(cells: Sequence[str]) -> list[str]:
    """Return row numbers as whole numbers, though they were saved as 1.0, 2.0."""
    whole = [cell.removesuffix(".0") for cell in cells]
    return whole if all(map(str.isdecimal, whole)) else list(cells)


def counts_up(cells: Sequence[str]) -> bool:
    """Tell the cells 0, 1, 2 and so on, or 1, 2, 3."""
    start = int(bool(cells) and cells[0] == "1")
    return bool(cells) and all(cell == str(i) for i, cell in enumerate(cells, start))


def places_of(column: str, names: Sequence[str]) -> list[int]:
    """Return the places of a name, minding case only if that tells two apart."""
    return [i for i, name in enumerate(names) if name == column] or [
        i for i, name in enumerate(names) if name.casefold() == column.casefold()
    ]
