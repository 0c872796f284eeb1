"""Counts in a table, with or without words above the columns and ids beside the rows."""

import re
from pathlib import Path

import numpy as np
from scipy import sparse

from ...core.counts import MAX_COUNT
from ..files import damaged, option
from ..options import Options
from ..spreadsheet import as_typed
from ..stored import Stored
from .cells import TERM_HEADINGS, counts_up, numbered
from .roles import Roles

_ZEROS_AFTER_COMMA = re.compile(r"\s*(\d+),00?\s*")
_THOUSANDS = re.compile(r"\s*[1-9]\d{0,2}\.000\s*")
_TOTALS = ("total", "totals", "grand total", "sum", "all")


def read_count_table(roles: Roles, options: Options) -> Stored:
    """Read the rows one at a time, keeping only the counts that are not 0."""
    table, path = roles.table, roles.table.path
    names = roles.names()
    others = sorted(set(range(table.width)) - set(roles.counts), reverse=True)
    lines, row_names, labels, indices, data = [], [], [], [], []
    for number, cells in table.rows(roles.headed):
        lines.append(number)
        if names is not None:
            row_names.append(as_typed(cells[names].strip()))
        if "label" in roles.chosen:
            labels.append(cells[roles.chosen["label"]].strip())
        cells = cells.copy()
        for c in others:
            del cells[c]
        values = _counts(path, number, cells)
        indices.append(np.flatnonzero(values).astype(np.int32))
        data.append(values[indices[-1]])
    if not lines:
        raise ValueError(f"{path} has a header and no documents")
    starts = np.cumsum([0, *map(len, data)])
    shape = len(lines), len(roles.counts)
    X = sparse.csr_array((np.concatenate(data), np.concatenate(indices), starts), shape=shape)
    header = [as_typed(table.top[c]) for c in roles.counts] if roles.headed else []
    if options.rows is None and not row_names:
        _refuse_triplets(path, X)

    if _ends_in_total(X, row_names):
        X, row_names, labels = X[:-1], row_names[:-1], labels[:-1]
    if _ends_in_total(X.T, header):
        X, header = X[:, :-1], header[:-1]
    _check_names(path, header, [table.line] * len(header), "")
    _check_names(path, row_names, lines, f"; if these are classes, use {option('label')}")
    corner = table.top[names].casefold() if roles.headed and names is not None else ""
    rows = options.rows or ("terms" if corner in TERM_HEADINGS else None)
    if rows == "terms" and labels:
        raise ValueError(f"the rows of {path} are terms, so {option('label')} must be a file")
    # Numbers that only count the terms are not words.
    words = row_names if rows == "terms" else header
    order = numbered(words) if options.vocabulary or counts_up(words) else None
    if order is not None and np.all(np.diff(order) > 0):
        words.clear()
    return Stored(
        X,
        rows or ("documents" if header else None),
        "documents",
        row_names=row_names or None,
        column_names=header or None,
        labels=np.array(labels) if labels else None,
        from_columns=tuple(roles.chosen),
    )


def _counts(path: Path, number: int, cells: list[str]) -> np.ndarray:
    try:
        values = np.array(cells, np.float64)
    except ValueError:
        values = np.array([*map(_count, cells)])
    bad = ~((values >= 0) & (values <= MAX_COUNT) & (values == np.floor(values)))
    if bad.any():
        cause = "expected a count: a whole number from 0, with no mark between its thousands"
        raise damaged(path, number, cells[bad.argmax()] + "\n", cause)
    if ".000" in (joined := "".join(cells)) and joined.count(".") < len(cells):
        for cell in filter(_THOUSANDS.fullmatch, cells):
            cause = "the point may mark decimals or thousands; save the counts without it"
            raise damaged(path, number, cell, cause)
    return values


def _count(cell: str) -> float:
    try:
        return float(found[1] if (found := _ZEROS_AFTER_COMMA.fullmatch(cell)) else cell)
    except ValueError:
        return np.nan


def _ends_in_total(X: sparse.sparray, names: list[str]) -> bool:
    """Tell a last row that is called a total, and is the sum of at least two others."""
    if len(names) < 3 or names[-1].casefold() not in _TOTALS:
        return False
    return np.array_equal(X.sum(axis=0), 2 * X[[-1]].sum(axis=0))


def _check_names(path: Path, names: list[str], lines: list[int], advice: str) -> None:
    seen: dict[str, int] = {}
    for name, number in zip(names, lines, strict=False):
        if not name:
            raise damaged(path, number, "\n", "a row or a column of counts has no name")
        if name in seen:
            raise damaged(path, number, name, f"the name is already on line {seen[name]}{advice}")
        seen[name] = number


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
