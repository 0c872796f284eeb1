"""The table of results, and the files that a run writes."""

import io
import json
import os
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..io.spreadsheet import write_table
from ..plots.intervals import KINDS, RANGES, SUCCESS
from .measures import MEASURES, STANDARD
from .plan import HOW, WHO, Cell

TABLE, IMAGES = "results.csv", ("figure.png", "figure.pdf")


def tidy(rows: list[dict[str, Any]], cells: list[Cell]) -> pd.DataFrame:
    """Return the rows as a table: settings, method and seed, measures, then how the fit went."""
    settings = [name for cell in cells for name in cell.columns]
    listed = list(dict.fromkeys(measure.label for cell in cells for measure in cell.measures))
    standard = [name for name in STANDARD if any(name in row for row in rows)]
    columns = dict.fromkeys([*settings, *WHO, *(standard or ["B_l1"][: not listed]), *listed, *HOW])
    plain = [{k: np.array(v) if isinstance(v, list) else v for k, v in r.items()} for r in rows]
    table = pd.DataFrame([{"C_from": "", "failure": ""} | row for row in plain], columns=[*columns])
    successes = [name for name in listed if pd.api.types.infer_dtype(table[name]) == "boolean"]
    kinds = {
        measure.label: name
        for measure in {m.label: m for cell in cells for m in cell.measures}.values()
        for name in RANGES.keys() - {measure.label}
        if measure.function is MEASURES.get(name)
    } | dict.fromkeys(successes, SUCCESS)
    if kinds:
        table[KINDS] = json.dumps(kinds, ensure_ascii=False)
    types = {"topics_found": "Int64", "threads": "Int64"} | dict.fromkeys(successes, "float64")
    return table.astype(types)


def check_outputs(home: Path, named: list[Any], folder: Path) -> None:
    """Make the folder; refuse, before any work, a file that cannot be written or is an input.

    Any of `named` may be the path of an input, from here or from the experiment's `folder`.
    """
    home.mkdir(parents=True, exist_ok=True)
    paths = {Path(os.path.expanduser(v)) for v in named if isinstance(v, str | os.PathLike)}
    inputs = [path for given in paths for path in (given, folder / given) if os.path.isfile(path)]
    for path in (home / name for name in (TABLE, *IMAGES)):
        if path.is_dir() or not os.access(path if path.exists() else home, os.W_OK):
            raise PermissionError(f"cannot write {path}")
        for read in (read for read in inputs if path.exists() and path.samefile(read)):
            raise ValueError(f"writing {path} would overwrite the input {read}; choose another out")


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
