import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from sklearn.metrics import average_precision_score, precision_recall_curve

import nmftopics as nt


def test_a_small_case_by_hand():
    scores, relevant = [[5, 4, 3, 2, -np.inf], [1, 2, 3, 4, 5]], [[0, 2, 4], []]
    assert nt.mean_average_precision(scores, relevant) == pytest.approx((1 + 2 / 3 + 0) / 3)
    assert nt.precision_recall(scores, relevant) == pytest.approx([1] * 4 + [2 / 3] * 3 + [0] * 4)


@given(st.integers(0, 999), st.integers(1, 30), st.integers(1, 40))
def test_they_agree_with_scikit_learn_ties_included(seed, size, levels):
    rng = np.random.default_rng(seed)
    scores, rows = rng.integers(levels, size=30), rng.permutation(30)[:size]
    mask = np.isin(np.arange(30), rows)
    expected = average_precision_score(mask, scores)
    assert nt.mean_average_precision([scores], [rows]) == pytest.approx(expected)
    precision, recall, _ = precision_recall_curve(mask, scores)
    best = [precision[:-1][recall[:-1] >= level / 10 - 1e-9].max() for level in range(11)]
    assert nt.precision_recall([scores], [rows]) == pytest.approx(best)


@pytest.mark.parametrize(
    ("scores", "relevant", "cause"),
    [
        ([1, 2], [[0]], "a row for each"),
        ([[1, np.nan]], [[0]], "NaN"),
        ([[1, 2]], [[2]], "from 0 to 1"),
        ([[1, 2]], [[True, False]], "must list rows"),
        ([[1, 2, 3]], [[1, 0, 1]], "mask"),
        ([[1, 2]], [[]], "nothing to score"),
    ],
)
def test_bad_input(scores, relevant, cause):
    with pytest.raises(ValueError, match=cause):
        nt.mean_average_precision(scores, relevant)


def test_the_plot_shows_the_curve():
    curve = nt.precision_recall([[3, 2, 1]], [[0, 2]])
    ax = nt.plots.plot_precision_recall({"$mine": curve}, Figure().add_subplot())
    assert ax.lines[0].get_xydata() == pytest.approx(np.c_[np.arange(11) / 10, curve])
    assert ax.get_legend().get_texts()[0].get_text() == "$mine"
