"""SPA and SNPA on plain matrices, with the noise experiments of Gillis's book."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import nnls

import nmftopics as nt

both = pytest.mark.parametrize("find", [nt.spa, nt.snpa])
MIDDLES = np.array([np.eye(10)[[a, b]].mean(axis=0) for a, b in combinations(range(10), 2)]).T


def found(find, W, others, rng):
    order = rng.permutation(10 + others.shape[1])
    return np.mean(order[find(np.hstack([W, others])[:, order], 10)] < 10)


def middle_points(find, delta, rows=20, matrices=50):
    rng, shares = np.random.default_rng(0), []
    for W in rng.random((matrices, rows, 10)):
        M = W @ MIDDLES
        shares.append(found(find, W, M + delta * (M - W.mean(axis=1, keepdims=True)), rng))
    return np.mean(shares)


@pytest.mark.parametrize(("delta", "share"), [(0.1, 1), (0.2, 0.95), (0.3, 0.7), (0.4, 0.38)])
def test_spa_on_middle_points(delta, share):
    assert middle_points(nt.spa, delta) == pytest.approx(share, abs=0.07)


@pytest.mark.parametrize("delta", [0.1, 0.3])
def test_snpa_is_about_as_robust_as_spa(delta):
    spa, snpa = (middle_points(find, delta, matrices=15) for find in (nt.spa, nt.snpa))
    assert snpa == pytest.approx(spa, abs=0.07)


def test_only_snpa_survives_rank_deficiency():
    assert middle_points(nt.snpa, 0, rows=8, matrices=10) == 1
    with pytest.raises(ValueError, match="rank 8"):
        middle_points(nt.spa, 0, rows=8)


@both
def test_dirichlet_points_under_gaussian_noise(find):
    rng = np.random.default_rng(0)
    M = rng.random((20, 10)) @ np.hstack([np.eye(10), rng.dirichlet(np.ones(10), 100).T])
    noise = rng.normal(size=M.shape)
    M += 0.1 * noise * np.linalg.norm(M) / np.linalg.norm(noise)
    assert found(find, M[:, :10], M[:, 10:], rng) == 1


@both
def test_ill_conditioned_vertices(find):
    rng = np.random.default_rng(0)
    U, _, V = np.linalg.svd(rng.random((20, 10)), full_matrices=False)
    W = U * np.logspace(0, -6, 10) @ V
    assert found(find, W, W @ MIDDLES, rng) == 1


@given(seed=st.integers(0, 999), r=st.integers(1, 8))
def test_snpa_matches_its_definition(seed, r):
    M, slow = np.random.default_rng(seed).random((6, 300)), []
    for _ in range(r):
        hull = np.vstack([np.column_stack([np.zeros(6), M[:, slow]]), np.full(len(slow) + 1, 1e5)])
        slow.append(np.argmax([nnls(hull, np.append(column, 1e5))[1] for column in M.T]))
    np.testing.assert_array_equal(nt.snpa(M, r), slow)


@both
@given(seed=st.integers(0, 999), size=st.sampled_from([1e-200, 1, 1e200]))
def test_sparse_or_dense_at_any_scale(find, seed, size):
    rng = np.random.default_rng(seed)
    W = rng.random((30, 4)) * (rng.random((30, 4)) < 0.5)
    M = size * W @ np.hstack([np.eye(4), 9 * rng.random((4, 20)), np.zeros((4, 1))])
    for matrix in (M, sparse.csr_array(M), sparse.coo_matrix(M)):
        assert sorted(find(matrix, 4, normalize=True)) == [0, 1, 2, 3]


@both
@pytest.mark.parametrize(
    ("M", "r", "cause"),
    [
        (np.ones((3, 4)), 2, "more than these data support"),
        (np.zeros((3, 4)), 1, "more than these data support"),
        (np.eye(3), 4, "r must"),
        (np.eye(3) * np.nan, 1, "NaN"),
        (np.ones(3), 1, "2D"),
    ],
)
def test_bad_input_is_named(find, M, r, cause):
    with pytest.raises(ValueError, match=cause):
        find(M, r)
