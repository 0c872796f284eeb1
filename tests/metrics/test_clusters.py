import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nmftopics as nt


@pytest.mark.parametrize(
    ("arguments", "accuracy"),
    [
        (([0, 0, 1, 1], [7, 7, 3, 3]), 1),
        (([0, 0, 1, 1], [0, 1, 2, 3]), 0.5),
        (([0, 0, 1, 1], [0, 0, 0, 0]), 0.5),
        (([0, 0, 1, 1], [0, 0, -1, -1]), 0.5),
        (([0, 0, 1, 1], [-1, -1, -1, -1]), 0),
        (([0, 0, 1, -1], [1, 1, 0, 1]), 1),
        (([0, 0, 1, 1], [0, 0, 1, -1], [5, 2, 2, 1]), 0.9),
    ],
)
def test_accuracy_on_small_cases(arguments, accuracy):
    assert nt.clustering_accuracy(*arguments) == accuracy


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_accuracy_is_the_best_over_all_renamings(pairs):
    truth, found = np.array(pairs).T
    best = max(
        np.mean(np.take(names, found) == truth) for names in itertools.permutations(range(4))
    )
    assert nt.clustering_accuracy(truth, found) == pytest.approx(best)


def test_the_largest_component_is_the_heaviest_and_not_the_widest():
    B = np.array([[0.1, 0.1, 0.1, 0.3, 0.4, 0, 0], [0, 0, 0, 0, 0, 0.2, 0.8]]).T
    X = [[1, 1, 0, 0, 0, 0, 0], [0, 1, 1, 0, 0, 0, 0], [0, 0, 0, 2, 1, 0, 0]]
    assert nt.largest_component_mass(B, X) == pytest.approx([0.7, 0.8])


def test_the_lemma_holds_at_its_bound_and_not_far_below():
    d, r, m, gamma, delta = 400, 4, 2, 0.1, 0.05
    enough = int(np.ceil(2 / gamma * (d * np.log(2) + np.log(1 / delta)) / m))
    for per_topic, holds in [(enough, True), (enough // 100, False)]:
        data = nt.generate("idealized", d=d, r=r, n=r * per_topic, m=m, seed=0)
        assert ((nt.largest_component_mass(data.B, data.corpus) >= 1 - gamma) == holds).all()


@pytest.mark.parametrize(
    ("score", "arguments", "message"),
    [
        ("clustering_accuracy", (None, [0]), "true_labels is None"),
        ("clustering_accuracy", ([0, 1], [0]), "2 items, but labels has 1"),
        ("clustering_accuracy", ([], []), "true_labels must be a nonempty"),
        ("clustering_accuracy", ([-1], [0]), "nothing to score"),
        ("largest_component_mass", (np.eye(2), [[1, 1, 1]]), "2 terms, but corpus has 3"),
    ],
)
def test_bad_input_is_refused_by_name(score, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(nt, score)(*arguments)


@pytest.mark.parametrize(
    ("truth", "found", "accuracy"),
    [
        (np.array(["spd", "spd", "fdp", "NA"]), [1, 1, 0, 0], 0.75),
        ([0, 0, 1, 1], ["x", "x", "y", None], 0.75),
        (pd.Series(["a", pd.NA, "b", "b"], dtype="string"), [0.5, 0.5, -2, 0.5], 2 / 3),
        (pd.Categorical(["a", "b", "a", "b"]), [True, False, True, np.nan], 0.75),
        ([-1, -1, 1, 1], [0, 1, 1, 1], 0.75),
        ([-1, -1, 1, 1], [1, 1, -1, -1], 1),
    ],
)
def test_labels_of_any_kind(truth, found, accuracy):
    assert nt.clustering_accuracy(truth, found) == pytest.approx(accuracy)
