"""Tell a table of counts from text, and its header and names from its counts."""

from itertools import pairwise
from statistics import fmean

from ..files import damaged, listed, option
from ..options import Options
from .cells import (
    TERM_HEADINGS,
    TEXT_HEADINGS,
    counts_up,
    is_id_heading,
    is_word,
    is_wordy,
    number_in,
    places_of,
    without_points,
)
from .layout import Layout

_MANY_TERMS = 20  # columns of numbers that are not the metadata of a text
_MANY_ROWS = 10  # in which the counts of one term would seldom all differ


class Roles:
    """What each column of a table would be, if it holds counts.

    Attributes
    ----------
    headed : whether the first row is a header
    chosen : the columns that the options `id` and `label` name
    naming : the other columns that hold no counts
    counts : the rest
    """

    def __init__(self, table: Layout, options: Options, headed: bool = False) -> None:
        self.table, self._rows = table, options.rows
        self._wordy = [c for c, cells in table.columns.items() if is_wordy(cells)]
        self._numeric = sorted(table.columns.keys() - set(self._wordy))
        found = {cell for c in self._numeric for cell in table.columns[c]}
        self._numbers = {value for value in map(number_in, found) if value is not None}
        self._first = min(table.columns)
        self.headed = headed or self._is_headed()
        self.chosen: dict[str, int] = {}
        names = table.top if self.headed else [str(c + 1) for c in range(table.width)]
        for name, column in (("id", options.id), ("label", options.label)):
            if column is not None and (places := places_of(str(column), names)):
                self.chosen[name] = places[0]
        naming = {*self._wordy, *([self._first] if self._first_holds_ids() else [])}
        self.naming = sorted(naming - set(self.chosen.values()))
        self.counts = sorted(table.columns.keys() - naming - set(self.chosen.values()))

    def holds_counts(self, or_lines: bool) -> bool:
        """Tell whether the table is counts, perhaps with bad cells.

        With `or_lines`, anything else is read as prose, so a doubtful table counts as counts, to
        be refused by `names`.
        """
        table = self.table
        text_above = any(places_of("text", cells) for _, cells in table.titles)
        if not self._numbers or (text_above and not or_lines):
            return False
        for c in places_of("text", table.top):
            numbers = sum(number_in(cell) is not None for cell in table.columns[c])
            if c not in self.chosen.values() and numbers <= sum(map(is_word, table.columns[c])):
                return False
        no_corner = self.headed and not table.top[self._first]
        if self._lists_entries() or (or_lines and no_corner and not table.cornerless):
            return bool(self.counts)
        bare = no_corner and self.naming == [self._first]
        if len(self.counts) < max(2 - bare, len(self.naming) + (or_lines and not self.headed)):
            return False
        return not self._is_lines() if or_lines else not self._prose()

    def names(self) -> int | None:
        """Return the column of the rows' names. Refuse any other that is not counts."""
        table = self.table
        if self._lists_entries():
            cause = "this is a row for each count; pivot it, to a row for each document"
            raise damaged(table.path, table.line, " ".join(table.top), cause)
        others = [c for c in self.naming if c in self._wordy or not counts_up(table.columns[c])]
        if "id" in self.chosen:  # an index with no name is then spare, as is a column of words
            others = [c for c in others if table.top[c] and self._has_numbers(c)]
        elif "label" in self.chosen and others[:1] == [self._first]:
            others = [c for c in others if c == self._first or self._has_numbers(c)]
        if self._prose() or len(others) > ("id" not in self.chosen):
            shown = listed(table.top[c] if self.headed else str(c + 1) for c in others)
            raise ValueError(
                f"{table.path}, line {table.line}: it looks like a table of counts, but for the "
                f"column(s) {shown}; name those with {option('id')} and {option('label')}"
            )
        top = [table.top[c] for c in self.counts]
        if not self.headed and top[0] == "0" and counts_up(top):
            cause = "this may be a header or counts; give the table a header of words"
            raise damaged(table.path, table.line, " ".join(top), cause)
        return self.chosen.get("id", next(iter(others or self.naming), None))

    def _is_lines(self) -> bool:
        """Tell lines of prose that happen to hold many numbers."""
        table = self.table
        cells = [cell for c in self.counts for cell in table.columns[c] if cell]
        words = sum(is_word(cell) or cell in ".?-" for cell in cells)
        if 3 * words >= len(cells) or len(table.titles) > len(table.body) + self.headed:
            return True
        if self.headed and not words:  # rows that end in blank cells are short
            return False
        if not table.body:
            return bool(words or self.naming)
        return table.regularity <= 0.5 or (not self.headed and self._prose())

    def _lists_entries(self) -> bool:
        """Tell the columns document, term and count."""
        top = [cell.casefold() for cell in self.table.top if cell]
        terms = any(self.table.top[c].casefold() in TERM_HEADINGS for c in self._wordy)
        return self.headed and len(top) == 3 and terms and top[-1] in ("count", "n", "freq")

    def _has_numbers(self, column: int) -> bool:
        return any(number_in(cell) is not None for cell in self.table.columns[column])

    def _is_headed(self) -> bool:
        """Tell words from counts, though a word may be `NA` or `1990` and a count may be bad."""
        table, corner = self.table, self.table.top[self._first]
        named = self._first in self._wordy
        top = [table.top[c] for c in self._numeric if c != self._first or corner]
        if not table.body or not top:
            return False
        if named and (not corner or is_id_heading(corner)):
            return True
        if counts_up(top):  # as pandas names columns; few such numbers could well be counts
            return not corner or len(top) > 3 + int(top[0]) or "." in table.body[0][-1]
        limit = max(100, 10 * max(self._numbers, default=0))
        values = [*map(number_in, top)]
        words = {cell for cell, value in zip(top, values, strict=True) if value is None and cell}
        like_counts = sum(value is not None and value < limit for value in values)
        if is_id_heading(corner) or (words and not corner and len(set(top)) == len(top)):
            return len(words) > 1 or any(map(is_word, words)) or not like_counts
        return len(words) > 1 or (not like_counts and len(set(top)) == len(top))

    def _first_holds_ids(self) -> bool:
        """Tell numbers that name the rows from the counts of a term, which may be called `id`."""
        table, name = self.table, self.table.top[self._first]
        if not self.headed or not name:
            return self.headed
        cells = without_points(table.columns[self._first])
        ids = [int(cell) for cell in cells if cell.isdecimal()]
        if not is_id_heading(name):
            return len(ids) >= _MANY_ROWS and all(a < b for a, b in pairwise(ids))
        if not name.isalpha():  # such as doc_id
            return True
        if len(set(cells)) < len(cells) or len(ids) < 2:
            return False
        rest = {cell for c in self._numeric[1:] for cell in table.columns[c]}
        steps = {b - a for a, b in pairwise(ids)}
        rising = steps == {1} or (len(ids) > 2 and min(steps) > 0)
        large = min(ids) > max((number_in(cell) or 0 for cell in rest), default=0)
        return len(ids) >= _MANY_ROWS or rising or large

    def _prose(self) -> bool:
        """Tell whether a column may be texts, with the numbers as their metadata."""
        if len(self.counts) >= _MANY_TERMS or self._rows is not None:
            return False
        for c in set(self.naming) & set(self._wordy):
            name = self.table.top[c].casefold() if self.headed else "?"
            words = fmean(sum(map(is_word, cell.split())) for cell in self.table.columns[c])
            if name in TEXT_HEADINGS or (name and words > (6 if is_id_heading(name) else 1.5)):
                return True
        return False
