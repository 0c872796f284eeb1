"""The wheel holds what an installed user needs."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The wheel, unpacked as an installer would."""
    dist, site = tmp_path_factory.mktemp("dist"), tmp_path_factory.mktemp("site")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", dist]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(dist.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    return site


def test_contents(site):
    (metadata,) = site.glob("*.dist-info")
    assert set(site.iterdir()) == {metadata, site / "nmftopics"}
    assert "nmftopics = nmftopics.cli:main" in (metadata / "entry_points.txt").read_text()
    assert (site / "nmftopics/py.typed").exists()
    recipes = {path.relative_to(ROOT) for path in ROOT.glob("*/*.toml")}
    recipes = {path for path in recipes if path.parts[0] in ("generators", "recovery")}
    data = site / "nmftopics/data"
    assert Path("generators/demo_mixed.toml") in recipes
    assert {path.relative_to(data) for path in data.glob("*/*.toml")} == recipes


def test_runs_outside_the_checkout(site, tmp_path):
    script = f"""
import nmftopics as nt
assert nt.__file__.startswith({str(site)!r})
assert all(getattr(nt, name) for name in nt.__all__)
from nmftopics.generators.families import resolve  # reads a recipe, and compiles nothing
assert resolve("demo_idealized", {{}})["family"] == "idealized"
"""
    env = os.environ | {"PYTHONPATH": str(site)}
    subprocess.run([sys.executable, "-B", "-c", script], cwd=tmp_path, env=env, check=True)
