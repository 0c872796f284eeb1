"""Commands load only the libraries that they need."""

import subprocess
import sys

import numpy as np
import pytest

import nmftopics as nt
from nmftopics.cli.inputs import read_model
from nmftopics.recovery.methods import METHODS

HEAVY = {"numpy", "numba", "pandas", "sklearn", "matplotlib"}
SCRIPT = """
import atexit, sys
from nmftopics.cli import main
atexit.register(lambda: print(*sys.modules))
main()
"""


@pytest.fixture(scope="module")
def data():
    return nt.generate("anchored", d=60, r=3, n=200, m=30, seed=0)


@pytest.mark.parametrize(
    ("line", "needed"),
    [
        ("--help", ""),
        ("generate lda -n 10 -o new.npz --export plain", "numpy numba"),
        ("score model data.npz", "numpy numba pandas sklearn"),  # scikit-learn imports pandas
        ("transform model texts.txt", "numpy numba pandas sklearn"),
    ],
)
def test_imports(line, needed, data, tmp_path):
    corpus = nt.Corpus(data.corpus.counts, [f"w{i}" for i in range(60)])
    nt.AnchorWords(3).fit(corpus).save(tmp_path / "model")
    nt.save_synthetic(data, tmp_path / "data.npz")
    (tmp_path / "texts.txt").write_text("w1 and w2\nw3 or w4\n")
    command = [sys.executable, "-c", SCRIPT, *line.split()]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert HEAVY & set(printed.splitlines()[-1].split()) == set(needed.split())


@pytest.mark.parametrize("name", METHODS)
def test_saved_topics_fold_in_as_their_model_does(name, data, tmp_path):
    model = METHODS[name](3, random_state=0).fit(data.corpus)
    model.save(tmp_path / "model")
    saved = read_model(tmp_path / "model", 1)
    np.testing.assert_array_equal(saved.transform(data.corpus), model.transform(data.corpus))
    np.testing.assert_array_equal(saved.C_, model.C_)
