"""Words, ids or labels, one a line: bare, or with the header and row numbers of R or pandas."""

import csv
import re
from collections.abc import Callable, Collection
from enum import IntEnum
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from .files import composed, damaged, option, read_lines, suffix_of
from .tables.cells import ID_HEADINGS, TERM_HEADINGS, counts_up, is_id_heading, is_wordy, numbered

HEADINGS = {
    "vocabulary": TERM_HEADINGS,
    "id": ID_HEADINGS | {"doc_id"},
    "label": {"label", "labels", "class", "classes", "category", "group", "target", "y"},
}
_UNNAMED = ("x", "v1", "0", "value")  # what R, pandas and the tidyverse call a column with no name
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


class Header(IntEnum):
    """How much a list's first line looks like a header."""

    NO = 0
    MAYBE = 1  # it differs from the rest, or is where CSV has one
    NAMED = 2  # it is a usual name for a column
    LIKELY = 3  # and the file is CSV


class Listing(NamedTuple):
    """A list's values, the first of which is on line `first`, and may yet be a header."""

    path: Path
    values: list[str]
    header: Header = Header.NO
    first: int = 1

    def below_header(self, fits: Callable[[int], bool]) -> "Listing":
        """Drop a header, given which lengths the corpus allows. Refuse if it may be a value."""
        n = len(self.values)
        if not self.header or not fits(n - 1) or (self.header == Header.MAYBE and not fits(n)):
            return self
        if self.header == Header.LIKELY or not fits(n):
            return Listing(self.path, self.values[1:], first=self.first + 1)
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
    titles = _titles(lines) if is_csv else 0
    lines = lines[titles:]
    end = max(i for i, line in enumerate(lines, 1) if line.strip())
    for separator in "\t,; ":
        if found := _in_columns(path, lines[:end], separator, kind, is_csv):
            return found._replace(first=found.first + titles)
    values = [line.strip() for line in lines]
    # R leaves NA bare among quoted values.
    quoted = values[0][:1] == '"' and all(v in ("", "NA") or _QUOTED.fullmatch(v) for v in values)
    if is_csv or quoted:
        values = [_unquoted(path, *line) for line in enumerate(values, 1 + titles)]
    return Listing(path, values, header_of(values[:end], is_csv or quoted), 1 + titles)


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
    """Judge a list's first value."""
    top, rest = values[0], values[1:]
    if not rest or counts_up(values):
        return Header.NO
    sorted_digits = top == "0" and rest[0][:1].isdigit() and not is_csv
    if _is_heading(top) and not sorted_digits:
        return Header.LIKELY if is_csv else Header.NAMED
    odd = any(
        trait(top) and not any(map(trait, rest))
        for trait in (lambda v: v != v.lower(), lambda v: " " in v, lambda v: v.startswith("#"))
    )
    out_of_order = len(rest) >= 10 and top > rest[0] and rest == sorted(rest)
    return Header.MAYBE if is_csv or odd or out_of_order else Header.NO


def _titles(lines: list[str]) -> int:
    """Count the lines above a header, if a blank line, a comment or `sep=` shows them as titles."""
    for at, (above, line) in enumerate(pairwise(lines[:10]), 1):
        if _is_heading(above.strip('" ')):
            break
        if _is_heading(line.strip('" ')) and (not above or above.startswith(("# ", "sep="))):
            return at
    return 0


def _unquoted(path: Path, number: int, value: str) -> str:
    if found := _QUOTED.fullmatch(value):
        return found[1].replace('""', '"').strip()
    if len(value) > 1 and value.startswith('"') and value.count('"') % 2:
        raise damaged(path, number, value, "a quote is not closed on its line")
    return value


def _is_heading(cell: str) -> bool:
    name = cell.casefold()
    return name in _UNNAMED or is_id_heading(name) or name in HEADINGS["label"]


def _in_columns(
    path: Path, lines: list[str], separator: str, kind: str, is_csv: bool
) -> Listing | None:
    """Return one column, if the lines are a table with this separator."""
    if len(lines) < 2 or not all(separator in line for line in lines[1:]):
        return None
    csv.field_size_limit(2**31 - 1)
    top, *body = rows = [
        [cell.strip() for cell in row]
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True)
    ]
    width = len(rows[-1])
    if len(rows) < len(lines) or width < 2 or any(len(row) != width for row in body):
        return None
    if len(top) != width:  # R leaves the corner out, and gensim begins with a number of documents
        if not (len(top) == width - 1 or "".join(top).isdecimal()):
            return None
        top = [""] * (width - len(top)) + top
    columns = [list(column) for column in zip(*body, strict=True)]
    numbers = next((c for c, cells in enumerate(columns) if _are_positions(top[c], cells)), None)
    if numbers is not None:
        headed = not top[numbers].isdecimal()
    else:
        headed = not top[0] or any(_is_heading(cell) and not cell.isdecimal() for cell in top)
    quoted = lines[-1].startswith('"') or lines[-1].endswith('"')
    if separator == " " and not (quoted or (numbers == 0 and top[0] in ("", "0"))):
        return None  # values may hold spaces
    if not (headed or is_csv or quoted or numbers is not None or separator == "\t"):
        return None  # or commas
    if not headed:
        columns = [[cell, *column] for cell, column in zip(top, columns, strict=True)]

    unnamed = headed and not top[0] and not lines[0].isdecimal()  # the row names of R or pandas
    index = 0 if unnamed else numbers
    places = [c for c in range(width) if c != index and any(columns[c])]
    chosen = _chosen(places, top if headed else [""] * width, columns, HEADINGS[kind])
    if chosen is None:
        cause = f"cannot tell which column is for {option(kind)}; keep only that one"
        raise damaged(path, 1, lines[0], cause)
    values = columns[chosen]
    # Terms are placed by their ids. Other numbers, such as counts, may run from 1 by chance.
    own = [c for c in range(width) if c != chosen and (c == 0 or is_id_heading(top[c]))]
    for c in reversed(own):
        if columns[c][0].isdecimal() and (order := numbered(columns[c])) is not None:
            if (kind != "vocabulary" or (unnamed and c == 0)) and not counts_up(columns[c]):
                raise damaged(path, 1, lines[0], "the rows' numbers are out of order")
            values = [values[i] for i in order]
            break
    doubt = Header.NO if headed or numbers is not None else header_of(values, True)
    return Listing(path, values, doubt, 1 + headed)


def _are_positions(top: str, cells: list[str]) -> bool:
    """Tell a column that numbers the rows from 0 or 1, in any order, with or without its top."""
    cells = [top, *cells] if top.isdecimal() else cells
    return cells[0].isdecimal() and numbered(cells) is not None


def _chosen(
    places: list[int], top: list[str], columns: list[list[str]], headings: Collection[str]
) -> int | None:
    """Return the only column, or the only one with a fitting name, or the only one of words."""
    named = [c for c in places if top[c].casefold() in headings]
    wordy = [c for c in places if is_wordy(columns[c])]
    return next((found[0] for found in (places, named, wordy) if len(found) == 1), None)
