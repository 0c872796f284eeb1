"""The notebooks run. Run this file, or `make notebooks`, to save their outputs."""

import os
import re
import tempfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from nmftopics.io.output import output

NOTEBOOKS = sorted(Path(__file__).parents[1].glob("notebooks/*.ipynb"))


def executed(path):
    """Return the notebook after a run in an empty folder, less its progress bars."""
    notebook = nbformat.read(path, 4)
    client = NotebookClient(notebook, record_timing=False, coalesce_streams=True)
    with tempfile.TemporaryDirectory() as folder:
        inline = {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
        client.execute(cwd=folder, env=os.environ | inline)
    for cell in code_cells(notebook):
        cell.outputs = [shown for shown in cell.outputs if not is_progress(shown)]
    notebook.metadata.pop("widgets", None)
    return notebook


def is_progress(shown):
    return shown.get("name") == "stderr" or any("widget" in kind for kind in shown.get("data", ()))


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def kinds_of_output(notebook):
    return [[sorted(out.get("data", ())) for out in cell.outputs] for cell in code_cells(notebook)]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_it_runs_and_is_saved_with_its_outputs(path):
    assert kinds_of_output(nbformat.read(path, 4)) == kinds_of_output(executed(path))
    text = path.read_text("utf-8")
    assert "image/png" in text
    assert len(text) < 300_000
    assert not re.search(r"site-packages|\.py:\d|[ \"']/(home|Users|tmp|var)/", text)


if __name__ == "__main__":
    for path in NOTEBOOKS:
        with output(path) as file:
            file.write(nbformat.writes(executed(path)).encode() + b"\n")
