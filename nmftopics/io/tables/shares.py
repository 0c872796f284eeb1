"""A B or a C in a table, with or without a header and a column of names."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..files import composed_words
from ..numbers import ROUNDING, SHARE
from ..spreadsheet import as_typed
from ..types import Record
from .cells import counts_up, distinct, numbered, values_in, without_points
from .table import Table

_EXPECTED = "expected a probability, from 0 to 1"


class Matrix(NamedTuple):
    """Numbers, with the names of their rows and columns if the file has any."""

    values: np.ndarray
    rows: list[str] | None = None
    columns: list[str] | None = None
    positions: list[str] | None = None  # the documents' numbers, if given beside their names


def read_shares(path: Path, records: Iterable[Record], size: int | None) -> Matrix:
    """Read a table of probabilities.

    Rows or columns that are numbered just 0, 1 look like probabilities. `size`, the number of
    terms or documents if it is known, tells the two apart.
    """
    table = Table(path, records, largest=SHARE.high)
    naming = table.name_columns()
    if _has_short_index(table, size):
        naming = sorted({table.first, *naming})
    if len(naming) == len(table.columns):  # then a cell is refused below, with its line
        naming = []
    shares = [c for c in table.columns if c not in naming]
    names, values = [], []
    for number, cells in table.rows():  # one at a time: a number is smaller than its text
        names.append([cells[c].strip() for c in naming])
        values.append(values_in(path, number, [cells[c] for c in shares], SHARE, _EXPECTED))
    matrix, top, headed = np.array(values), [table.top[c] for c in shares], table.headed
    if not headed and counts_up(top) and _is_one_row_too_long(matrix, size):
        matrix, names, headed = matrix[1:], names[1:], True

    columns = [without_points(column) for column in zip(*names, strict=True)]
    positions = columns.pop(0) if len(columns) > 1 and numbered(columns[0]) is not None else None
    # Of several columns, such as ids and classes, the names are the first that are distinct.
    rows = next(filter(distinct, columns), None) or positions or next(iter(columns), None)
    return Matrix(matrix, rows and _typed(rows), _typed(top) if headed else None, positions)


def _has_short_index(table: Table, size: int | None) -> bool:
    """Tell a first column that numbers the rows, by the names after it or by the table's size."""
    first, *rest = table.columns
    below = table.columns[first] if table.body else ()
    if not counts_up(without_points([table.top[first], *below])):
        return False
    names_follow = len(rest) > 1 and rest[0] in table.named
    return names_follow or (len(rest) == size and len(below) + 1 != size)


def _is_one_row_too_long(matrix: np.ndarray, size: int | None) -> bool:
    if len(matrix) in (1, size):
        return False
    return len(matrix) - 1 == size or np.allclose(matrix[1:].sum(axis=0), 1, atol=ROUNDING)


def _typed(cells: list[str]) -> list[str]:
    return composed_words([*map(as_typed, cells)])
