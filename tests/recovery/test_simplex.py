import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from nmftopics.core.runtime.threads import Workers
from nmftopics.recovery.spectral.simplex import LikeliestWeights, nearest_weights
from nmftopics.recovery.spectral.vertices import clean_up, spa

sizes = {"r": st.integers(1, 7), "seed": st.integers(0, 999)}


def duality_gap(y, gradient):
    np.testing.assert_allclose(y.sum(axis=1), 1)
    assert y.min() >= 0
    return ((y * gradient).sum(axis=1) - gradient.min(axis=1)).max()


@given(**sizes)
def test_nearest_weights_are_optimal(r, seed):
    points, S = np.split(np.random.default_rng(seed).normal(size=(20 + r, 9)), [20])
    y = nearest_weights(points, S, Workers())
    assert duality_gap(y, (y @ S - points) @ S.T) < 1e-5


@given(**sizes)
def test_likeliest_weights_are_optimal(r, seed):
    rows, S = np.split(np.random.default_rng(seed).dirichlet(np.full(30, 0.5), 20 + r), [20])
    y = LikeliestWeights(S)(rows, nearest_weights(rows, S, Workers()))
    assert duality_gap(y, -(rows / (y @ S)) @ S.T) < 1e-3


@given(**sizes)
def test_spa_finds_the_vertices_of_a_simplex(r, seed):
    rng = np.random.default_rng(seed)
    points = np.vstack([0.99 * rng.dirichlet(np.ones(r), 30), np.eye(r)]) @ rng.random((r, 9))
    assert sorted(spa(points, r)) == list(range(30, 30 + r))


@given(**sizes)
def test_clean_up_matches_its_definition(r, seed):
    points = np.random.default_rng(seed).normal(size=(25, 9))
    slow = np.arange(r)
    for k in range(r):
        others = points[np.delete(slow, k)]
        slow[k] = np.linalg.norm(points - points @ np.linalg.pinv(others) @ others, axis=1).argmax()
    np.testing.assert_array_equal(clean_up(points, np.arange(r)), slow)
