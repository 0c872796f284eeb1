"""What the reader of each format is given, and what it returns."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy import sparse

from ..core import File
from .files import option

SIDES = ("documents", "terms")
Record = tuple[int, list[str]]  # a table's row: the line on which it starts, and its cells


class Options(NamedTuple):
    """None leaves a choice to the reader. `read_corpus` describes each."""

    vocabulary: File | Literal[False] | None = None
    rows: str | None = None
    index_base: int | None = None
    feature_types: str | Iterable[str] | None = None
    layer: str | None = None
    sheet: str | None = None
    text: str | int | None = None
    id: File | int | None = None
    label: File | int | None = None
    group_by: str | int | None = None
    separator: str | None = None
    encoding: str | None = None

    def allow(self, names: Collection[str], path: Path, what: str) -> None:
        """Refuse any other option: it would have no effect, and the format may be mistaken."""
        for name, value in self._asdict().items():
            if name not in names and value is not None and value is not False:
                raise ValueError(f"{option(name)} does not apply to {path}, which is {what}")


@dataclass(frozen=True)
class Texts:
    """Documents that are yet to be counted."""

    texts: list[str]
    ids: list[Any] | None = None  # strings, or whatever JSON holds
    labels: list[Any] | None = None


class Stored(NamedTuple):
    """A sparse matrix as its file holds it, with any names that the file gives."""

    matrix: sparse.sparray
    rows: str | None  # "documents" or "terms", if the file or its format says
    likely_rows: str | None = None  # its writer's custom, which a vocabulary overrules
    open_width: bool = False  # unused terms may follow the last column
    open_base: bool = False  # the first column is empty, so the terms may be numbered from 1
    row_names: list[str] | None = None
    column_names: list[str] | None = None
    labels: np.ndarray | None = None  # of the rows
    feature_types: list[str] | None = None  # of the terms
    from_columns: tuple[str, ...] = ()  # those of the options id and label that named a column
