"""Counts in a table, with or without words above the columns and ids beside the rows."""

import re
from collections.abc import Iterable
from itertools import repeat
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy import sparse

from ..files import damaged, listed, option
from ..numbers import COUNT
from ..spreadsheet import as_typed
from ..types import Options, Record, Stored
from .cells import (
    TERM_HEADINGS,
    TEXT_HEADINGS,
    check_names,
    counts_up,
    is_id_heading,
    is_word,
    numbered,
    numbers_in,
    places_of,
    values_in,
)
from .table import Table

_EXPECTED = "expected a count: a whole number from 0, with no mark between its thousands"
_AMBIGUOUS = re.compile(r"\s*([1-9]\d{0,2}[.,]000|.*%)\s*")  # 1,000 may be one or a thousand
_TOTALS = ("total", "totals", "grand total", "sum", "all")
_MANY_TERMS = 20  # columns of numbers that are too many to be the metadata of a text


class CountTable(Table):
    """A table, with the part that each column would play if it holds counts.

    Attributes
    ----------
    chosen : the places of the columns that the options `id` and `label` name
    others : those of the other columns of names
    counts : those of the rest
    """

    def __init__(
        self, path: Path, records: Iterable[Record], options: Options, headed: bool
    ) -> None:
        super().__init__(path, records)
        self.options = options
        has_decimals = bool(self.body) and "." in self.body[0][-1]
        self.headed |= headed or (has_decimals and counts_up(self.above))
        self.headings = self.top if self.headed else [str(c + 1) for c in range(self.width)]
        self.chosen: dict[str, int] = {}
        for name, column in (("id", options.id), ("label", options.label)):
            if column is not None and (places := places_of(str(column), self.headings)):
                self.chosen[name] = places[0]
        self.others = [c for c in self.name_columns() if c not in self.chosen.values()]
        self.counts = sorted(self.columns.keys() - {*self.others, *self.chosen.values()})

    def lists_entries(self) -> bool:
        """Tell the three columns document, term and count."""
        top = [cell.casefold() for cell in self.top if cell]
        has_terms = any(self.top[c].casefold() in TERM_HEADINGS for c in self.named)
        return self.headed and len(top) == 3 and has_terms and top[-1] in ("count", "n", "freq")

    def has_phrases(self) -> bool:
        """Tell whether a column may be texts, with a few numbers as their metadata."""
        if len(self.counts) >= _MANY_TERMS or self.options.rows is not None:
            return False
        return any(self._holds_phrases(c) for c in self.others if c in self.named)

    def _holds_phrases(self, column: int) -> bool:
        heading, cells = self.headings[column].casefold(), self.columns[column]
        words = fmean(sum(map(is_word, cell.split())) for cell in cells)
        longest_name = 6 if is_id_heading(heading) else 1.5  # in words, on average
        return heading in TEXT_HEADINGS or (bool(heading) and words > longest_name)


def read_count_table(table: CountTable) -> Stored:
    """Read the rows one at a time, keeping only the counts that are not 0."""
    path, options = table.path, table.options
    top = [table.top[c] for c in table.counts]
    _refuse_other_layouts(table, top)
    names = _row_names(table)
    header = [*map(as_typed, top)] if table.headed else []
    spare = sorted(set(range(table.width)) - set(table.counts), reverse=True)
    lines, row_names, labels, indices, data = [], [], [], [], []
    for number, cells in table.rows():
        lines.append(number)
        if names is not None:
            row_names.append(as_typed(cells[names].strip()))
        if "label" in table.chosen:
            labels.append(cells[table.chosen["label"]].strip())
        for c in spare:
            del cells[c]
        values = _counts(path, number, cells)
        indices.append(np.flatnonzero(values).astype(np.int32))
        data.append(values[indices[-1]])
    if not lines:
        raise ValueError(f"{path} has a header and no documents")
    starts, shape = np.cumsum([0, *map(len, data)]), (len(lines), len(top))
    X = sparse.csr_array((np.concatenate(data), np.concatenate(indices), starts), shape=shape)
    if options.rows is None and not row_names:
        _refuse_triplets(path, X)

    if _ends_in_total(X, row_names):
        X, row_names, labels = X[:-1], row_names[:-1], labels[:-1]
    if _ends_in_total(X.T, header):
        X, header = X[:, :-1], header[:-1]
    check_names(path, header, repeat(table.line))
    check_names(path, row_names, lines, f"; if these are classes, use {option('label')}")
    has_terms_as_rows = names is not None and table.headings[names].casefold() in TERM_HEADINGS
    rows = options.rows or ("terms" if has_terms_as_rows else None)
    if rows == "terms" and labels:
        raise ValueError(f"the rows of {path} are terms, so {option('label')} must be a file")
    words = row_names if rows == "terms" else header
    if counts_up(words) or (options.vocabulary and _are_placeholders(words)):
        words.clear()
    return Stored(
        X,
        rows or ("documents" if header else None),
        "documents",
        row_names=row_names or None,
        column_names=header or None,
        labels=np.array(labels) if labels else None,
        from_columns=tuple(table.chosen),
    )


def _row_names(table: CountTable) -> int | None:
    """Return the column that names the rows. Refuse a second, unless the options explain it."""
    names = [c for c in table.others if not counts_up(table.columns[c])]  # not just row numbers
    ids = table.chosen.get("id", next(iter(names or table.others), None))
    spare = [c for c in names if table.top[c]] if "id" in table.chosen else names[1:]
    if "id" in table.chosen or ("label" in table.chosen and ids == table.first):
        spare = [c for c in spare if numbers_in(table.columns[c])]  # may be counts with bad cells
    if spare or table.has_phrases():
        raise ValueError(
            f"{table.path}, line {table.line}: it looks like a table of counts, but for the "
            f"column(s) {listed(table.headings[c] for c in names)}; name those with "
            f"{option('id')} and {option('label')}"
        )
    return ids


def _refuse_other_layouts(table: CountTable, top: list[str]) -> None:
    if table.lists_entries():
        cause = "this is a row for each count; pivot it, to a row for each document"
        raise damaged(table.path, table.line, " ".join(table.top), cause)
    if not table.headed and (table.has_heading() or (top[0] == "0" and counts_up(top))):
        cause = "this may be a header or counts; give the table a header of words"
        raise damaged(table.path, table.line, " ".join(table.top), cause)


def _are_placeholders(names: list[str]) -> bool:
    """Tell names such as R's V1, V2, V3, in that order."""
    order = numbered(names)
    return order is not None and bool(np.all(np.diff(order) > 0))


def _counts(path: Path, number: int, cells: list[str]) -> np.ndarray:
    joined = " ".join(cells)
    all_have_points = joined.count(".") == len(cells)  # then 1.000 has three decimals
    if ",000" in joined or "%" in joined or (".000" in joined and not all_have_points):
        for cell in filter(_AMBIGUOUS.fullmatch, cells):
            raise damaged(path, number, cell, _EXPECTED)
    return values_in(path, number, cells, COUNT, _EXPECTED)


def _ends_in_total(X: sparse.sparray, names: list[str]) -> bool:
    """Tell a last row that is called a total, and is the sum of at least two others."""
    if len(names) < 3 or names[-1].casefold() not in _TOTALS:
        return False
    return np.array_equal(X.sum(axis=0), 2 * X[[-1]].sum(axis=0))


def _refuse_triplets(path: Path, X: sparse.csr_array) -> None:
    """Three columns may be a list of entries: a document, a term and a count."""
    if X.shape[1] != 3 or X.shape[0] < 6:
        return
    rows = X.toarray()
    in_order = any(np.all(np.diff(ids) >= 0) and ids[0] < ids[-1] for ids in rows.T[:2])
    if in_order and rows[:, 2].all() and len(np.unique(rows[:, :2], axis=0)) == len(rows):
        raise ValueError(
            f"{path} looks like lines of a document, a term and a count, which need the header of "
            f"UCI or Matrix Market; if it has three terms, pass {option('rows', 'documents')}"
        )
