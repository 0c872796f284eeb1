import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from scipy import stats

from nmftopics.plots import colour
from nmftopics.plots.curves import plot_curves, summarise
from nmftopics.plots.phase import plot_phase


def labels(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


@given(st.lists(st.integers(2, 99), min_size=2, max_size=9, unique=True))
def test_the_band_is_students_interval(values):
    point = summarise(pd.DataFrame({"x": 1, "y": values}), ["x"], "y").iloc[0]
    assert (point.low, point.high) == pytest.approx(
        stats.ttest_1samp(values, 0).confidence_interval()
    )


@given(st.lists(st.booleans(), min_size=1, max_size=30))
def test_the_band_of_successes_is_wilsons(values):
    point = summarise(pd.DataFrame({"x": 1, "y": values}), ["x"], "y").iloc[0]
    exact = stats.binomtest(sum(values), len(values)).proportion_ci(method="wilson")
    assert (point.low, point.high) == pytest.approx(exact)


def test_incomplete_points_are_marked_and_left_out_of_the_slope():
    table = pd.DataFrame({"n": np.repeat([1, 4, 16, 64], 2), "method": "gibbs"})
    table["error"] = [8, 8, 4, 4, 0.1, np.nan, np.nan, np.nan]
    ax = plot_curves(table, Figure().add_subplot(), x="n", y="error", slope=-1)
    assert labels(ax) == [
        "gibbs, slope -0.50",
        "slope -1 (theory)",
        "some runs failed",
        "no result",
    ]
    curve, hollow, lost, guide = ax.lines
    assert curve.get_color() == colour("gibbs")
    assert (list(hollow.get_xdata()), list(lost.get_xdata())) == ([16], [64])
    assert np.ptp(guide.get_xydata().prod(axis=1)) < 1e-9
    assert ax.get_xscale() == ax.get_yscale() == "log"


def test_a_measured_x_is_averaged_along_a_setting():
    table = pd.DataFrame({"sweeps": [1, 1, 2, 2], "seconds": [1, 3, 4, 6], "y": [5, 7, 2, 4]})
    ax = plot_curves(table.assign(method="a"), Figure().gca(), x="seconds", y="y", along="sweeps")
    assert ax.lines[0].get_xydata().tolist() == [[2, 6], [5, 3]]


def test_phase_diagram():
    table = pd.DataFrame({"m": [8, 8, 2, 2, 2], "n": [10, 1000, 10, 1000, 1000]})
    table = table.assign(ok=[0, 1, 0, 1, 0], failure=[""] * 4 + ["crash"], need=800 / table.m)
    ax = plot_phase(table, Figure().add_subplot(), x="m", y="n", z="ok", bounds={"$b$": "need"})
    assert ax.collections[0].get_array().tolist() == [[0, 0], [0.5, 1]]
    assert [line.get_xydata().tolist() for line in ax.lines] == [[[2, 400], [8, 100]], [[2, 1000]]]
    assert ax.get_xlim() == pytest.approx((1, 16))
    assert labels(ax) == ["$b$", "some runs failed"]
