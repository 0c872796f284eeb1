import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.decomposition import non_negative_factorization

import nmftopics as nt
from nmftopics.core.runtime.simd import pad
from nmftopics.core.runtime.threads import Workers
from nmftopics.metrics.perplexity import halves
from nmftopics.recovery.estimators.plsa.steps import EM

EVERY = ["accelerated", "em", "least_squares"]


def plsa(r, **more):
    return nt.PLSA(r, **{"random_state": 0, "n_jobs": 1, **more})


def problem(r, seed=0, d=12, n=9):
    """Return fractional weights X with no empty row or column, a B and a C."""
    rng = np.random.default_rng(seed)
    X = rng.exponential(3, (n, d)) * (rng.random((n, d)) < 0.5)
    X[0] += 0.5
    X[:, 0] += 0.5
    return X, rng.dirichlet(np.ones(d), r).T, rng.dirichlet(np.ones(r), n).T


def step(X, B, C, beta, alternate):
    d, r = B.shape
    em = EM(sparse.csr_array(X), r, Workers(), beta, alternate)
    value, F = em(pad(np.vstack([B, C.T])))
    return value, F[:d, :r], F[d:, :r].T


def likelihood(X, B, C, beta=1):
    return np.sum(X.T * np.log(B**beta @ C**beta)) / beta


@pytest.fixture(scope="module")
def data():
    return nt.generate("lda", d=200, r=5, n=400, m=40, seed=0, n_jobs=1)


@pytest.mark.parametrize("beta", [1, 0.7])
@pytest.mark.parametrize("r", [1, 3, 16, 37])
def test_a_step_is_hofmanns(r, beta):
    X, B, C = problem(r)
    posterior = (B[:, :, None] * C) ** beta
    expected = X.T[:, None] * posterior / posterior.sum(axis=1, keepdims=True)
    value, new_B, new_C = step(X, B, C, beta, alternate=False)
    assert value == pytest.approx(likelihood(X, B, C, beta), rel=1e-5)
    assert_allclose(new_B, expected.sum(axis=2) / expected.sum(axis=(0, 2)), rtol=1e-5)
    assert_allclose(new_C, expected.sum(axis=0) / X.sum(axis=1), rtol=1e-5)


def test_an_alternating_step_is_kl_nmfs():
    X, B, C = problem(4)
    W, H = C.T * X.sum(axis=1, keepdims=True), B.T.copy()
    W, H, _ = non_negative_factorization(
        X, W, H, 4, init="custom", solver="mu", beta_loss=1, max_iter=1, tol=0
    )
    _, new_B, new_C = step(X, B, C, 1, alternate=True)
    assert_allclose(new_B, H.T / H.sum(axis=1), rtol=1e-5)
    assert_allclose(new_C, W.T / W.sum(axis=1), rtol=1e-5)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.integers(1, 20), st.sampled_from(EVERY), st.sampled_from([1, 0.8]))
def test_no_iteration_loses_and_the_trace_ends_at_the_result(seed, r, method, beta):
    X, B, _ = problem(r, seed)
    beta = 1 if method == "least_squares" else beta
    model = plsa(r, method=method, tempering=beta, init=B, max_iter=30, tol=None).fit(X)
    if method == "least_squares":
        trace = -model.squared_error_
        last = -np.sum((X.T / X.sum(axis=1) - model.B_ @ model.C_) ** 2)
    else:
        trace, last = model.log_likelihood_, likelihood(X, model.B_, model.C_, beta)
    rounding = 1e-6 * (1 if method == "least_squares" else X.sum())
    assert (len(trace), model.n_iter_, model.converged_) == (30, 30, False)
    assert np.diff(trace).min() > -rounding
    assert trace[-1] == pytest.approx(last, abs=rounding)


@pytest.mark.parametrize("method", EVERY)
def test_an_exact_product_is_recovered(method):
    _, B, C = problem(3, n=40)
    B[:3], C[:, :3] = np.eye(3) / 4, np.eye(3)  # anchors and pure documents make it unique
    B /= B.sum(axis=0)
    model = plsa(3, method=method, tol=1e-7).fit(100 * (B @ C).T)
    error = nt.recovery_error(B, model.B_, C, model.C_)
    assert max(error.B_l1, error.C_l1) < 0.02


def test_least_squares_ends_where_no_feasible_direction_descends():
    X = problem(3)[0]
    model = plsa(3, method="least_squares", max_iter=500, tol=None).fit(X)
    B, C = model.B_, model.C_
    residual = B @ C - X.T / X.sum(axis=1)
    for factor, gradient in ((B, residual @ C.T), (C, B.T @ residual)):
        assert factor.min() >= 0
        assert_allclose((factor * gradient).sum(axis=0), gradient.min(axis=0), atol=1e-6)


def test_acceleration_needs_a_third_of_the_iterations(data):
    slow, fast = (
        plsa(5, method=method, max_iter=steps, tol=None).fit(data.corpus).log_likelihood_[-1]
        for method, steps in (("em", 90), ("accelerated", 30))
    )
    assert fast > slow


def test_tempering_overfits_less():
    train, test = nt.generate("lda", d=300, r=5, n=400, m=30, seed=0).corpus.split(0.5)
    plain, tempered = (plsa(20, tempering=beta).fit(train) for beta in (1, 0.7))
    assert tempered.score(test) > plain.score(test)


@pytest.mark.parametrize("method", EVERY)
def test_threads_do_not_change_the_bits_of_a_fit_in_many_pieces(method):
    corpus = nt.generate("lda", d=2000, r=5, n=4000, m=200, seed=0, n_jobs=1).corpus
    one, three = (
        plsa(20, method=method, init="random", max_iter=4, n_jobs=jobs).fit(corpus)
        for jobs in (1, 3)
    )
    for name in ("B_", "C_", "log_likelihood_", "squared_error_"):
        assert_array_equal(getattr(one, name), getattr(three, name))


def test_the_scale_of_the_weights_does_not_matter(data):
    light, heavy = (plsa(5).fit(data.corpus.counts * scale) for scale in (0.3 / 1024, 0.3))
    assert_allclose(light.B_, heavy.B_, atol=1e-6)
    assert nt.recovery_error(plsa(5).fit(data.corpus).B_, light.B_).B_l1 < 0.1


def test_fractions_are_split_for_scoring_without_loss():
    X = sparse.csr_array([[0.5, 0.25, 4.5, 0.125], [0, 0.75, 0.5, 0]])
    seen, unseen = (half.toarray() for half in halves(X))
    assert_array_equal(seen, [[0, 0.25, 2, 0.125], [0, 0, 0.5, 0]])
    assert_array_equal(seen + unseen, X.toarray())


@pytest.mark.parametrize("method", EVERY)
def test_nothing_is_densified(method):
    X = sparse.random_array((10_000, 10_000), density=3e-4, rng=0, format="csr")
    model = plsa(2, method=method, max_iter=2).fit(X)  # compile
    tracemalloc.start()
    model.fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6  # a dense X takes 800 MB


@pytest.mark.parametrize(
    ("bad", "scale", "cause"),
    [
        ({"method": "mu"}, 1, "method"),
        ({"tempering": 1.5}, 1, "tempering"),
        ({"tempering": 0.8, "method": "least_squares"}, 1, "tempering"),
        ({"init": "svd"}, 1, "init"),
        ({"init": np.eye(2)}, 1, "init must have shape"),
        ({"max_iter": 0}, 1, "max_iter"),
        ({"tol": -1}, 1, "tol"),
        ({}, 1e-40, "mean weight"),
        ({}, np.array([1e40] + [1] * 11), "total weight"),
    ],
)
def test_bad_settings_are_named(bad, scale, cause):
    with pytest.raises(ValueError, match=cause):
        plsa(2, **bad).fit(problem(2)[0] * scale)
