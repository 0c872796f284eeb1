"""CSV, TSV and other text with a separator between the cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path

from ..files import open_text, option, read_text
from ..tables.cells import number_in, numbers_in
from ..tables.table import first_rows
from ..types import Options, Record

_SEPARATORS = "\t;,|"
_QUOTED = re.compile(r'"[^"]*"')
_EXCEL = re.compile(r"\Asep=(.)\n")  # Excel's way to name the separator, on a first line


def text_records(path: Path, options: Options, tabs: bool = False) -> list[Record]:
    """Return the records of a table of texts, whose header shows the separator."""
    content = read_text(path, options.encoding)
    separator, first = _stated(options, content), 2 if _EXCEL.match(content) else 1
    content = _EXCEL.sub("", content)
    if tabs:
        return _maybe_quoted(path, content, separator or "\t", first)
    separator = separator or _in_header(path, content[: 2**16], str(options.text or "text"))
    return list(_records(path, io.StringIO(content), separator, first))


tsv_records = partial(text_records, tabs=True)


def number_records(path: Path, options: Options) -> Iterator[Record]:
    """Yield the records of a table of numbers, one at a time. The numbers show the separator."""
    with open_text(path, options.encoding) as file:
        lines = first_rows(file, lambda line: len(line) // 2) or [""]
        lines[0] = lines[0].removeprefix("\ufeff")
        separator = _stated(options, lines[0]) or _between_numbers(lines)
        lines[0] = _EXCEL.sub("\n", lines[0])
        _blank_comments(lines, separator)
        yield from _records(path, chain(lines, file), separator, 1, separator == " ")


def _stated(options: Options, start: str) -> str | None:
    """Return the separator that the caller names, or else the one on Excel's first line."""
    given = "\t" if options.separator in ("tab", r"\t") else options.separator
    if given is None:
        return said[1] if (said := _EXCEL.match(start)) else None
    if not isinstance(given, str) or len(given) != 1 or given in '"\r\n':
        raise ValueError(f"{option('separator')} must be one character or 'tab'; got {given!r}")
    return given


def _in_header(path: Path, start: str, text: str) -> str:
    """Return the separator next to the text column's name, or else the first record's only one."""
    for line in start.casefold().split("\n", 20)[:20]:
        cells = {mark: [cell.strip('" ') for cell in line.split(mark)] for mark in _SEPARATORS}
        marks = [mark for mark in _SEPARATORS if text.casefold() in cells[mark]]
        if len(marks) == 1:
            return marks[0]
        if marks:  # the name is alone on its line
            break
    first = _QUOTED.sub("", start.lstrip()).partition("\n")[0]
    found = [mark for mark in _SEPARATORS if mark in first]
    if len(found) > 1:
        raise ValueError(
            f"{path} has {' and '.join(map(repr, found))} on its first line; "
            f"say which is between the columns with {option('separator')}"
        )
    return found[0] if found else ","


def _between_numbers(lines: list[str]) -> str:
    """Return a separator that is in most of the last lines and sets numbers apart, or a space."""
    filled = [_QUOTED.sub(_placeholder, line) for line in lines if line.strip(f"{_SEPARATORS} \n")]
    last = filled[len(filled) // 2 :]
    usual = [mark for mark in _SEPARATORS if 2 * sum(mark in line for line in last) >= len(last)]
    # In a tie the comma comes late, since it may be a decimal point.
    usual.sort(key=lambda mark: -sum(mark in line for line in filled))
    for mark in usual:
        if any(numbers_in(line.split(mark)) for line in last):
            return mark
    return usual[0] if usual else " "


def _placeholder(quoted: re.Match[str]) -> str:
    """Stand in for a quoted cell, so that the marks inside it are not counted."""
    return "x" if number_in(quoted[0][1:-1]) is None else "0"


def _blank_comments(lines: list[str], separator: str) -> None:
    """Blank the comments on top, but for a header that `numpy.savetxt` wrote as one."""
    for at, line in enumerate(lines[:-1]):
        if not line.startswith(("# ", "#\n")):
            break
        mark = None if separator == " " else separator
        names, below = line[2:].split(mark), lines[at + 1].split(mark)
        is_header = len(names) == len(below) > 1 and None not in map(number_in, below)
        lines[at] = line[2:] if is_header else "\n"


def _maybe_quoted(path: Path, content: str, separator: str, first: int) -> list[Record]:
    """TSV is often written with no quoting, and a stray quote must not swallow the next lines."""
    lines = content.removesuffix("\n").split("\n")
    tabs = {line.count(separator) for line in lines if line}
    records = _records(path, io.StringIO(content), separator, first)
    if len(tabs) != 1 or tabs == {0}:
        return list(records)
    with suppress(ValueError):
        quoted = list(records)
        if len(quoted) == len(lines) and {len(cells) - 1 for _, cells in quoted if cells} == tabs:
            return quoted
    return [(number, line.split(separator)) for number, line in enumerate(lines, first)]


def _records(
    path: Path, lines: Iterable[str], separator: str, first: int, aligned: bool = False
) -> Iterator[Record]:
    # The standard parser, unlike pandas', gives line numbers and does not pad short records.
    csv.field_size_limit(2**31 - 1)
    skip = aligned or separator != " "
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=skip, strict=True)
    number = first
    try:
        for cells in reader:
            yield number, cells
            number = first + reader.line_num
    except csv.Error as error:
        cause = f"a quote is not closed, or text follows it ({error})"
        raise ValueError(f"{path}, line {number}: {cause}") from None
