"""A measure, a figure and a method each join the experiments with one line in one table."""

import sys

import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import nmftopics as nt
from nmftopics.experiments import figures, runner
from nmftopics.metrics.measures import MEASURES, Measure
from nmftopics.plots import colour, plot_curves
from nmftopics.plots.intervals import summarise
from nmftopics.recovery.methods import ESTIMATORS

MODULE = """
def peak(truth, fit):
    return fit.B.max()

def dots(rows, ax, *, y="B_l1"):
    ax.plot(rows["n"], rows[y], "o")
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Return a function that gives an experiment's table and its panels."""
    (tmp_path / "added.py").write_text(MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    pages = []
    monkeypatch.setattr(runner, "draw", lambda *a: pages.append(figures.draw(*a)) or pages[-1])

    def run(methods=("true_topics", "mean_document"), **more):
        more |= {"settings": {"d": 30, "r": 3}, "out": tmp_path / "out", "n_jobs": 1}
        table = nt.run_experiment("anchored", {"n": [50, 100]}, methods, 2, **more)
        assert table.attrs.keys() == {"reused", "failed"}
        return table, pages[-1].axes

    yield run
    sys.modules.pop("added", None)


def test_a_new_measure_brings_its_label_and_range(run, monkeypatch):
    monkeypatch.setitem(MEASURES, "peak", Measure("added:peak", "top entry", (0, 1)))
    table, [ax] = run(["true_topics"], measures=["peak", {"measure": "peak", "label": "other"}])
    assert table.peak[0] == nt.generate("anchored", d=30, r=3, n=50, seed=0).B.max()
    assert ax.get_ylabel() == "top entry"
    for y in ("peak", "other"):
        assert summarise(table.assign(**{y: [0.1, 0.9] * 2}), ["n"], y).high.tolist() == [1, 1]


@pytest.mark.parametrize("kind", ["dots", "added:dots"])
def test_a_figure_from_the_table_or_an_import_path(kind, run, monkeypatch):
    monkeypatch.setitem(figures.FIGURES, "dots", "added:dots")
    table, [ax] = run(figure={"kind": kind, "y": "C_l1"})
    assert ax.lines[0].get_ydata().tolist() == table.C_l1.tolist()
    with pytest.raises(ValueError, match="key of the figure: 'shade'"):
        run(figure={"kind": kind, "shade": 1})


def test_a_function_gets_the_selected_rows_and_its_options(run):
    calls = []
    figure = {"where": {"n": 50}, "split": "method", "shade": 1}
    figure["kind"] = lambda rows, ax, **options: calls.append((rows.n.tolist(), options))
    _, axes = run(figure=figure)
    assert calls == [([50, 50], {"shade": 1})] * 2
    assert [ax.get_title("left") for ax in axes] == ["true_topics", "mean_document"]


def test_a_module_beside_the_experiment_file_can_draw(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "beside.py").write_text(MODULE)
    keys = 'source = "tsvd"\nmethods = ["mean_document"]\nfigure.kind = "beside:dots"'
    (tmp_path / "x.toml").write_text(keys)
    table = nt.run_experiment(tmp_path / "x.toml", seeds=1, out=tmp_path, n_jobs=1)
    assert table.attrs == {"reused": 0, "failed": 0}


@pytest.mark.parametrize("kind", [3, lambda rows: None, "added:nothing"])
def test_what_cannot_draw_is_refused_before_the_work(kind, run):
    with pytest.raises(ValueError, match="the figure"):
        run([lambda *_: pytest.fail("the work began")], figure={"kind": kind})


def test_a_new_estimator_runs_and_has_a_colour(run, monkeypatch):
    class Newcomer(nt.AnchorWords):
        pass

    monkeypatch.setitem(ESTIMATORS, "newcomer", Newcomer)
    table, [ax] = run({"mine": Newcomer, "theirs": "newcomer"})
    assert (set(table.algorithm), table.B_l1.count()) == ({"newcomer"}, 8)
    assert {to_hex(line.get_color()) for line in ax.lines} == {colour("newcomer").lower()}


def test_rows_say_whether_a_fit_converged(run, tmp_path):
    methods = {"cut": {"method": "plsa", "max_iter": 1}, "whole": "plsa", "direct": "anchor_words"}
    table, _ = run(methods, figure={"y": "converged"})
    for rows in (table, pd.read_csv(tmp_path / "out" / "results.csv")):
        found = rows.groupby("method").converged
        assert found.count().to_dict() == {"cut": 4, "direct": 0, "whole": 4}
        assert found.sum().to_dict() == {"cut": 0, "direct": 0, "whole": 4}
        ax = plot_curves(rows, Figure().gca(), x="n", y="converged")
        assert [line.get_ydata().tolist() for line in ax.lines[:2]] == [[0, 0], [1, 1]]
