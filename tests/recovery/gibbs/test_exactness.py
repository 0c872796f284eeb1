"""The production kernels sample the collapsed posterior, by two tests that planted bugs fail."""

import inspect
import random
from itertools import product

import numpy as np
import pytest
from numba import njit
from scipy.special import gammaln, logsumexp, softmax

import nmftopics as nt
from nmftopics.core.runtime.threads import Workers
from nmftopics.recovery.gibbs import dense
from nmftopics.recovery.gibbs.chain import Chain

pytestmark = pytest.mark.long

X = np.array([[2, 1, 0], [0, 1, 2]])
ALPHA, BETA = np.array([0.3, 0.9]), np.array([0.2, 0.5, 1.1])


def tokens_of(X):
    j, i = np.nonzero(X)
    return np.repeat(j, X[j, i]), np.repeat(i, X[j, i])


def counts_of(X, z, r):
    N, M = np.zeros((X.shape[1], r)), np.zeros((len(X), r))
    documents, terms = tokens_of(X)
    np.add.at(N, (terms, z), 1)
    np.add.at(M, (documents, z), 1)
    return N, M


def log_joint(z):
    def G(v):
        return gammaln(v).sum(axis=-1) - gammaln(v.sum(axis=-1))

    N, M = counts_of(X, z, 2)
    return (G(N.T + BETA) - G(BETA)).sum() + (G(M + ALPHA) - G(ALPHA)).sum()


STATES = np.array(list(product(range(2), repeat=6)))
LOG_JOINT = np.array([log_joint(z) for z in STATES])
POSTERIOR = softmax(LOG_JOINT)


def production(listed=(), sweep=Chain.sweep, **more):
    """Return a sampler: a function that yields the topics after each sweep."""

    def sampler(X, z, alpha, beta, seed):
        sparse = np.isin(np.arange(len(beta)) % 3, listed)
        # Left to itself, a corpus this small would get batches of one token.
        settings = {"chunk": min(len(z), 48), "listed": sparse, "blocks": 1, **more}
        chain = Chain(nt.Corpus(X), z.astype(np.uint16), alpha, beta, seed, Workers(), **settings)
        while True:
            sweep(chain)
            yield chain.layout.assignments(chain.workers)

    return sampler


def textbook(bug=None):
    def sampler(X, z, alpha, beta, seed):
        rng, z = random.Random(seed), z.copy()
        N, M = counts_of(X, z, len(alpha))
        T, tokens = N.sum(axis=0), list(enumerate(zip(*tokens_of(X), strict=True)))
        alpha = alpha.mean() if bug == "alpha replaced by its mean" else alpha
        before = bug != "token not removed"

        def add(j, i, k, amount):
            N[i, k] += amount
            M[j, k] += amount
            T[k] += amount

        while True:
            for t, (j, i) in tokens:
                add(j, i, z[t], -before)
                below = T + (beta[i] if bug == "beta_i in place of its sum" else beta.sum())
                q = (M[j] + alpha) * (N[i] + beta[i]) / (1 if bug == "no denominator" else below)
                add(j, i, z[t], before - 1)
                q = q.cumsum()
                z[t] = q.searchsorted(rng.random() * q[-1])
                add(j, i, z[t], 1)
            yield z

    return sampler


def uncollapsed_twice(chain):
    """It mixes about half as fast."""
    chain.sweep_uncollapsed()
    chain.sweep_uncollapsed()


RIGHT = {
    "dense": production(),
    "sparse": production(listed=(0, 1, 2)),
    "both": production(listed=(1,)),
    "random order": production(listed=(1,), sweep=lambda chain: chain.sweep(shuffle=True)),
    "uncollapsed": production(listed=(1,), sweep=uncollapsed_twice, blocks=2),
    "textbook": textbook(),
}
BUGS = [
    "token not removed",
    "beta_i in place of its sum",
    "alpha replaced by its mean",
    "no denominator",
]


def distance_to_posterior(sampler, sweeps=30_000):
    """Return the total variation. Sampling error alone gives about 0.02."""
    chain = sampler(X, np.zeros(6, int), ALPHA, BETA, 0)
    visits = np.bincount([next(chain) @ 2 ** np.arange(5, -1, -1) for _ in range(sweeps)], None, 64)
    return np.abs(visits / sweeps - POSTERIOR).sum() / 2


def geweke(sampler, steps):
    """Return the largest z-score between the generator and a chain that also redraws the terms.

    The sizes fill whole batches, several vectors of topics, and lists longer than one vector.
    """
    rng, (n, m, d, r) = np.random.default_rng(0), (20, 6, 18, 40)
    alpha, beta = np.linspace(0.02, 0.3, r), np.append(1.5, np.full(d - 1, 0.1))
    documents = np.repeat(np.arange(n), m)

    def draw(distributions):
        return (distributions.cumsum(axis=1)[:, :-1] < rng.random((n * m, 1))).sum(axis=1)

    def terms_for(z):
        terms = draw(rng.dirichlet(beta, r)[z])
        X = np.bincount(documents * d + terms, minlength=n * d).reshape(n, d)
        return X, z[np.lexsort((terms, documents))]

    def generated():
        return terms_for(draw(rng.dirichlet(alpha, n)[documents]))

    def statistics(X, z):
        N, M = counts_of(X, z, r)
        return z.mean(), (z % 16).mean(), (N > 0).sum(), (M > 0).sum(), N.any(axis=0).sum()

    forward = np.array([statistics(*generated()) for _ in range(steps)])
    (X, z), chain = generated(), []
    for step in range(steps):
        z = next(sampler(X, z, alpha, beta, step))
        chain.append(statistics(X, z))
        X, z = terms_for(z)
    means = np.reshape(chain, (30, -1, 5)).mean(axis=1)  # batch means allow for autocorrelation
    error = np.sqrt(means.var(axis=0, ddof=1) / 30 + forward.var(axis=0) / steps)
    return np.abs((means.mean(axis=0) - forward.mean(axis=0)) / error).max()


def test_the_enumeration_has_the_known_values():
    assert logsumexp(LOG_JOINT) == pytest.approx(-8.464623, abs=1e-6)
    first_topic = [0.335344, 0.335344, 0.283247, 0.299446, 0.368357, 0.368357]
    np.testing.assert_allclose(POSTERIOR @ (1 - STATES), first_topic, atol=1e-6)


@pytest.mark.parametrize("name", RIGHT)
def test_right_samplers_pass(name):
    assert distance_to_posterior(RIGHT[name]) < 0.035
    assert geweke(RIGHT[name], 2400) < 4


@pytest.mark.parametrize("bug", BUGS)
def test_planted_bugs_fail(bug):
    assert distance_to_posterior(textbook(bug)) > 0.035
    assert geweke(textbook(bug), 1200) > 4


def test_batches_fail_without_their_acceptance_step(monkeypatch):
    source = inspect.getsource(dense.sweep.py_func).removeprefix("@kernel\n")
    scope = dict(vars(dense))
    exec(source.replace("dice[t - start] * w[new]", "0 * w[new]"), scope)
    monkeypatch.setattr(dense, "sweep", njit(scope["sweep"], error_model="numpy"))
    assert distance_to_posterior(production()) > 0.035


def test_posterior_mean_and_spread_match_the_enumeration():
    settings = {"tol": None, "burn_in": 10, "thin": 1, "max_iter": 20_000, "spread": True}
    model = nt.GibbsLDA(2, alpha=ALPHA, beta=BETA, random_state=0, **settings).fit(X)
    assert model.n_blocks_ == 1
    N, M = (np.array(side) for side in zip(*(counts_of(X, z, 2) for z in STATES), strict=True))
    for a, mean, deviation in [
        (N + BETA[:, None], model.B_, model.B_std_),
        (M.transpose(0, 2, 1) + ALPHA[:, None], model.C_, model.C_std_),
    ]:
        total = a.sum(axis=1, keepdims=True)
        first = np.tensordot(POSTERIOR, a / total, 1)
        second = np.tensordot(POSTERIOR, a * (a + 1) / (total * (total + 1)), 1)
        np.testing.assert_allclose(mean, first, atol=0.015)
        np.testing.assert_allclose(deviation, np.sqrt(second - first**2), atol=0.01)
