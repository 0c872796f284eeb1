import tracemalloc
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.special import digamma, entr, gammaln, logsumexp

import nmftopics as nt
from nmftopics.core.runtime.threads import Workers
from nmftopics.recovery.estimators.variational import mean_field as mf

SIZES = st.sampled_from([1, 3, 16, 37])


def expected_logs(dirichlets):
    return digamma(dirichlets) - digamma(dirichlets.sum(axis=1, keepdims=True))


def divergence(dirichlets, prior):
    """Return Σ KL(Dirichlet(row) ‖ Dirichlet(prior))."""
    normalisers = log_beta(np.broadcast_to(prior, dirichlets.shape)) - log_beta(dirichlets)
    return normalisers + np.sum((dirichlets - prior) * expected_logs(dirichlets))


def log_beta(rows):
    return gammaln(rows).sum() - gammaln(rows.sum(axis=1)).sum()


def slow_e_step(X, W, alpha):
    """Return X φ (n × d × r), and the entropy of φ."""
    phi = np.empty((*X.shape, len(alpha)))
    for j, x in enumerate(X):
        u, m = np.ones(len(alpha)), 0
        for _ in range(mf.MAX_PASSES):
            phi[j] = W * u / (W @ u)[:, None]
            m, old = x @ phi[j], m
            u = np.exp(digamma(alpha + m))
            if np.abs(m - old).sum() <= mf.TOLERANCE * x.sum():
                break
    return X[:, :, None] * phi, np.sum(X[:, :, None] * entr(phi))


def bound(soft, alpha, beta):
    return mf.evidence(soft.M, alpha) + mf.evidence(soft.N.T, beta) + soft.entropy


def problem(r, seed, low=0.3):
    rng = np.random.default_rng(seed)
    X = rng.poisson(rng.gamma(0.5, 4, (8, 12)))
    return X, rng.gamma(0.5, 5, (12, r)), rng.uniform(low, 4 * low, r), np.array([low])


@pytest.fixture(scope="module")
def data():
    return nt.generate("lda", d=200, r=5, n=2000, m=80, alpha=0.2, seed=0)


def test_digamma():
    x = np.geomspace(1e-9, 1e16, 200)
    assert_allclose([mf._digamma(v) for v in x], digamma(x), rtol=1e-12, atol=3e-8)


@given(r=SIZES, seed=st.integers(0, 999))
def test_e_step_and_bound_match_the_textbook(r, seed):
    X, N, alpha, beta = problem(r, seed)
    soft = mf.e_step(sparse.csr_array(X), mf.term_weights(N, beta[0], Workers()), alpha, Workers())
    counts, entropy = slow_e_step(X, np.exp(expected_logs(N.T + beta).T), alpha)
    N, M = counts.sum(axis=0), counts.sum(axis=1)
    assert_allclose(soft.N, N, atol=2e-3)
    assert_allclose(soft.M, M, atol=2e-3)
    slow = entropy + np.sum(M * expected_logs(M + alpha)) + np.sum(N.T * expected_logs(N.T + beta))
    slow -= divergence(M + alpha, alpha) + divergence(N.T + beta, beta)
    assert bound(soft, alpha, beta) == pytest.approx(slow, rel=1e-5)


@settings(max_examples=25)
@given(r=SIZES, seed=st.integers(0, 999), low=st.sampled_from([1e-6, 0.02, 1]))
def test_no_step_lowers_the_bound(r, seed, low):
    X, N, alpha, beta = problem(r, seed, low)
    M, bounds = None, []
    for _ in range(12):
        W = mf.term_weights(N, beta[0], Workers())
        N, M, _ = soft = mf.e_step(sparse.csr_array(X), W, alpha, Workers(), M)
        bounds.append(bound(soft, alpha, beta))
        alpha, beta = mf.raise_evidence(M, alpha, 3)[0], mf.raise_evidence(N.T, beta, 1)[0]
        bounds.append(bound(soft, alpha, beta))
    assert np.diff(bounds).min() > -3e-6 * X.sum()


@pytest.mark.parametrize("r", [1, 2])
def test_the_bound_is_below_the_enumerated_evidence_and_tight_for_one_topic(r):
    X, logs = np.array([[2, 1, 0], [0, 1, 2]]), []
    for z in product(np.eye(r), repeat=6):
        N, M = np.array(z).T @ np.eye(3)[[0, 0, 1, 1, 2, 2]], np.reshape(z, (2, 3, r)).sum(axis=1)
        logs.append(sum(log_beta(c + 0.5) - log_beta(0 * c + 0.5) for c in (N, M)))
    gap = logsumexp(logs) - nt.VariationalLDA(r, alpha=0.5, beta=0.5, random_state=0).fit(X).bound_
    assert gap.min() > -1e-5
    assert r > 1 or gap[-1] < 1e-5


@settings(max_examples=40)
@given(r=st.integers(1, 6), seed=st.integers(0, 999), rate=st.sampled_from([0.1, 0.5, 3]))
def test_any_small_corpus_is_fitted(r, seed, rate):
    rng = np.random.default_rng(seed)
    X = rng.poisson(rate, rng.integers(1, 6, 2))
    X[0, 0] += 1
    batch = nt.VariationalLDA(r, tol=0, max_iter=30, random_state=0, n_jobs=1).fit(X)
    assert np.all(np.diff(batch.bound_) >= 0)
    for model in (batch, nt.VariationalLDA(r, batch_size=1, random_state=0).partial_fit(X)):
        assert_allclose(model.B_.sum(axis=0), 1)
        assert_allclose(model.C_.sum(axis=0), 1)


def test_priors_are_learned():
    rng, alpha = np.random.default_rng(0), np.array([0.2, 0.4, 0.6, 0.8])
    B, C = rng.dirichlet(np.full(400, 0.05), 4).T, rng.dirichlet(alpha, 1000).T
    model = nt.VariationalLDA(4, tol=1e-5, random_state=0).fit(nt.sample(B, C, 150, seed=0).corpus)
    assert model.converged_
    assert_allclose(np.sort(model.alpha_), alpha, rtol=0.2)
    assert model.beta_ == pytest.approx(0.05, rel=0.4)


@pytest.mark.parametrize("seed", range(3))
def test_the_start_loses_no_topic(seed):
    data = nt.generate("lda", d=600, r=20, n=1500, m=60, alpha=0.05, seed=seed)
    model = nt.VariationalLDA(20, random_state=seed).fit(data.corpus)
    assert nt.recovery_error(data.B, model.B_).B_l1_worst < 0.4


def test_an_online_step_matches_the_textbook():
    X, _, alpha, _ = problem(3, 0)
    model = nt.VariationalLDA(3, alpha=alpha, beta=0.3, total_samples=40, random_state=0)
    N = model.partial_fit(X[:4]).topic_counts_
    counts, _ = slow_e_step(X[4:], np.exp(expected_logs(N.T + 0.3).T), alpha)
    weight = (2 + model.learning_offset) ** -model.learning_decay
    expected = (1 - weight) * N + weight * 10 * counts.sum(axis=0)
    assert_allclose(model.partial_fit(X[4:]).topic_counts_, expected, atol=1e-3)


def test_a_stream_nears_the_batch_fit_whatever_the_threads_and_across_a_save(data, tmp_path):
    whole, saved = (nt.VariationalLDA(5, random_state=0, n_jobs=jobs) for jobs in (1, 3))
    for first in range(0, 2000, 200):
        whole.partial_fit(data.corpus[first : first + 200])
        saved.partial_fit(data.corpus[first : first + 200]).save(tmp_path / "model")
        saved = nt.load_model(tmp_path / "model")
    assert_array_equal(saved.B_, whole.B_)
    assert (whole.n_iter_, whole.n_documents_, whole.C_.shape) == (10, 2000, (5, 200))
    batch = nt.VariationalLDA(5, random_state=0).fit(data.corpus)
    assert nt.recovery_error(batch.B_, whole.B_).B_l1 < 0.08


def test_later_batches_are_matched_by_word():
    corpus = nt.Corpus([[3, 1, 0], [0, 1, 3]], ["ant", "bee", "cat"])
    one, other = (nt.VariationalLDA(2, random_state=0).fit(corpus) for _ in range(2))
    assert_array_equal(one.partial_fit(["cat yak ant"]).B_, other.partial_fit([[1, 0, 1]]).B_)
    with pytest.raises(ValueError, match="n_components=3"):
        one.set_params(n_components=3).partial_fit(corpus)


def test_nothing_is_densified(data):
    nt.VariationalLDA(2, max_iter=2).fit(data.corpus)  # compile
    rng, n = np.random.default_rng(0), 10_000
    X = sparse.coo_array((np.ones(5 * n), (np.arange(5 * n) // 5, rng.integers(n, size=5 * n))))
    tracemalloc.start()
    nt.VariationalLDA(2, max_iter=2, batch_size=5000, random_state=0).fit(X).partial_fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < n * n / 2


@pytest.mark.parametrize(
    ("method", "name", "value"),
    [
        ("fit", "alpha", [1, 2, 3]),
        ("fit", "beta", 0),
        ("fit", "init", "nmf"),
        ("fit", "init", np.eye(3)),
        ("fit", "max_iter", 0),
        ("fit", "tol", -1),
        ("partial_fit", "batch_size", 0),
        ("partial_fit", "learning_decay", 0.2),
        ("partial_fit", "learning_offset", -1),
        ("partial_fit", "total_samples", 0),
    ],
)
def test_bad_settings_are_named(method, name, value):
    with pytest.raises(ValueError, match=name):
        getattr(nt.VariationalLDA(2, **{name: value}), method)([[3, 1, 0], [0, 1, 3]])
