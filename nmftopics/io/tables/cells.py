"""What a cell holds, and what a column's name says of it."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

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
    if isinstance(value, float):
        return "" if value != value else f"{value:.0f}" if value.is_integer() else repr(value)
    if isinstance(value, list):
        return " ".join(map(as_cell, value))
    return "" if value is None else value.decode() if isinstance(value, bytes) else str(value)


def number_in(cell: str) -> float | None:
    """Read a number as a spreadsheet may show it, with a decimal comma or as a percentage."""
    return _number_in(cell) if len(cell) < 100 else None


@lru_cache(2**10)
def _number_in(cell: str) -> float | None:
    found = _NUMBER.fullmatch(cell.strip())
    return float(found[1].replace(",", ".")) / (100 if found[2] else 1) if found else None


def is_word(cell: str) -> bool:
    """Tell a cell that is neither a number nor a usual mark for a missing one."""
    return number_in(cell) is None and cell.casefold() not in MISSING


def is_wordy(cells: Sequence[str]) -> bool:
    """Tell cells that hold more words than numbers."""
    return sum(map(is_word, cells)) > sum(number_in(cell) is not None for cell in cells)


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
