"""The table of results, and the files that a run writes."""

import io
import json
import os
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..io.protect import check_outputs
from ..io.spreadsheet import write_table
from ..metrics.measures import MEASURES, STANDARD
from ..plots.intervals import KINDS, SUCCESS
from .job import Result
from .plan import FIT_COLUMNS, RUN_COLUMNS, Cell, measure_labels, setting_names

TABLE, IMAGES = "results.csv", ("figure.png", "figure.pdf")


def tidy(rows: list[Result], cells: list[Cell]) -> pd.DataFrame:
    """Return the rows as a table: settings, method and seed, measures, then how the fit went."""
    listed = measure_labels(cells)
    standard = [name for name in STANDARD if any(name in row for row in rows)]
    if not standard and not listed:  # every fit failed
        standard = ["B_l1"]
    columns = dict.fromkeys([*setting_names(cells), *RUN_COLUMNS, *standard, *listed, *FIT_COLUMNS])
    plain = [{k: np.array(v) if isinstance(v, list) else v for k, v in r.items()} for r in rows]
    table = pd.DataFrame([{"C_from": "", "failure": ""} | row for row in plain], columns=[*columns])
    successes = [name for name in listed if pd.api.types.infer_dtype(table[name]) == "boolean"]
    if kinds := _relabelled(cells) | dict.fromkeys(successes, SUCCESS):
        table[KINDS] = json.dumps(kinds, ensure_ascii=False)
    types = {"topics_found": "Int64", "threads": "Int64", "converged": "boolean"}
    return table.astype(types | dict.fromkeys(successes, "float64"))


def _relabelled(cells: list[Cell]) -> dict[str, str]:
    """Return {label: name} for the measures that have a range and go under another label."""
    functions = {measure.label: measure.function for cell in cells for measure in cell.measures}
    return {
        label: name
        for label, function in functions.items()
        for name, entry in MEASURES.items()
        if name != label and entry.range and entry.load() is function
    }


def check_files(home: Path, named: list[object], folder: Path) -> None:
    """Refuse, before any work, a file in `home` that cannot be written or is an input.

    Any of `named` may be the path of an input, from here or from the experiment's `folder`.
    """
    paths = {Path(os.path.expanduser(v)) for v in named if isinstance(v, str | os.PathLike)}
    outputs = [home / name for name in (TABLE, *IMAGES)]
    check_outputs(outputs, [*paths, *(folder / path for path in paths)])


def write_csv(table: pd.DataFrame, file: BinaryIO) -> None:
    """Write all but the kept arrays."""
    arrays = [name for name in table if any(isinstance(v, np.ndarray) for v in table[name])]
    write_table(table.drop(columns=arrays), file)


def rendered(page: Figure) -> dict[str, bytes]:
    """Return the contents of the figure's files, by name."""
    files = {name: io.BytesIO() for name in IMAGES}
    for name, file in files.items():
        page.savefig(file, format=name.rpartition(".")[2], dpi=150)
    return {name: file.getvalue() for name, file in files.items()}
