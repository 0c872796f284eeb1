"""Words, ids or labels, one a line: bare, or with the header and row numbers of R or pandas."""

import csv
import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..files import composed, damaged, option, read_lines, suffix_of
from ..types import Record
from .cells import (
    ID_HEADINGS,
    TERM_HEADINGS,
    counts_up,
    distinct,
    is_id_heading,
    is_wordy,
    numbered,
)
from .table import Table

_HEADINGS = {
    "vocabulary": TERM_HEADINGS,
    "id": ID_HEADINGS | {"doc_id"},
    "label": {"label", "labels", "class", "classes", "category", "group", "target", "y"},
}
_UNNAMED = ("x", "v1", "0", "value")  # what R, pandas and the tidyverse call a column with no name
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


class Header(IntEnum):
    """How much a list's first line looks like a header."""

    NO = 0
    MAYBE = 1  # it differs from the rest, or the file is CSV
    USUAL = 2  # it is a usual heading
    LIKELY = 3  # it is a usual heading, and the file is CSV


class Listing(NamedTuple):
    """A list's values. The first is on line `first`, and may yet be a header."""

    path: Path
    values: list[str]
    header: Header = Header.NO
    first: int = 1

    def without_first(self) -> "Listing":
        """Return the list below its first line."""
        return Listing(self.path, self.values[1:], first=self.first + 1)

    def below_header(self, fits: Callable[[int], bool]) -> "Listing":
        """Drop a header, given which lengths the corpus allows. Refuse if it may be a value."""
        if not self.header or not fits(len(self.values) - 1):
            return self
        if not fits(len(self.values)):
            return self if self.header == Header.MAYBE else self.without_first()
        if self.header == Header.LIKELY:
            return self.without_first()
        cause = (
            "this may be a header, which would shift every word by one. Delete it if so; if it is "
            "a word, put the header 'word' above it, and end the file's name in .csv"
        )
        raise damaged(self.path, self.first, self.values[0], cause)

    def misfit(self, what: str, expected: str) -> ValueError:
        """Return the error for a list of the wrong length."""
        return ValueError(
            f"{self.path} has {len(self.values):,} {what}, but {expected}. If its first line, "
            f"{self.values[0][:40]!r}, is a header, delete it"
        )


def read_list(path: Path, encoding: str | None, kind: str) -> Listing:
    """Read the file of the option `kind`: "vocabulary", "id" or "label"."""
    lines = [line.strip(" ") for line in read_lines(path, encoding)]
    is_csv = suffix_of(path) in (".csv", ".tsv")
    for separator in "\t,; ":
        if table := _as_table(path, lines, separator, is_csv):
            return _column(table, kind)
    titles = _count_titles(lines) if is_csv else 0
    values = [line.strip() for line in lines[titles:]]
    # R leaves NA bare among quoted values.
    is_csv |= values[0][:1] == '"' and all(v in ("", "NA") or _QUOTED.fullmatch(v) for v in values)
    if is_csv:
        values = [_unquoted(path, *line) for line in enumerate(values, 1 + titles)]
    return Listing(path, values, header_of(values, is_csv), 1 + titles)


def one_each(name: str, source: object, n: int, encoding: str | None) -> list[str]:
    """Return the ids or labels of n documents, from the file that the option `name` gives."""
    if isinstance(source, int) or not (path := Path(str(source)).expanduser()).is_file():
        raise ValueError(
            f"the corpus has no column {str(source)!r}, so {option(name)} must be a file of one "
            f"value a line; there is no file {source}"
        )
    found = read_list(path, encoding, name)
    values = found.values
    while len(values) > n and not values[-1]:
        values.pop()
    if found.header == Header.LIKELY or values[0] not in values[1:]:  # else it is a class
        found = found.below_header(lambda size: size == n)
    if len(found.values) != n:
        raise found.misfit("lines", f"there are {n:,} documents")
    return [*map(composed, found.values)] if name == "label" else found.values


def header_of(values: list[str], is_csv: bool) -> Header:
    """Judge the first value of a single column."""
    top, rest = values[0], [value for value in values[1:] if value]
    if not rest or counts_up([top, *rest]):
        return Header.NO
    leads_numbers = top == "0" and rest[0][0].isdigit() and not is_csv
    if _is_heading(top) and not leads_numbers:
        return Header.LIKELY if is_csv else Header.USUAL
    stands_out = _traits(top) - _traits("\n".join(rest))
    breaks_order = len(rest) >= 10 and top > rest[0] and rest == sorted(rest)
    return Header.MAYBE if is_csv or stands_out or breaks_order else Header.NO


def _traits(text: str) -> set[str]:
    found = {"capital": text != text.lower(), "space": " " in text, "comment": "\n#" in f"\n{text}"}
    return {trait for trait, holds in found.items() if holds}


def _is_heading(cell: str) -> bool:
    name = cell.strip('" ').casefold()
    return name in _UNNAMED or name in _HEADINGS["label"] or is_id_heading(name)


def _count_titles(lines: list[str]) -> int:
    """Count the lines above one column's heading, if a blank, a comment or `sep=` ends them."""
    for at, (above, line) in enumerate(pairwise(lines[:10]), 1):
        if _is_heading(above):
            break
        if _is_heading(line) and (not above or above.startswith(("# ", "sep="))):
            return at
    return 0


def _unquoted(path: Path, number: int, value: str) -> str:
    if found := _QUOTED.fullmatch(value):
        return found[1].replace('""', '"').strip()
    if len(value) > 1 and value.startswith('"') and value.count('"') % 2:
        raise damaged(path, number, value, "a quote is not closed on its line")
    return value


def _as_table(path: Path, lines: list[str], separator: str, is_csv: bool) -> Table | None:
    """Return the lines as a table, unless the separator may just be part of the values."""
    last = next(line for line in reversed(lines) if line.strip())
    if separator not in last or not (records := _records(lines, separator)):
        return None
    table = Table(path, records, is_heading=_is_heading)
    quoted = last.startswith('"') or last.endswith('"')
    corner, numbers = table.top[table.first], table.columns[table.first]
    if separator == " ":
        return table if quoted or (corner in ("", "0") and _are_positions(numbers)) else None
    has_numbers = any(_are_positions([table.top[c], *table.columns[c]]) for c in table.columns)
    return table if separator == "\t" or is_csv or quoted or table.headed or has_numbers else None


def _records(lines: list[str], separator: str) -> list[Record]:
    """Return the rows below any titles, or nothing unless they have the same columns."""
    csv.field_size_limit(2**31 - 1)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = [row if any(row) else [] for row in reader]
    width = len(next(filter(None, reversed(rows)), []))
    start = max((i for i, row in enumerate(rows, 1) if row and len(row) != width), default=0)
    if start and _is_short_header(rows[start - 1], rows[start]):
        start -= 1
        rows[start].insert(0, "")
    # Titles are one line, such as gensim's number of documents, or end with a blank one.
    titled = start <= 1 or (start < 10 and not all(rows[start - 1 : start + 1]))
    unbroken = len(rows) == len(lines)  # no stray quote has joined two lines
    records = [(number, row) for number, row in enumerate(rows, 1) if number > start and row]
    return records if width > 1 and len(records) > 1 and titled and unbroken else []


def _is_short_header(row: list[str], below: list[str]) -> bool:
    """Tell a header whose corner is left out, as R writes it, from a title."""
    if len(row) != len(below) - 1:
        return False
    return any(map(_is_heading, row)) or not (" " in "".join(row) or any(map(_is_heading, below)))


def _column(table: Table, kind: str) -> Listing:
    """Return the only column, or the only one with a fitting heading, or the only one of words."""
    rows = [[cell.strip() for cell in cells] for _, cells in table.rows(blanks=True)]
    columns = {c: [row[c] for row in rows] for c in table.columns}
    headings = table.top if table.headed else [""] * table.width
    has_index = table.headed and not headings[table.first]  # the row names of R or pandas
    positions = [c for c in columns if _are_positions(columns[c])]
    index = table.first if has_index else next(iter(positions), None)
    places = [c for c in columns if c != index and any(columns[c])]
    fitting = [c for c in places if headings[c].casefold() in _HEADINGS[kind]]
    wordy = [c for c in places if is_wordy(columns[c])]
    if kind == "label":  # words that never repeat are ids
        wordy = [c for c in wordy if not distinct(columns[c])]
    chosen = next((found[0] for found in (places, fitting, wordy) if len(found) == 1), None)
    if chosen is None:
        cause = f"cannot tell which column is for {option(kind)}; keep only that one"
        raise damaged(table.path, table.line, " | ".join(table.top), cause)

    values = columns[chosen]
    # Terms are placed by their ids. Other numbers, such as counts, may run from 1 by chance.
    ids = [c for c in positions if c != chosen and (c == table.first or is_id_heading(headings[c]))]
    if ids and not counts_up(columns[ids[-1]]):
        if kind != "vocabulary" or (has_index and ids[-1] == index):
            cause = "the rows' numbers are out of order"
            raise damaged(table.path, table.line, " | ".join(table.top), cause)
        values = [values[i] for i in np.argsort([*map(int, columns[ids[-1]])])]
    is_settled = has_index or positions or (table.headed and table.has_heading())
    header = Header.NO if is_settled else header_of(values, is_csv=not table.headed)
    return Listing(table.path, values, header, table.line + table.headed)


def _are_positions(cells: Sequence[str]) -> bool:
    """Tell cells that number the rows from 0 or 1, in any order."""
    return cells[0].isdecimal() and numbered(cells) is not None
