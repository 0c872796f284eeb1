"""Find a table of numbers among its titles, blank rows and blank columns."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import TypeVar

from ..files import damaged
from ..stored import Record
from .cells import is_word, is_wordy

T = TypeVar("T")
_FEWEST_ROWS, _MOST_ROWS, _MOST_CELLS = 20, 100, 100_000  # that show a table's layout


def sample(rows: Iterator[T], cells: Callable[[T], int]) -> list[T]:
    """Take the first rows of a table: fewer if they have many cells."""
    taken, total = [], 0
    for row in rows:
        taken.append(row)
        total += cells(row)
        if len(taken) >= (_MOST_ROWS if total < _MOST_CELLS else _FEWEST_ROWS):
            break
    return taken


class Layout:
    """A table as its first rows show it. The rest are read once, by `rows`.

    Attributes
    ----------
    titles : the records above the table
    top : the first row, which may be a header; `line` is its line
    cornerless : whether it is a cell short, as R's `write.table` writes a header
    columns : for each column that is not blank, by its place, its first cells below `top`
    regularity : the share of those rows that are of the usual length
    """

    def __init__(self, path: Path, records: Iterable[Record]) -> None:
        self.path, self._rest = path, _trimmed(records)
        first = sample(self._rest, lambda record: len(record[1]))
        first = [(number, [cell.strip() for cell in cells]) for number, cells in first]
        if not first:
            raise ValueError(f"{path} holds no numbers")
        later = [cells for _, cells in first[len(first) // 2 :]]
        filled = _usual(sum(map(bool, cells)) for cells in later)
        pairs = enumerate(pairwise(cells for _, cells in first))
        start = next((i for i, pair in pairs if not _is_title(*pair, filled)), len(first) - 1)
        self.titles, self._first = first[:start], first[start:]
        self.line, top = self._first[0]
        self.body = [cells for _, cells in self._first[1:] if cells != top or not _has_word(top)]
        usual = _usual(map(len, later), len(top))
        self.width = max(usual, len(top))
        names_last = is_wordy([row[-1] for row in later]) and not is_wordy([r[0] for r in later])
        self.cornerless = len(top) == self.width - 1 and not names_last
        self.top = ["", *top] if self.cornerless else self._padded(top)
        columns = zip(*map(self._padded, self.body or [top]), strict=True)
        self.columns = {c: cells for c, cells in enumerate(columns) if any(cells) or self.top[c]}
        self.regularity = sum(len(row) == usual for row in self.body) / max(len(self.body), 1)

    def rows(self, headed: bool) -> Iterator[Record]:
        """Yield every row of numbers, each with `width` cells."""
        header = self._first[0][1] if headed else None
        if not headed and self.titles and sum(map(bool, self.titles[-1][1])) > 1:
            number, cells = self.titles[-1]
            cause = f"expected a header with a name for each of {len(self.columns):,} columns"
            raise damaged(self.path, number, " | ".join(cells), cause)
        blank = [c for c in range(self.width) if c not in self.columns]
        for number, cells in chain(self._first[headed:], self._rest):
            if cells == header and _has_word(cells):  # files were joined end to end
                continue
            if len(cells) != self.width or any(cells[c].strip() for c in blank):
                cause = f"expected {len(self.columns):,} cells, none of them blank"
                raise damaged(self.path, number, " | ".join(cells), cause)
            yield number, cells

    def _padded(self, cells: list[str]) -> list[str]:
        return cells[: self.width] + [""] * (self.width - len(cells))


def _trimmed(records: Iterable[Record]) -> Iterator[Record]:
    for number, cells in records:
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield number, cells


def _usual(sizes: Iterable[int], likely: int = 0) -> int:
    counted = Counter(sizes)
    return max(counted, key=lambda size: (counted[size], size == likely, size))


def _has_word(cells: list[str]) -> bool:
    return any(map(is_word, cells))


def _is_title(cells: list[str], below: list[str], usual: int) -> bool:
    """A title is mostly words: too few to be the header, or too many and above the header."""
    filled = [cell for cell in cells if cell]
    if 2 * sum(map(is_word, filled)) < len(filled):
        return False
    above_header = 2 * sum(map(is_word, below)) > len(below)
    return len(filled) < max(2, usual - 1) or (len(filled) > usual and above_header and all(below))
