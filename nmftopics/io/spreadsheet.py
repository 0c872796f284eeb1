"""CSV files in which users' text stays text when a spreadsheet opens them."""

from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = ("=", "+", "-", "@")


def write_table(table: "pd.DataFrame", file: BinaryIO, encoding: str = "utf-8-sig") -> None:
    """Write a table without its index. The byte-order mark tells spreadsheets that it is UTF-8."""
    safe = table.rename(columns=_as_text)
    for name in safe.select_dtypes(exclude="number"):
        safe[name] = safe[name].astype(object).map(_as_text)
    safe.to_csv(file, index=False, lineterminator="\r\n", encoding=encoding, errors="replace")


def as_typed(cell: str) -> str:
    """Return a cell's text without the apostrophe that `write_table` may have put before it."""
    return cell[1:] if _as_text(cell[1:]) == cell else cell


def _as_text(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    risky = isinstance(value, str) and value.lstrip().startswith(_FORMULA)
    return f"'{value}" if risky else value
