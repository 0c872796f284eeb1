import itertools
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import logsumexp

import nmftopics as nt
from nmftopics import theory


def test_modules_load_on_first_use():
    script = """
import sys, nmftopics
assert "numpy" not in sys.modules
nmftopics.theory.B_rate, nmftopics.datasets.load, nmftopics.plots.colour
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_bound_is_where_the_union_bound_reaches_delta():
    tokens = theory.tokens_needed(50, gamma=0.2, delta=0.01)
    assert 2.0**50 * np.exp(-0.2 * tokens / 2) == pytest.approx(0.01)
    n = theory.documents_needed(50, [2, 7], 0.2, 0.01)
    assert np.all((n * [2, 7] >= tokens) & ((n - 1) * [2, 7] < tokens))


@pytest.mark.parametrize("m", [2, 20])
def test_the_lemma_holds_at_the_blocks_bound_and_not_far_below(m):
    def share(n):
        data = nt.generate("idealized", d=40 * 50, r=40, n=40 * n, m=m, seed=0)
        return np.mean(nt.largest_component_mass(data.B, data.corpus) >= 0.9)

    n = int(theory.documents_needed(50, m))
    assert share(n) >= 0.95
    assert share(n // 12) < 0.5


def test_a_new_document_misses_as_often_as_stated():
    data = nt.sample([[0.7], [0.3]], np.ones((1, 20000)), m=3, seed=0)
    missed = np.mean(data.corpus.counts.toarray()[:, 0] == 0)
    assert missed == pytest.approx(theory.miss_probability(0.3, 3), abs=0.004)


@pytest.mark.parametrize("n", [430, 530, 730])
def test_the_connectivity_law_matches_random_graphs(n):
    data = nt.generate("idealized", d=200 * 100, r=100, n=100 * n, m=2, zipf_power=0, seed=0)
    connected = np.sum(nt.largest_component_mass(data.B, data.corpus) > 1 - 1e-9)
    assert stats.binomtest(connected, 100, theory.connected_probability(200, n)).pvalue > 0.005


def test_at_the_threshold_the_chance_is_one_over_e():
    s = np.array([10, 1000])
    chance = theory.connected_probability(s, theory.connectivity_threshold(s))
    np.testing.assert_allclose(chance, 1 / np.e)


@pytest.mark.parametrize(("size", "n", "m"), [(50, 40, 50), (200, 400, 200)])
def test_rates_are_those_of_a_multinomial(size, n, m):
    # A uniform multinomial's mean L1 error tends to √(2/π) · √(categories / draws).
    rng = np.random.default_rng(0)
    for draws, rate in [(n * m, theory.B_rate(size, n, m)), (20 * m, theory.C_rate(size, 20 * m))]:
        shares = rng.multinomial(draws, np.full(size, 1 / size), 200) / draws
        error = np.abs(shares - 1 / size).sum(axis=1).mean()
        assert error / rate == pytest.approx(np.sqrt(2 / np.pi), rel=0.05)


def test_too_many_topics_slow_the_contraction():
    assert theory.contraction_rate(np.e, np.e) == pytest.approx(np.sqrt(3 / np.e))
    assert theory.contraction_rate(900, 50, 5) ** 4 == pytest.approx(
        theory.contraction_rate(900, 50)
    )


@given(st.lists(st.tuples(st.floats(0.05, 20), st.integers(0, 30)), min_size=2, max_size=6))
def test_identities_agree_with_scipy_and_with_bayes_rule(pairs):
    alpha, counts = map(np.array, zip(*pairs, strict=True))
    x = np.random.default_rng(0).dirichlet(np.ones(len(alpha)))
    prior = theory.dirichlet_log_density(x, alpha)
    assert prior == pytest.approx(stats.dirichlet.logpdf(x, alpha), abs=1e-9)
    evidence = theory.log_marginal_likelihood(counts, alpha)
    posterior = theory.dirichlet_log_density(x, theory.dirichlet_posterior(counts, alpha))
    assert posterior == pytest.approx(prior + counts @ np.log(x) - evidence, abs=1e-9)
    one_more = theory.log_marginal_likelihood(counts + np.eye(len(alpha)), alpha)
    np.testing.assert_allclose(
        np.exp(one_more - evidence), theory.posterior_predictive(counts, alpha)
    )
    if counts.any():
        assert theory.log_marginal_likelihood(counts, alpha, ordered=False) == pytest.approx(
            stats.dirichlet_multinomial.logpmf(counts, alpha, counts.sum()), abs=1e-9
        )


def test_the_evidence_of_a_tiny_corpus_by_enumeration():
    terms, documents = np.eye(3)[[0, 0, 1, 1, 2, 2]], np.eye(2)[[0, 0, 0, 1, 1, 1]]
    z = np.eye(2)[list(itertools.product([0, 1], repeat=6))]
    joint = theory.log_marginal_likelihood(z.mT @ terms, [0.2, 0.5, 1.1]).sum(axis=1)
    joint += theory.log_marginal_likelihood(documents.T @ z, [0.3, 0.9]).sum(axis=1)
    assert logsumexp(joint) == pytest.approx(-8.464623, abs=1e-6)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (theory.tokens_needed, (100, 0.4), "gamma must be above 0 and below 0.3333"),
        (theory.tokens_needed, (100, 0.1, 0), "delta must be above 0"),
        (theory.documents_needed, (100, [5, 1]), "m must be a number of at least 2"),
        (theory.B_rate, (100, 0, 5), "n must be"),
        (theory.C_rate, (2, np.nan), "m contains NaN"),
        (theory.dirichlet_log_density, ([0.5, 0.6], 1), "x must sum to 1"),
        (theory.dirichlet_posterior, ([1, 2], [1, 0]), "alpha must be above 0"),
        (theory.dirichlet_posterior, ([1, 2], [1, 1, 1]), "alpha must be one number or 2"),
        (theory.log_marginal_likelihood, (3, 1), "counts must hold one number for each"),
    ],
)
def test_arguments_outside_a_formulas_domain_are_refused(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
