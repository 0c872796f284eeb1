"""Excel's `.xlsx`: one sheet of a workbook, read by openpyxl."""

import warnings
from collections.abc import Iterator
from pathlib import Path

from ..files import library, listed, open_binary, option
from ..tables.cells import as_cell, places_of
from ..types import Options, Record


def excel_records(path: Path, options: Options) -> Iterator[Record]:
    """Yield the rows of the chosen sheet, or of the only visible one that holds anything."""
    openpyxl = library("openpyxl", "excel", path)
    with open_binary(path, "an Excel workbook") as file:
        with warnings.catch_warnings(action="ignore"):  # of styles and the like
            sheets = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs record them wrongly
        filled = [sheet for sheet in sheets if any(set(row) - {None} for row in sheet.values)]
        names = [sheet.title for sheet in filled]
        if options.sheet is None:
            chosen = [sheet for sheet in filled if sheet.sheet_state == "visible"]
        else:
            chosen = [filled[i] for i in places_of(str(options.sheet), names)]
        if len(chosen) == 1:
            width = 0
            for number, row in enumerate(chosen[0].values, 1):
                width = max(width, len(row))  # a row ends at its last cell that holds anything
                blank = not set(row) - {None}
                yield number, [] if blank else [*map(as_cell, row), *[""] * (width - len(row))]
            return
    if not names:
        raise ValueError(f"{path} is empty")
    raise ValueError(f"{path} has the sheets {listed(names)}; choose one with {option('sheet')}")
