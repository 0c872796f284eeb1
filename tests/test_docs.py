"""The manual's examples, links and API reference, and the benchmarks' pages."""

import inspect
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
README = ROOT / "README.md"
MANUAL = sorted(ROOT.glob("docs/*.md"))
BENCHMARKS = ROOT / "benchmarks"
PAGES = [README, ROOT / "CONTRIBUTING.md", *MANUAL, *sorted(BENCHMARKS.glob("*.md"))]
SCRIPTS = sorted(script.stem for script in BENCHMARKS.glob("*.py") if script.stem != "common")


def label(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```python" in page.read_text("utf-8")], ids=label
)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text("utf-8")
    assert len(BLOCK.findall(text)) == text.count("```python"), "an indented example is not run"
    namespace = {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        padding = "\n" * text.count("\n", 0, block.start(1))  # a traceback gives the page's line
        exec(compile(padding + block[1], page, "exec"), namespace)


@pytest.mark.parametrize("page", PAGES, ids=label)
def test_links_lead_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
            assert anchor in anchors, f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    readme = README.read_text("utf-8")
    assert [page.name for page in MANUAL if f"(docs/{page.name})" not in readme] == []


def test_every_benchmark_has_a_page_in_the_index():
    index = (BENCHMARKS / "README.md").read_text("utf-8")
    assert [script for script in SCRIPTS if f"({script}.md)" not in index] == []


def test_every_benchmark_imports():
    # In a process of its own, since the scripts have names such as `common` and `methods`.
    subprocess.run(
        [sys.executable, "-c", f"import {', '.join(SCRIPTS)}"], cwd=BENCHMARKS, check=True
    )


@pytest.fixture
def publish(tmp_path):
    """The benchmarks' `publish`, writing to the pages in `tmp_path`."""
    return runpy.run_path(str(shutil.copy(BENCHMARKS / "common.py", tmp_path)))["publish"]


def test_a_benchmark_rewrites_only_its_own_table(publish, tmp_path):
    page, other = tmp_path / "page.md", "<!-- times-more -->\n| kept |\n<!-- end -->\n"
    before = f"Text\n<!-- times -->\n| old |\n<!-- end -->\n{other}"
    page.write_text(before)
    publish("times", [{"a": 1, "b": 2}], write=False)
    assert page.read_text() == before
    publish("times", [{"a": 1, "b": 2}], write=True)
    assert page.read_text() == before.replace("| old |", "| a | b |\n| --- | --- |\n| 1 | 2 |")


@pytest.mark.parametrize(
    "text",
    [
        "No markers\n",
        "<!-- times -->\n| old |\n\nText\n<!-- other -->\n<!-- end -->\n",
        "<!-- times -->\n<!-- end -->\n" * 2,
    ],
    ids=["missing", "unclosed", "twice"],
)
def test_a_table_without_one_place_is_refused(publish, tmp_path, text):
    page = tmp_path / "page.md"
    page.write_text(text)
    with pytest.raises(ValueError, match="<!-- times -->"):
        publish("times", [{"a": 1}], write=True)
    assert page.read_text() == text


@pytest.fixture(scope="module")
def api():
    return runpy.run_path(str(ROOT / "docs" / "api.py"))


def test_the_api_reference_is_current(api):
    assert api["PAGE"].read_text("utf-8") == api["page"](), "run `make api`"


def test_every_public_name_has_a_docstring(api):
    public = {name: item for items in api["sections"]().values() for name, item in items.items()}
    for name, item in list(public.items()):
        if inspect.isclass(item):
            public |= {f"{name}.{key}": value for key, value in api["members"](item).items()}
    assert {"generate", "Corpus.split", "Corpus.A", "plots.colour"} <= set(public)
    assert [name for name, item in public.items() if not api["docstring"](item)] == []
