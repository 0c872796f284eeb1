import io

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from scipy import sparse

from nmftopics.plots import colour, plot_errors, plot_frequencies, plot_recovered_topics
from nmftopics.plots.style import COLOURS

B = np.array([[0.7, 0.0], [0.3, 0.1], [0.0, 0.9]])


@pytest.fixture
def ax():
    return Figure().add_subplot()


def test_labels_sort_the_matrix_with_unassigned_last(ax):
    A = np.array([[1, 2], [3, 4], [5, 6]])
    assert plot_frequencies(A, [-1, 1, 0], [1, 0], ax) is ax
    assert ax.images[0].get_array().tolist() == [[6, 5], [4, 3], [2, 1]]


def test_a_huge_matrix_is_averaged_down(ax):
    image = plot_frequencies(sparse.eye_array(300_000), ax=ax).images[0].get_array()
    np.testing.assert_allclose(image, np.eye(300) / 1000)


def test_topics_are_matched_and_a_missed_one_is_zero(ax):
    plot_recovered_topics(B, {"swapped": B[:, ::-1], "short": B[:, 1:]}, ax)
    _, swapped, short = ax.lines
    assert np.array_equal(swapped.get_xdata(), swapped.get_ydata())
    assert np.array_equal(short.get_ydata(), (B * [0, 1]).ravel())


def test_bars_have_their_methods_values_and_colours(ax):
    plot_errors({"B": {"gibbs": 0.1, "mine": 0.5}, "C": {"gibbs": 0.3}}, ax)
    assert [bar.get_width() for bar in ax.patches] == [0.1, 0.5, 0.3]
    for bar, label in zip(ax.patches, ax.get_yticklabels(), strict=True):
        assert to_hex(bar.get_facecolor()) == colour(label.get_text()).lower()


def test_no_other_method_takes_a_known_methods_colour():
    assert len(set(COLOURS.values())) == len(COLOURS)
    assert not {colour(f"mine{i}") for i in range(50)} & set(COLOURS.values())


def test_names_stay_text_and_settings_stay_the_users():
    name = r"_cost $\nosuchcommand$"
    with mpl.rc_context({"svg.fonttype": "none"}):
        before = dict(mpl.rcParams)
        for ax in (plot_errors({name: {name: 1}}), plot_recovered_topics(B, {name: B})):
            svg = io.StringIO()
            ax.figure.savefig(svg, format="svg")
            pyplot.close(ax.figure)
            assert f">{name}<" in svg.getvalue()
        assert dict(mpl.rcParams) == before


def test_shapes_that_disagree_are_named(ax):
    with pytest.raises(ValueError, match="term_labels must hold 3 labels"):
        plot_frequencies(B, [0, 1], ax=ax)
    with pytest.raises(ValueError, match="the B of mine has 2 terms, but B has 3"):
        plot_recovered_topics(B, {"mine": np.eye(2)}, ax)
