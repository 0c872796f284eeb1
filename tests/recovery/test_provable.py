"""What the provable methods promise together: the idealized model, and safe failure."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import nmftopics as nt

METHODS = {
    "anchor_words": nt.AnchorWords,
    "kl": partial(nt.AnchorWords, recover="kl"),
    "enn_snpa": partial(nt.AnchorWords, rectify=True, vertex_finder="snpa"),
    "rectified": partial(nt.AnchorWords, low_rank=False, rectify=True),
    "topic_score": nt.TopicScore,
    "tsvd": nt.ThresholdedSVD,
}
UNRECTIFIED = {"full_kl": partial(nt.AnchorWords, low_rank=False, recover="kl")}
EVERY = METHODS | UNRECTIFIED


def excess_error(method, settings):
    """Return how far the worst topic is from the mean of its true documents."""
    data = nt.generate("idealized", seed=0, **settings)
    B = method(settings["r"], random_state=0).fit(data.corpus).B_
    return nt.recovery_error(data.A @ data.C.T / data.C.sum(axis=1), B).B_l1_worst


@pytest.mark.parametrize("name", EVERY)
@pytest.mark.parametrize(
    "settings",
    [
        {"d": 4, "r": 1, "n": 20, "m": 5},
        {"d": 4, "r": 2, "n": 200, "m": 2},
        {"d": 4, "r": 4, "n": 40, "m": 3},
        {"d": 60, "r": 3, "n": 2000, "m": 30, "shares": [1000, 30, 3]},
        {"d": 400, "r": 20, "n": 5000, "m": 20, "share_power": 2},
    ],
)
def test_the_idealized_model_is_solved(name, settings):
    assert excess_error(EVERY[name], settings) < 0.03


@pytest.mark.parametrize("name", METHODS)
def test_a_topic_of_five_documents_in_2000_is_found(name):
    settings = {"d": 600, "r": 3, "n": 2000, "m": 30, "shares": [400, 10, 1]}
    assert excess_error(METHODS[name], settings) < 0.03


def assert_valid_or_refused(method, r, X):
    try:
        model = method(r, random_state=0, n_jobs=1).fit(X)
    except ValueError as error:
        if not any(cause in str(error) for cause in ("data support", "two or more", "empty")):
            raise
        return
    for matrix in (model.B_, model.C_):
        assert matrix.min() >= 0
        np.testing.assert_allclose(matrix.sum(axis=0), 1)
    assert len(set(getattr(model, "anchors_", range(r)))) == r


@pytest.mark.parametrize("name", EVERY)
@given(
    X=arrays(
        np.int64,
        array_shapes(min_dims=2, max_dims=2, max_side=12),
        elements=st.sampled_from([0, 0, 0, 1, 1, 2, 5, 10**6]),
    ),
    r=st.integers(1, 5),
)
def test_degenerate_corpora(name, X, r):
    assert_valid_or_refused(EVERY[name], r, X)


@pytest.mark.parametrize("name", EVERY)
@pytest.mark.parametrize("settings", [{"family": "bars"}, {"d": 150, "beta": 50, "alpha": 5}])
def test_failed_assumptions(name, settings):
    corpus = nt.generate(**{"family": "lda", **settings}, r=10, n=300, seed=0).corpus
    assert_valid_or_refused(EVERY[name], 10, corpus)
