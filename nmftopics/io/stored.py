"""What the reader of each format returns."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

Record = tuple[int, list[str]]  # a table's row: the line on which it starts, and its cells


@dataclass(frozen=True)
class Texts:
    """Documents that are yet to be counted."""

    texts: list[str]
    ids: list[Any] | None = None
    labels: list[Any] | None = None


class Stored(NamedTuple):
    """A sparse matrix as its file holds it, with any names that the file gives."""

    matrix: sparse.sparray
    rows: str | None  # "documents" or "terms", if the file or its format says
    likely_rows: str | None = None  # its writer's custom, which a vocabulary overrules
    open_width: bool = False  # unused terms may follow the last column
    row_names: list[str] | None = None
    column_names: list[str] | None = None
    labels: np.ndarray | None = None  # of the rows
    feature_types: list[str] | None = None  # of the terms
    from_columns: tuple[str, ...] = ()  # those of the options id and label that named a column
