"""The notebooks run, solutions included, and link up as one course.

Run this file, or `make notebooks`, to save their outputs.
"""

import os
import re
import tempfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from nmftopics.io.output import output

FOLDER = Path(__file__).parents[1] / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
CONTENTS = FOLDER / "README.md"

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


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


def prose(path):
    """Return the Markdown of a page, or of each text cell of a notebook."""
    if path.suffix == ".md":
        return [path.read_text("utf-8")]
    return [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "markdown"]


def headings(path):
    return re.findall(r"^#+ (.*)", "\n".join(prose(path)), re.MULTILINE)


def link_to(path):
    """Return the link that names a notebook by its own title."""
    return "[the course](README.md)" if path == CONTENTS else f"[{headings(path)[0]}]({path.name})"


@each_notebook
def test_it_runs_and_is_saved_with_its_outputs(path):
    assert kinds_of_output(nbformat.read(path, 4)) == kinds_of_output(executed(path))
    text = path.read_text("utf-8")
    assert "image/png" in text
    assert len(text) < 300_000
    assert not re.search(r"site-packages|\.py:\d|[ \"']/(home|Users|tmp|var)/", text)


@each_notebook
def test_it_opens_with_the_previous_notebook_and_closes_with_the_next(path):
    course = [CONTENTS, *NOTEBOOKS, CONTENTS]
    place = course.index(path)
    opening, *_, closing = prose(path)
    assert link_to(course[place - 1]) in opening
    assert link_to(course[place + 1]) in closing


def test_the_contents_list_every_notebook_in_order():
    listed = re.findall(r"\[[^]]*\]\([^)]*\.ipynb\)", CONTENTS.read_text("utf-8"))
    assert listed
    assert listed == [link_to(path) for path in NOTEBOOKS]


@pytest.mark.parametrize("path", [CONTENTS, *NOTEBOOKS], ids=lambda path: path.stem)
def test_links_lead_to_a_file_and_a_heading(path):
    for file, anchor in re.findall(r"\]\(([^)#\s]+)#?([^)\s]*)\)", "\n".join(prose(path))):
        assert (FOLDER / file).exists()
        if anchor:
            titles = [re.sub(r"[^\w -]", "", title) for title in headings(FOLDER / file)]
            assert anchor in [title.lower().replace(" ", "-") for title in titles]


@each_notebook
def test_every_exercise_has_a_solution_that_asserts_its_answer(path):
    cells = code_cells(nbformat.read(path, 4))
    exercises = [cell for cell in cells if cell.metadata.get("tags") == ["exercise"]]
    solutions = [cell for cell in cells if cell.metadata.get("tags") == ["solution"]]
    stated = [title for title in headings(path) if title.startswith("Exercise ")]
    assert len(stated) == len(exercises) == len(solutions) > 0
    assert all("assert " in cell.source for cell in solutions)


if __name__ == "__main__":
    for path in NOTEBOOKS:
        with output(path) as file:
            file.write(nbformat.writes(executed(path)).encode() + b"\n")
