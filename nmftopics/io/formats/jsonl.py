"""JSON Lines: an object a line, with the text in one of its fields."""

import json
from pathlib import Path

from ..files import damaged, option, read_lines
from ..tables.texts import Columns, as_documents, named_column, wanted_columns
from ..types import Options, Texts


def read_json_lines(path: Path, options: Options) -> Texts:
    """Read fields of one JSON object a line. A text of null is an empty document."""
    wanted = {"text": "text", **wanted_columns(options)}
    table = Columns({name: [] for name in wanted}, [])
    for number, line in enumerate(read_lines(path, options.encoding), 1):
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
                key = list(record)[named_column(f"{path}, line {number}", name, key, list(record))]
            value = "" if name == "text" and record[key] is None else record[key]
            if isinstance(value, list | dict) or (name == "text" and not isinstance(value, str)):
                cause = f"{key!r} must be a string to serve as {option(name)}"
                raise damaged(path, number, json.dumps(value), cause)
            table.cells[name].append(value)
    return as_documents(path, table)
