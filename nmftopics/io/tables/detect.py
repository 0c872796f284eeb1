"""Tell a table of counts, perhaps with bad cells, from a table of texts and from prose."""

from .cells import is_word, numbers_in, places_of
from .counts import CountTable


def is_counts_not_texts(table: CountTable) -> bool:
    """Decide for a file that is surely a table, such as CSV."""
    header_is_above = any(places_of("text", [*map(str.strip, row)]) for _, row in table.titles)
    if header_is_above or not _may_be_counts(table):
        return False
    return table.lists_entries() or (_has_enough_counts(table) and not table.has_phrases())


def is_counts_not_prose(table: CountTable) -> bool:
    """Decide for plain text. Any file can be read as prose, so a doubtful one counts as counts."""
    if not _may_be_counts(table):
        return False
    if table.lists_entries() or (_has_blank_corner(table) and not table.cornerless):
        return True
    if not _has_enough_counts(table, margin=0 if table.headed else 1):
        return False
    cells = [cell for c in table.counts for cell in table.columns[c] if cell]
    words = sum(is_word(cell) or cell in ".?-" for cell in cells)
    if 3 * words >= len(cells) or len(table.titles) > len(table.body) + table.headed:
        return False
    if table.headed and not words:
        return True
    if not table.body:
        return not words and not table.others
    is_regular = 2 * sum(len(row) == table.usual_width for row in table.body) > len(table.body)
    return is_regular and (table.headed or not table.has_phrases())


def _may_be_counts(table: CountTable) -> bool:
    """Tell a table that has numbers, and no texts in a column called `text`."""
    for c in set(places_of("text", table.top)) - set(table.chosen.values()):
        if sum(map(is_word, table.columns[c])) >= len(numbers_in(table.columns[c])):
            return False
    return any(numbers_in(table.columns[c]) for c in table.counts)


def _has_blank_corner(table: CountTable) -> bool:
    return table.headed and not table.top[table.first]


def _has_enough_counts(table: CountTable, margin: int = 0) -> bool:
    """Ask for two columns of counts, or one beside an index, and no fewer than those of names."""
    has_only_index = _has_blank_corner(table) and table.others == [table.first]
    return len(table.counts) >= max(1 if has_only_index else 2, len(table.others) + margin)
