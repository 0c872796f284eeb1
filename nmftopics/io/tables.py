"""Text in named columns: CSV, TSV and JSON Lines."""

import csv
import io
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from .files import composed, damaged, option, read_lines, read_text
from .texts import Texts

_SEPARATORS = ",;\t|"
_QUOTED = re.compile(r'"[^"]*"')
_HEADER = re.compile(r'\s*((?:"[^"]*"|[^\n])*)')
_EXCEL = re.compile(r"sep=(.)\n")  # Excel's way to name the separator, on a first line

Records = list[tuple[int, list[str]]]  # each with the line on which it starts


class Table(NamedTuple):
    """The chosen columns, under the options that chose them, and each record's line."""

    columns: dict[str, list[Any]]
    lines: list[int]


def read_table(
    path: Path,
    wanted: dict[str, Any],
    format: str,
    separator: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read columns by name, or by number from 1 in a file that has no header."""
    content = read_text(path, encoding)
    if not content.strip():
        raise ValueError(f"{path} is empty")
    first = 1
    if said := _EXCEL.match(content):
        separator, content, first = separator or said[1], content[said.end() :], 2
    separator = _separator(path, content, "\t" if format == "tsv" and not separator else separator)
    records = (_maybe_quoted if format == "tsv" else _quoted)(path, content, separator, first)
    start = next((i for i, (_, cells) in enumerate(records) if any(cells)), None)
    if start is None:
        raise ValueError(f"{path} is empty")
    headerless = str(wanted.get("text")).isdecimal()
    if not headerless:
        start = _below_titles(records, start, str(wanted.get("text", "text")).casefold())
    top_line, top = records[start]
    needed = width = len(top)
    if headerless:
        places = {name: _numbered(path, name, column, width) for name, column in wanted.items()}
    else:
        names = [cell.strip() for cell in top]
        unsplit = width == 1 and not set(_SEPARATORS).isdisjoint(names[0])
        if "text" not in wanted and width == 1 and len(names[0].split()) == 1 and not unsplit:
            wanted = {**wanted, "text": names[0]}
        advice = f". In a file with no header, give numbers from 1, as in {option('text', 2)}"
        advice += f". If these are several columns, pass {option('separator')}" * unsplit
        places = {
            name: _named(f"{path}, line {top_line}", name, column, names, advice)
            for name, column in {"text": "text", **wanted}.items()
        }
        needed = max(i for i, cell in enumerate(top, 1) if cell)
        records = records[start + 1 :]

    keyed = "id" in places or "group_by" in places
    table = Table({name: [] for name in places}, [])
    for number, cells in records:
        if not "".join(cells).strip():
            # A blank line is a record only in a single column; an empty row has no id to go by.
            if keyed or len(cells) < needed > 1:
                continue
            cells = [""] * width
        elif not headerless and width > 1 and cells == top:  # files were joined end to end
            continue
        if len(cells) < needed or "".join(cells[width:]).strip():
            cause = (
                f"expected {width} fields as on line {top_line}, with {separator!r} between, and "
                f"not {len(cells)}; quote text that holds it, or pass {option('separator')}"
            )
            raise damaged(path, number, separator.join(cells), cause)
        table.lines.append(number)
        for name, place in places.items():
            table.columns[name].append(cells[place].strip() if place < len(cells) else "")
    return table


def read_json_lines(path: Path, wanted: dict[str, Any], encoding: str | None) -> Table:
    """Read fields of one JSON object a line. A text of null is an empty document."""
    wanted = {"text": "text", **wanted}
    table = Table({name: [] for name in wanted}, [])
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            cause = f"expected one JSON object a line ({getattr(error, 'msg', error)})"
            raise damaged(path, number, line, cause) from None
        if not isinstance(record, dict):
            raise damaged(path, number, line, "expected one JSON object a line")
        table.lines.append(number)
        for name, key in wanted.items():
            if key not in record:
                key = list(record)[_named(f"{path}, line {number}", name, key, list(record))]
            value = "" if name == "text" and record[key] is None else record[key]
            if isinstance(value, list | dict) or (name == "text" and not isinstance(value, str)):
                cause = f"{key!r} must be a string to serve as {option(name)}"
                raise damaged(path, number, json.dumps(value), cause)
            table.columns[name].append(value)
    return table


def as_documents(path: Path, table: Table) -> Texts:
    """Make a document of each record, or of each group in order of first appearance."""
    texts, ids, labels, groups = map(table.columns.get, ("text", "id", "label", "group_by"))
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
            raise damaged(path, table.lines[j], f"{key}\n", cause)
        if labels and labels[j] != labels[first]:
            cause = (
                f"the group {key!r} has the label {labels[first]!r} on {earlier}, and can have "
                f"only one; leave out {option('label')}"
            )
            raise damaged(path, table.lines[j], f"{labels[j]}\n", cause)
        members[key].append(j)
    if not groups:
        return Texts(texts, ids, labels)
    return Texts(
        ["\n".join(texts[j] for j in group) for group in members.values()],
        list(members),
        labels and [labels[group[0]] for group in members.values()],
    )


def _separator(path: Path, content: str, given: str | None) -> str:
    """Return the separator that was given, or else the only one that the first record holds."""
    if given is not None:
        given = "\t" if given in ("tab", r"\t") else given
        if not isinstance(given, str) or len(given) != 1 or given in '"\r\n':
            raise ValueError(f"{option('separator')} must be one character or 'tab'; got {given!r}")
        return given
    bare = _QUOTED.sub("", _HEADER.findall(content[: 2**16])[0])
    found = [mark for mark in _SEPARATORS if mark in bare]
    if len(found) > 1:
        raise ValueError(
            f"{path} has {' and '.join(map(repr, found))} on its first line; "
            f"say which is between the columns with {option('separator')}"
        )
    return found[0] if found else ","


def _maybe_quoted(path: Path, content: str, separator: str, first: int) -> Records:
    """TSV is often written with no quoting, and a stray quote must not swallow the next lines."""
    lines = content.removesuffix("\n").split("\n")
    tabs = {line.count(separator) for line in lines if line}
    if len(tabs) != 1 or tabs == {0}:
        return _quoted(path, content, separator, first)
    with suppress(ValueError):
        quoted = _quoted(path, content, separator, first)
        if len(quoted) == len(lines) and {len(cells) - 1 for _, cells in quoted if cells} == tabs:
            return quoted
    return [(number, line.split(separator)) for number, line in enumerate(lines, first)]


def _quoted(path: Path, content: str, separator: str, first: int) -> Records:
    # The standard parser, unlike pandas', gives line numbers and does not pad short records.
    csv.field_size_limit(2**31 - 1)
    reader = csv.reader(
        io.StringIO(content), delimiter=separator, skipinitialspace=separator != " ", strict=True
    )
    records, number = [], first
    try:
        for cells in reader:
            records.append((number, cells))
            number = first + reader.line_num
    except csv.Error as error:
        cause = f"a quote is not closed, or text follows it ({error})"
        raise damaged(path, number, content.split("\n")[number - first], cause) from None
    return records


def _below_titles(records: Records, start: int, text: str) -> int:
    """Return the header's place, passing over lines of one cell above a wider header."""
    for at in range(start, len(records)):
        filled = [cell.strip().casefold() for cell in records[at][1] if cell]
        if text in filled or len(filled) > 1:
            return at if text in filled and len(filled) > 1 else start
    return start


def _numbered(path: Path, name: str, column: Any, width: int) -> int:
    if not (str(column).isdecimal() and 1 <= int(column) <= width):
        raise ValueError(
            f"{path} is read without a header, as the text column is given by number, so "
            f"{option(name)} must be a number from 1 to {width}; got {column!r}"
        )
    return int(column) - 1


def _named(where: str, name: str, column: Any, names: list[str], advice: str = "") -> int:
    """Return the place of a column, minding case only if that tells two apart."""
    column = str(column)
    places = [i for i, found in enumerate(names) if found == column] or [
        i for i, found in enumerate(names) if found.casefold() == column.casefold()
    ]
    if len(places) != 1:
        raise ValueError(
            f"{where}: {'more than one' if places else 'no'} column is called {column!r}; "
            f"choose one of {_listed(names)} with {option(name)}{advice}"
        )
    return places[0]


def _listed(names: Iterable[str]) -> str:
    shown = [repr(name if len(name) <= 30 else f"{name[:30]}…") for name in names]
    return ", ".join(shown[:20]) + ", …" * (len(shown) > 20)
