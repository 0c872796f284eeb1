"""Texts in a table's columns, with their ids, labels and groups."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ...core import File
from ..files import composed, damaged, listed, option
from ..types import Options, Record, Texts
from .cells import TEXT_HEADINGS, counts_up, is_word, numbers_in, places_of
from .table import Table

Wanted = Mapping[str, File | int]  # for each option, the name or the number of its column


class Columns(NamedTuple):
    """The chosen columns' cells, under the options that chose them, and each record's line."""

    cells: dict[str, list[Any]]
    lines: list[int]


def wanted_columns(options: Options) -> Wanted:
    """Return the options that name a column."""
    if options.group_by is not None and options.id not in (None, options.group_by):
        raise ValueError(f"{option('group_by')} names the documents; leave out {option('id')}")
    wanted = {name: getattr(options, name) for name in ("text", "id", "label", "group_by")}
    return {name: column for name, column in wanted.items() if column is not None}


def read_text_table(
    records: Callable[[Path, Options], Iterable[Record]], path: Path, options: Options
) -> Texts:
    """Return the documents in the rows that `records` reads."""
    wanted = wanted_columns(options)
    return as_documents(path, pick_columns(path, list(records(path, options)), wanted))


def pick_columns(path: Path, records: list[Record], wanted: Wanted) -> Columns:
    """Return columns by name, or by number from 1 if the text's is given so."""
    start = next((i for i, (_, cells) in enumerate(records) if any(cells)), None)
    if start is None:
        raise ValueError(f"{path} is empty")
    text = str(wanted.get("text", "text"))
    by_number = text.isdecimal() and not _is_pandas_header(records[start][1])
    if not by_number:
        start = _below_titles(records, start, text.casefold())
    top_line, top = records[start]
    needed = width = len(top)  # a record may lack only the cells that have no heading
    if by_number:
        names = [str(c + 1) for c in range(width)]
        advice = f". The text column is given by number, so give a number from 1 to {width}"
        places = {name: named_column(path, name, wanted[name], names, advice) for name in wanted}
        headed = _is_header(path, records[start:], places["text"])
    else:
        places, headed = _by_name(f"{path}, line {top_line}", top, wanted), True
        needed = max(i for i, cell in enumerate(top, 1) if cell)

    has_ids = "id" in places or "group_by" in places
    table = Columns({name: [] for name in places}, [])
    for number, cells in records[start + 1 :] if headed else records:
        if not "".join(cells).strip():
            # A blank line is a record only in a single column; an empty row has no id to go by.
            if has_ids or (needed > 1 and len(cells) < needed):
                continue
            cells = [""] * width
        elif headed and width > 1 and cells == top:  # files were joined end to end
            continue
        if len(cells) < needed or "".join(cells[width:]).strip():
            cause = (
                f"expected {width} fields as on line {top_line}, and not {len(cells)}; quote "
                f"text that holds the separator, or name another with {option('separator')}"
            )
            raise damaged(path, number, " | ".join(cells), cause)
        table.lines.append(number)
        for name, place in places.items():
            table.cells[name].append(cells[place].strip() if place < len(cells) else "")
    return table


def as_documents(path: Path, table: Columns) -> Texts:
    """Make a document of each record, or of each group in order of first appearance."""
    texts, ids, labels, groups = map(table.cells.get, ("text", "id", "label", "group_by"))
    if not texts:
        raise ValueError(f"{path} has a header and no documents")
    labels, groups = (column and [*map(composed, column)] for column in (labels, groups))
    members: dict[Any, list[int]] = {}
    for j, key in enumerate(groups or ids or ()):
        first = members.setdefault(key, [j])[0]
        if first == j:
            continue
        earlier = f"line {table.lines[first]}"
        if not groups:
            cause = f"the id is already on {earlier}; to join records, use {option('group_by')}"
            raise damaged(path, table.lines[j], str(key), cause)
        if labels and labels[j] != labels[first]:
            cause = (
                f"the group {key!r} has the label {labels[first]!r} on {earlier}, and can have "
                f"only one; leave out {option('label')}"
            )
            raise damaged(path, table.lines[j], str(labels[j]), cause)
        members[key].append(j)
    if not groups:
        return Texts(texts, ids, labels)
    return Texts(
        ["\n".join(texts[j] for j in group) for group in members.values()],
        list(members),
        labels and [labels[group[0]] for group in members.values()],
    )


def named_column(where: File, name: str, column: object, names: list[str], advice: str = "") -> int:
    """Return the place of the column that the option `name` asks for."""
    places = places_of(str(column), names)
    if len(places) != 1:
        raise ValueError(
            f"{where}: {'more than one' if places else 'no'} column is called {str(column)!r}; "
            f"choose one of {listed(names)} with {option(name)}{advice}"
        )
    return places[0]


def _by_name(where: str, top: list[str], wanted: Wanted) -> dict[str, int]:
    names = [cell.strip() for cell in top]
    filled = [name for name in names if name]
    alone = filled[0] if len(filled) == 1 else ""
    unsplit = not set(",;\t|").isdisjoint(alone)
    is_only_column = len(names) == 1 and len(alone.split()) == 1 and not unsplit
    text = alone if is_only_column else "text"
    advice = f". In a file with no header, give numbers from 1, as in {option('text', 2)}"
    if unsplit:
        advice += f". If these are several columns, pass {option('separator')}"
    elif "text" not in wanted and len(filled) > 2:
        advice += f". In a table of counts, name the others with {option('id')} and --label"
    return {
        name: named_column(where, name, column, names, advice)
        for name, column in {"text": text, **wanted}.items()
    }


def _below_titles(records: list[Record], start: int, text: str) -> int:
    """Return the header's place, passing over narrower lines above it."""
    widest = 1
    for at, (_, cells) in enumerate(records[start : start + 50], start):
        filled = [cell.strip().casefold() for cell in cells if cell]
        if text in filled:
            return at if len(filled) > widest else start
        widest = max(widest, len(filled))
    return start


def _is_pandas_header(top: list[str]) -> bool:
    """Tell the header that pandas gives columns with no names: 0, 1, 2."""
    names = top[1:] if not top[0] else top
    return len(top) > 1 and names[0] == "0" and counts_up(names)


def _is_header(path: Path, records: list[Record], text: int) -> bool:
    """Tell a header by a usual heading for the texts, or as in a table of numbers."""
    line, top = records[0]
    if top[text].strip().casefold() in TEXT_HEADINGS:
        return True
    if len(top[text].split()) != 1:
        return False
    table = Table(path, records, is_heading=lambda _: False)  # any word may be a text
    if not table.headed or table.line != line or len(table.body) < 2:
        return False
    numeric = [c for c, cells in table.columns.items() if len(numbers_in(cells)) == len(cells)]
    return any(is_word(table.top[c]) or counts_up(table.columns[c]) for c in numeric)
