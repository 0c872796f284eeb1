"""A B or a C in a table, with or without a header and a column of names."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..files import composed_words, damaged
from ..spreadsheet import as_typed
from .cells import counts_up, is_word, is_wordy, number_in, numbered, without_points
from .layout import Layout

ROUNDING = 0.02  # how far from 1 the sum of a distribution written with few digits may be


class Matrix(NamedTuple):
    """Numbers, with the names of their rows and columns if the file has any."""

    values: np.ndarray
    rows: list[str] | None = None
    columns: list[str] | None = None
    positions: list[str] | None = None  # the documents' numbers, if given beside their names


def read_shares(table: Layout, size: int | None) -> Matrix:
    """Read probabilities. None is a word or above 1, which tells the names from them.

    `size` is the number of terms or documents, if known. It tells "0, 1" as names from shares.
    """
    naming = _naming(table, size)
    shares = [c for c in table.columns if c not in naming]
    top = [table.top[c] for c in shares]
    blank_corner = bool(naming) and not table.top[naming[0]]
    headed = bool(table.body) and (_are_names(top) or blank_corner)
    names, values = [], []
    for number, cells in table.rows(headed):  # one at a time: a number is smaller than its text
        names.append([cells[c].strip() for c in naming])
        values.append(_shares(table.path, number, [cells[c] for c in shares]))
    matrix = np.array(values)
    if not headed and counts_up(top) and len(matrix) > 1 and len(matrix) != size:
        rest_sums_to_1 = np.allclose(matrix[1:].sum(axis=0), 1, atol=ROUNDING)
        if headed := len(matrix) - 1 == size or rest_sums_to_1:
            matrix, names = matrix[1:], names[1:]

    columns = [without_points(column) for column in zip(*names, strict=True)]
    positions = columns.pop(0) if len(columns) > 1 and numbered(columns[0]) is not None else None
    # Of several columns, such as ids and classes, the names are the first that are distinct.
    rows = next((c for c in columns if len(set(c)) == len(c)), positions or [*columns, None][0])
    return Matrix(matrix, rows and _typed(rows), _typed(top) if headed else None, positions)


def _naming(table: Layout, size: int | None) -> list[int]:
    """Return the columns of names: words anywhere, and numbers that count rows or lead them."""
    (first, *rest), top = table.columns, table.top
    columns = {c: without_points(cells) for c, cells in table.columns.items()}
    naming = {c for c, cells in columns.items() if is_wordy(cells) or _are_names(cells)}
    above = [top[c] for c in rest if c not in naming]
    no_corner = not top[first] and table.body and (_are_names(above) or counts_up(above))
    counting = counts_up(without_points([top[first], *columns[first][: len(table.body)]]))
    # The rows' numbers 0, 1 look like shares, so only the table's size or names show them.
    if no_corner or (
        counting
        and ((len(rest) > 1 and rest[0] in naming) or len(rest) == size != len(table.body) + 1)
    ):
        naming.add(first)
    leading = [first, *rest[: counting or counts_up(columns[first])]]
    names = [
        c
        for c in sorted(naming)
        if c in leading or any(map(is_word, columns[c])) or counts_up(columns[c])
    ]
    return names if len(names) < len(columns) else []


def _typed(cells: list[str]) -> list[str]:
    return composed_words([*map(as_typed, cells)])


def _shares(path: Path, number: int, cells: list[str]) -> np.ndarray:
    try:
        values = np.array(cells, np.float64)
    except ValueError:
        values = np.array([*map(number_in, cells)], np.float64)  # None becomes NaN
    if not (good := (values >= 0) & (values <= 1 + ROUNDING)).all():
        cause = "expected a probability, from 0 to 1"
        raise damaged(path, number, cells[good.argmin()] + "\n", cause)
    return values


def _are_names(cells: Sequence[str]) -> bool:
    """Tell names from shares, even from shares with a gap or an NA among them."""
    values = [value for value in map(number_in, cells) if value is not None]
    if any(not value.is_integer() for value in values):
        return 10 * len(values) < len(cells)  # a vocabulary may hold a word such as 0.5
    distinct = len(set(values)) == len(values)
    return distinct and (len(values) < sum(map(bool, cells)) or max(values, default=0) > 1)
