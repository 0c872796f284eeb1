import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from nmftopics.core.fold_in import fold_in
from nmftopics.core.runtime.threads import Workers


def mixtures(X, B, alpha):
    return fold_in(sparse.csr_array(X), np.asarray(B), np.asarray(alpha, float), Workers())


@given(r=st.sampled_from([1, 3, 16, 37]), seed=st.integers(0, 999))
def test_matches_a_slow_reference(r, seed):
    rng = np.random.default_rng(seed)
    B, alpha, x = rng.dirichlet(np.ones(12), r).T, rng.uniform(0.5, 2, r), rng.poisson(1, 12)
    q = np.zeros((12, r))
    for _ in range(300):
        q = B * (x @ q - q * (x > 0)[:, None] + alpha)
        q /= q.sum(axis=1, keepdims=True)
    slow = (x @ q + alpha) / (x.sum() + alpha.sum())
    np.testing.assert_allclose(mixtures([x], B, alpha)[0], slow, atol=3e-4)


def test_disjoint_topics_give_the_conjugate_posterior_mean():
    B = [[0.5, 0], [0.5, 0], [0, 1], [0, 0]]
    np.testing.assert_allclose(mixtures([[2, 1, 4, 9]], B, [1, 2]), [[0.4, 0.6]], rtol=1e-6)


def test_tiny_probabilities_keep_their_ratio():
    B = np.array([[1, 1], [1e-40, 2e-40]], np.float32)
    np.testing.assert_allclose(mixtures([[0, 1000]], B, [0.1, 0.1]), [[0, 1]], atol=1e-3)


def test_one_document_under_a_large_B_has_the_bits_of_its_batch():
    rng = np.random.default_rng(0)
    B, alpha = rng.dirichlet(np.full(500, 0.1), 5).T, np.full(5, 0.1)
    X = sparse.csr_array(rng.poisson(0.05, (40, 500)))
    with Workers() as workers:
        alone = [fold_in(X[[j]], B, alpha, workers)[0] for j in range(40)]
        np.testing.assert_array_equal(alone, fold_in(X, B, alpha, workers))
