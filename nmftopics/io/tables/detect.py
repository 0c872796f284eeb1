"""Tell a table of counts, perhaps with bad cells, from a table of texts and from prose."""

from .cells import is_word, numbers_in, places_of
from .counts import CountTable


def holds_counts(table: CountTable, else_prose: bool) -> bool:
    """Decide. With `else_prose`, a doubtful table counts as counts, so that it gets refused."""
    if _has_text_column(table) or not any(numbers_in(table.columns[c]) for c in table.counts):
        return False
    has_index = table.headed and not table.top[table.first]  # as R and pandas write one
    if table.lists_entries() or (else_prose and has_index and not table.cornerless):
        return True
    fewest = 1 if has_index and table.others == [table.first] else 2
    if len(table.counts) < max(fewest, len(table.others)):
        return False
    if else_prose:
        return not _is_prose(table)
    header_is_above = any(places_of("text", [*map(str.strip, row)]) for _, row in table.titles)
    return not header_is_above and not table.has_phrases()


def _has_text_column(table: CountTable) -> bool:
    places = set(places_of("text", table.top)) - set(table.chosen.values())
    columns = (table.columns[c] for c in places)
    return any(sum(map(is_word, cells)) >= len(numbers_in(cells)) for cells in columns)


def _is_prose(table: CountTable) -> bool:
    """Tell lines of text that happen to hold many numbers."""
    cells = [cell for c in table.counts for cell in table.columns[c] if cell]
    words = sum(is_word(cell) or cell in ".?-" for cell in cells)
    if 3 * words >= len(cells) or len(table.titles) > len(table.body) + table.headed:
        return True
    if not table.body:
        return bool(words or table.others)
    is_ragged = 2 * sum(len(row) == table.usual_width for row in table.body) <= len(table.body)
    if table.headed:
        return is_ragged and words > 0  # with no words, short rows end in blank cells
    return is_ragged or table.has_phrases() or len(table.counts) == len(table.others)
