from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import gammaln

import nmftopics as nt

B = np.array([[0.8, 0.15, 0.05], [0.1, 0.3, 0.6]]).T


def enumerated(B, x, alpha):
    """Return the topic counts and the posterior probability of every assignment."""
    terms, r = np.repeat(np.arange(len(x)), x), len(alpha)
    z = np.array(list(product(range(r), repeat=len(terms))))
    counts = np.eye(r)[z].sum(axis=1)
    p = B[terms, z].prod(axis=1) * np.exp(gammaln(counts + alpha).sum(axis=1))
    return counts, p / p.sum()


@pytest.mark.parametrize(("r", "x"), [(1, [2, 1, 0]), (3, [3, 1, 2]), (37, [2, 0, 1])])
def test_means_match_enumeration(r, x):
    rng = np.random.default_rng(r)
    B, alpha = rng.dirichlet(np.ones(3), r).T, rng.uniform(0.5, 3, r) / r
    counts, p = enumerated(B, x, alpha)
    exact = (p @ counts + alpha) / (sum(x) + alpha.sum())
    assert np.abs(nt.gibbs_fold_in(B, [x], alpha, sweeps=400_000)[0] - exact).sum() < 0.008


def test_states_match_enumeration():
    x, alpha = [2, 0, 3], np.array([0.3, 0.9])
    counts, p = enumerated(B, x, alpha)
    # Copies of the terms make documents alike but for their seeds.
    copies = 3000
    first = np.arange(copies)[:, None] // [1, 60] % 60
    X = np.zeros((copies, 180), int)
    X[np.arange(copies), first[:, 0]], X[np.arange(copies), 120 + first[:, 1]] = 2, 3
    mixtures = nt.gibbs_fold_in(np.repeat(B, 60, axis=0) / 60, X, alpha, sweeps=1)
    drawn = np.rint(mixtures[:, 0] * 6.2 - 0.3).astype(int)
    exact = np.bincount(counts[:, 0].astype(int), p)
    assert np.abs(np.bincount(drawn, minlength=6) / copies - exact).sum() / 2 < 0.03


def test_only_content_and_seed_matter():
    X = np.random.default_rng(0).poisson(20, (400, 3))
    mixtures = nt.gibbs_fold_in(B, X, 0.5, n_jobs=1)
    assert_array_equal(nt.gibbs_fold_in(B, X[::-1], 0.5, n_jobs=3), mixtures[::-1])
    assert_array_equal(nt.gibbs_fold_in(B, X[[7]], 0.5), mixtures[[7]])
    assert not np.array_equal(nt.gibbs_fold_in(B, X, 0.5, random_state=1), mixtures)


def test_disjoint_topics_unused_terms_and_empty_documents():
    B, X = [[0.5, 0], [0.5, 0], [0, 1], [0, 0]], [[2, 1, 4, 9], [0, 0, 0, 0]]
    assert_allclose(nt.gibbs_fold_in(B, X, [1, 2]), [[0.4, 0.6], [1 / 3, 2 / 3]])


def test_a_model_supplies_its_words_and_prior():
    corpus = nt.Corpus(np.kron(np.eye(2, dtype=int), [[3, 1], [1, 3]]), ["aa", "bb", "cc", "dd"])
    model = nt.AnchorWords(2, random_state=0).fit(corpus)
    expected = nt.gibbs_fold_in(model.B_, [[1, 0, 2, 0]], model.alpha_)
    assert_array_equal(nt.gibbs_fold_in(model, ["cc yak aa cc"]), expected)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"alpha": None}, "alpha must be given"),
        ({"alpha": 0}, "alpha"),
        ({"sweeps": 0}, "sweeps"),
        ({"model": B.T}, "transposed"),
        ({"X": [[1, 2]]}, "3"),
        ({"X": [[0.5, 2, 0]]}, "whole counts"),
        ({"X": [[2**24, 1, 0]]}, "past the limit"),
    ],
)
def test_bad_input_is_named(change, cause):
    with pytest.raises(ValueError, match=cause):
        nt.gibbs_fold_in(**{"model": B, "X": [[1, 2, 0]], "alpha": 1} | change)
