"""Find a table's header and its columns of names. These rules serve every kind of table.

1. Blank rows and columns are left out, and so are titles: rows of words on top that do not have
   the table's width.
2. A first row that is one cell short lacks its corner, as R's `write.table` writes it.
3. A column holds names if it is mostly words, or whole numbers that cannot be values. So does a
   first column whose heading is blank or shows it to be ids.
4. The first row is a header if its corner is blank, if it has a usual heading such as `id` above
   the names, or if what it has above the numbers cannot be values.

A cell such as `NA` may be a word or a missing value, so one alone never decides.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import TypeVar

from ..files import damaged
from ..types import Record
from .cells import (
    counts_up,
    distinct,
    is_id_heading,
    is_word,
    is_wordy,
    number_in,
    numbered,
    numbers_in,
    without_points,
)

Row = TypeVar("Row")
_MANY_ROWS = 10  # in which the counts of one term would seldom all differ


def first_rows(rows: Iterator[Row], cells: Callable[[Row], int]) -> list[Row]:
    """Take the rows that show a table's layout: 100, or 20 if they have very many cells."""
    taken = list(islice(rows, 20))
    return taken + list(islice(rows, 80 if sum(map(cells, taken)) < 20_000 else 0))


class Table:
    """A table as its first rows show it. The rest are read once, by `rows`.

    Parameters
    ----------
    path : Path
    records : iterable of (line number, cells)
    largest : float, default infinity
        The largest value that a cell may hold.
    is_heading : function, default `is_id_heading`
        Tells a usual heading for a column of names.

    Attributes
    ----------
    titles : the records above the table
    top, line : the first row's cells, and its line
    headed : whether that row is a header
    cornerless : whether it was a cell short
    body : the first rows below it
    width, usual_width : the table's number of cells, and that of most rows
    columns : their cells, by the place of each column that is not blank
    first : the place of the first column
    named : the places of the columns whose own cells show them to be names
    above : the cells of `top` above the other columns
    """

    def __init__(
        self,
        path: Path,
        records: Iterable[Record],
        largest: float = math.inf,
        is_heading: Callable[[str], bool] = is_id_heading,
    ) -> None:
        self.path, self._largest, self._is_heading = path, largest, is_heading
        self._rest = _filled(records)
        sample = first_rows(self._rest, lambda record: len(record[1]))
        if not sample:
            raise ValueError(f"{path} holds no numbers")
        rows = [[cell.strip() for cell in cells] for _, cells in sample]
        later = rows[len(rows) // 2 :]  # which are past any titles
        start = _count_titles(rows, _usual_length([*filter(None, row)] for row in later))
        self.titles, self._sample = sample[:start], sample[start:]
        self.line, top = sample[start][0], rows[start]
        self.body = [row for row in rows[start + 1 :] if not _repeats_header(row, top)]

        self.usual_width = _usual_length(later, len(top))
        self.width = max(self.usual_width, len(top))
        self.cornerless = len(top) == self.width - 1 and not _has_names_last(later)
        self.top = ["", *top] if self.cornerless else self._padded(top)
        columns = zip(*map(self._padded, self.body or [top]), strict=True)
        self.columns = {c: cells for c, cells in enumerate(columns) if any(cells) or self.top[c]}
        self.first = min(self.columns)
        self.named = [c for c in self.columns if self._holds_names(c)]
        self.above = [self.top[c] for c in self.columns if c not in self.named]
        self.headed = bool(self.body) and self._has_header()

    def name_columns(self) -> list[int]:
        """Return the places of all the columns of names."""
        return sorted({*self.named, self.first}) if self._first_holds_ids() else self.named

    def rows(self, blanks: bool = False) -> Iterator[Record]:
        """Yield every row below the header, with `width` cells. With `blanks`, it may end early."""
        if not self.headed and self.titles and sum(map(bool, self.titles[-1][1])) > 1:
            number, cells = self.titles[-1]
            cause = f"expected a header with a name for each of {len(self.columns):,} columns"
            raise damaged(self.path, number, " | ".join(cells), cause)
        unused = [c for c in range(self.width) if c not in self.columns]
        for number, cells in chain(self._sample[self.headed :], self._rest):
            if self.headed and _repeats_header(cells, self._sample[0][1]):
                continue
            fits = len(cells) <= self.width if blanks else len(cells) == self.width
            if not fits or any(cells[c].strip() for c in unused if c < len(cells)):
                cause = f"expected {len(self.columns):,} cells, none of them blank"
                raise damaged(self.path, number, " | ".join(cells), cause)
            yield number, self._padded(cells)

    def has_heading(self) -> bool:
        """Tell whether the first row has a usual heading in its corner or above the names."""
        return any(self._is_heading(self.top[c]) for c in (self.first, *self.named))

    def _holds_names(self, column: int) -> bool:
        cells = self.columns[column]
        # Large numbers elsewhere are more likely to be wrong values.
        may_be_ids = column <= self.first + 1 or counts_up(cells) or any(map(is_word, cells))
        return is_wordy(cells) or (may_be_ids and self._exceed_values(cells))

    def _has_header(self) -> bool:
        corner, below = self.top[self.first], self.columns[self.first]
        above = self.above
        if not corner:
            if self.first in self.named:
                return True
            above = above[1:]
            if counts_up(above) or any(map(is_word, above)) or (not above and distinct(below)):
                return True
        numbers = [cell for cell in above if number_in(cell) is not None]
        words = {cell for cell in above if cell} - set(numbers)
        if len(words) > 1 or self._exceed_values(above) or self._dwarf_values(above):
            return True
        if counts_up(above) and int(above[-1]) > 2 + 2 * int(above[0]):
            return True  # pandas' 0, 1, 2, 3, or 1 to 5; a shorter run could well be values
        is_first_of_many = numbered([corner, *below]) is not None  # as in "0 word", "1 other"
        could_name = all(map(str.isdecimal, numbers)) and distinct(numbers)
        return self.has_heading() and could_name and not is_first_of_many

    def _exceed_values(self, cells: Sequence[str]) -> bool:
        """Tell distinct whole numbers of which one is too large to be a value."""
        numbers = numbers_in(cells)
        whole = all(number.is_integer() for number in numbers)
        return whole and distinct(numbers) and max(numbers, default=0) > self._largest

    def _dwarf_values(self, cells: Sequence[str]) -> bool:
        """Tell cells that are all words, or numbers far above the table's, such as years."""
        numbers = numbers_in(cells)
        if len(numbers) + sum(map(is_word, cells)) < len(cells) or not cells:
            return False
        return distinct(cells) and min(numbers, default=math.inf) >= max(100, 10 * self._most())

    def _first_holds_ids(self) -> bool:
        """Tell numbers that name the rows from the values of a term, which may be called `id`."""
        heading, cells = self.top[self.first], without_points(self.columns[self.first])
        if not self.headed:
            return False
        if not heading or (is_id_heading(heading) and not heading.isalpha()):  # such as doc_id
            return True
        ids = [int(cell) for cell in cells if cell.isdecimal()]
        if len(ids) < 2 or not distinct(cells):
            return False
        many = len(ids) >= _MANY_ROWS
        rising = ids == sorted(ids) if len(ids) > 2 else ids[1] == ids[0] + 1
        if is_id_heading(heading):
            return many or rising or min(ids) > self._most(but=self.first)
        return many and rising

    def _most(self, but: int | None = None) -> float:
        """Return the largest value in the first rows."""
        places = self.columns.keys() - {*self.named, but}
        return max(numbers_in({cell for c in places for cell in self.columns[c]}), default=0)

    def _padded(self, cells: list[str]) -> list[str]:
        return cells[: self.width] + [""] * (self.width - len(cells))


def _filled(records: Iterable[Record]) -> Iterator[Record]:
    """Yield the rows that hold anything, without the blank cells at their ends."""
    for number, cells in records:
        end = len(cells)
        while end and not cells[end - 1].strip():
            end -= 1
        if end:
            yield number, cells[:end]


def _usual_length(rows: Iterable[Sized], preferred: int = 0) -> int:
    lengths = Counter(map(len, rows))
    return max(lengths, key=lambda length: (lengths[length], length == preferred, length))


def _count_titles(rows: list[list[str]], width: int) -> int:
    for at, (row, below) in enumerate(pairwise(rows)):
        filled = [cell for cell in row if cell]
        of_words = 2 * sum(map(is_word, filled)) >= len(filled)
        heads_one_column = len(row) == width == 2  # beside a blank corner
        too_narrow = len(filled) < max(2, width - 1) and not heads_one_column
        above_header = all(below) and 2 * sum(map(is_word, below)) > len(below)
        if not (of_words and (too_narrow or (len(filled) > width and above_header))):
            return at
    return len(rows) - 1


def _repeats_header(row: list[str], header: list[str]) -> bool:
    """Tell the header of a second file, where several were joined end to end."""
    return row == header and any(map(is_word, row))


def _has_names_last(rows: list[list[str]]) -> bool:
    return is_wordy([row[-1] for row in rows]) and not is_wordy([row[0] for row in rows])
