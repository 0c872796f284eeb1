"""A point, a line or a cell pools seeds and nothing else, however the table reaches the plot."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import nmftopics as nt
from nmftopics.experiments import figures, runner
from nmftopics.experiments.class_panels import plot_neighbours
from nmftopics.experiments.papers.figures import multiples
from nmftopics.plots import plot_curves, plot_phase
from nmftopics.plots.intervals import summarise
from nmftopics.plots.ranking import recall_panel

GRID = {"n": [20, 80], "m": [5, 20]}
MEASURES = {
    "rate": lambda truth: truth.corpus.lengths.sum() ** -0.5,
    "rate_n": lambda truth: len(truth.corpus) ** -0.5,
}


def first_documents(corpus, r, seed):
    B = corpus.counts[:r].toarray().T + 0.01
    return B / B.sum(axis=0)


def run(grid=GRID, methods=None, **more):
    methods = methods or {"a": first_documents, "b": "true_topics"}
    more = {"settings": {"d": 30, "r": 3}, "measures": MEASURES, "n_jobs": 1} | more
    return nt.run_experiment("lda", grid, methods, 2, **more)


def labels(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.fixture
def page(monkeypatch, tmp_path):
    drawn = []
    monkeypatch.setattr(runner, "draw", lambda *a: drawn.append(figures.draw(*a)) or drawn[-1])

    def page(figure, **more):
        assert "unsaved" not in run(figure=figure, out=tmp_path, **more).attrs
        return drawn[-1]

    return page


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    return run(methods={"a": first_documents}, out=out), out / "results.csv"


FORMS = {
    "as returned": lambda table, path: table,
    "read back": lambda table, path: pd.read_csv(path),
    "renumbered": lambda table, path: table.reset_index(),
    "other seeds for each m": lambda table, path: table[(table.m == 5) == (table.seed == 0)],
    "some columns": lambda table, path: table[["rate", "B_l1", "seed", "n", "m", "method"]],
    "no seeds": lambda table, path: table[["method", "n", "m", "rate", "B_l1"]],
}


@pytest.mark.parametrize("form", FORMS)
def test_each_setting_has_its_own_curve_and_theory(form, saved):
    table = FORMS[form](*saved)
    ax = plot_curves(table, Figure().gca(), x="n", y="B_l1", theory={"minimax": "rate"})
    assert labels(ax) == ["a, m = 5", "a, m = 20", "minimax, m = 5", "minimax, m = 20"]
    means = table.pivot_table("B_l1", "m", "n").to_numpy()
    drawn = np.array([line.get_ydata() for line in ax.lines])
    assert drawn == pytest.approx(np.r_[means, [[0.1, 0.05], [0.05, 0.025]]])


def test_a_column_added_by_hand_is_found_and_a_missing_one_is_refused(saved):
    table = saved[0].query("m == 5")
    both = pd.concat([table.assign(variant="old"), table.assign(variant="new", rate=0.3)])
    assert labels(plot_curves(both, Figure().gca(), x="n")) == ["a, old", "a, new"]
    with pytest.raises(ValueError, match="a seed occurs twice"):
        plot_curves(saved[0].drop(columns=["m", "rate"]), Figure().gca(), x="n")


def test_the_runner_draws_lines_that_coincide_once(page):
    guides = {"theory": {"minimax": "rate"}, "shapes": {"root": "rate_n"}, "slope": -0.5}
    ax = page({"x": "n", "y": "C_l1", **guides}).axes[0]
    assert labels(ax)[4:] == ["minimax, m = 5", "minimax, m = 20", "root", "slope -0.5 (theory)"]


def test_settings_that_follow_x_split_nothing():
    grid = [{"n": n, "m": k // n, "tag": str(k)} for k in (200, 400) for n in (10, 20, 40)]
    ax = plot_curves(run(grid, ["true_topics"]), Figure().gca(), x="n", y="C_l1")
    assert [len(line.get_xdata()) for line in ax.lines] == [3, 3]


def test_a_methods_setting_is_not_pooled_even_where_it_is_none():
    def smoothed(corpus, r, seed, by=None):
        return first_documents(corpus, r, seed)

    table = run({"n": [20, 40], "method.by": [None, 1000001, 1000002]}, {"s": smoothed})
    ax = plot_curves(table, Figure().gca(), x="n")
    assert labels(ax) == ["s", "s, by = 1000001", "s, by = 1000002"]


def test_kept_curves_are_not_pooled_and_a_failed_one_shows(saved):
    table = saved[0].query("n == 20")
    recall = table.assign(curve=[np.full(len(nt.metrics.ranking.RECALLS), 0.5)] * 4)
    assert labels(recall_panel(recall, Figure().gca(), y="curve")) == ["a, m = 5", "a, m = 20"]
    near = table.assign(neighbours=[np.nan, *[np.array([[1, 0.9], [3, 0.8]])] * 3])
    plot_neighbours(near, ax := Figure().gca())
    assert labels(ax) == ["a, m = 5", "a, m = 20", "some runs failed"]


def test_one_style_never_stands_for_two_curves_in_a_shared_legend(saved):
    table, page = saved[0], Figure(layout="constrained")
    left, right = page.subplots(1, 2)
    multiples(table, left, x="n")
    multiples(table.assign(m=4 * table.m), right, x="n")
    assert [text.get_text() for text in page.legends[0].get_texts()] == ["a, m = 5", "a, m = 20"]
    assert labels(right) == ["a, m = 20", "a, m = 80"]


def test_a_phase_diagram_is_of_one_method_and_panels_share_a_scale(page, tmp_path):
    axes = page({"kind": "phase", "x": "m", "y": "n", "z": "B_l1"}).axes
    assert [ax.get_title("left") for ax in axes[::2]] == ["a", "b (sees the truth)"]
    a, b = (ax.collections[0] for ax in axes if ax.get_title("left"))
    assert a.get_clim() == b.get_clim() == (0, a.get_array().max())
    with pytest.raises(ValueError, match="several values of method"):
        plot_phase(pd.read_csv(tmp_path / "results.csv"), Figure().gca(), x="m", y="n", z="B_l1")
    table = run(GRID | {"alpha": [0.1, 1]}, ["true_topics"])
    with pytest.raises(ValueError, match="several values of alpha"):
        plot_phase(table, Figure().gca(), x="m", y="n", z="C_l1")


@pytest.mark.parametrize(("figure", "y"), [({"y": "B_l1"}, "B_l1"), ({}, "B_l1_symmetric")])
def test_only_the_default_y_charges_for_surplus_topics(figure, y, page, tmp_path):
    methods = [{"method": first_documents, "n_components": 6}]
    ax = page(figure, grid={"n": [20, 40]}, methods=methods, measures=[]).axes[0]
    table = pd.read_csv(tmp_path / "results.csv")
    assert (table.B_l1 < table.B_l1_symmetric).all()
    assert ax.lines[0].get_ydata() == pytest.approx(table.groupby("n")[y].mean())


def test_a_saved_table_knows_its_successes_and_relabelled_measures(tmp_path):
    measures = {
        "ok": {"measure": "B_l1", "at_most": 2},
        "true": lambda truth: True,
        "one": lambda truth: 1,
        "h": "B_hellinger",
    }
    run([{"n": 20}, {"n": 40, "measures": []}], [first_documents], measures=measures, out=tmp_path)
    table = pd.read_csv(tmp_path / "results.csv").assign(h=[0.1, 0.9, None, None])
    bands = {y: summarise(table, ["n"], y).loc[20, ["low", "high"]].tolist() for y in measures}
    assert bands["ok"] == bands["true"] == pytest.approx([0.342, 1], abs=1e-3)
    assert (bands["one"], bands["h"]) == ([1, 1], [0, 1])
