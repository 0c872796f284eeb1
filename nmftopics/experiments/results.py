"""The table of results, and its CSV file."""

from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from ..io.spreadsheet import write_table
from .measures import STANDARD
from .plan import HOW, WHO, Cell


def tidy(rows: list[dict[str, Any]], cells: list[Cell]) -> pd.DataFrame:
    """Return the rows as a table: settings, method and seed, measures, then how the fit went."""
    settings = [name for cell in cells for name in cell.columns]
    listed = [measure.label for cell in cells for measure in cell.measures]
    standard = [name for name in STANDARD if any(name in row for row in rows)]
    columns = dict.fromkeys([*settings, *WHO, *(standard or ["B_l1"][: not listed]), *listed, *HOW])
    plain = [{k: np.array(v) if isinstance(v, list) else v for k, v in r.items()} for r in rows]
    table = pd.DataFrame([{"C_from": "", "failure": ""} | row for row in plain], columns=[*columns])
    return table.astype({"topics_found": "Int64", "threads": "Int64"})


def write_csv(table: pd.DataFrame, file: BinaryIO) -> None:
    """Write all but the kept arrays."""
    arrays = [name for name in table if any(isinstance(v, np.ndarray) for v in table[name])]
    write_table(table.drop(columns=arrays), file)
