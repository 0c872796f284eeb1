import numpy as np
import pytest
from scipy.stats import dirichlet_multinomial, multinomial

import nmftopics as nt
from nmftopics.core.runtime.threads import Workers
from nmftopics.recovery.gibbs.start import start_chain
from nmftopics.recovery.search.mixture_prior import Documents, mixture_gain
from nmftopics.recovery.search.moves import document_gram, drop, split, topic_counts
from nmftopics.recovery.search.residuals import SUSPECT, _power, residuals
from nmftopics.recovery.spectral.start import cluster_counts

DATA = nt.generate("lda", d=300, r=5, n=1500, m=50, keep_topics=True, seed=0)


def chain_at(z):
    priors = np.full(z.max() + 1, 0.1), np.full(300, 0.05)
    return start_chain(z, DATA.corpus, *priors, 0, Workers())


def test_only_a_merged_topic_is_suspect_and_its_split_gives_both():
    z = DATA.assignments % 4
    chain = chain_at(z)
    tests = residuals(DATA.corpus, z, chain.T, 0, Workers())
    assert [test.excess > SUSPECT for test in tests] == [True, False, False, False]
    N = split(topic_counts(chain), tests, np.array([0]))
    np.testing.assert_allclose(N.sum(axis=1), DATA.corpus.frequencies)
    assert nt.recovery_error(DATA.B, N / N.sum(axis=0)).B_l1_worst < 0.4


def test_power_iteration_matches_a_dense_solver():
    X = nt.generate("lda", d=30, r=2, n=300, m=20, beta=1, seed=0).corpus.counts.tocoo()
    documents, terms = (np.repeat(side, X.data).astype(np.uint32) for side in (X.row, X.col))
    pairs = (X.T @ X).toarray() - np.diag(X.sum(axis=0))
    degree = pairs.sum(axis=1)
    scale = (degree + 5 * 19) ** -0.5
    expected = np.linalg.eigvalsh(
        (pairs - np.outer(degree, degree) / degree.sum()) * np.outer(scale, scale)
    )
    value, _ = _power(documents, terms, np.full(300, 20), np.ones(300), np.arange(30.0))
    assert value == pytest.approx(expected[-1], rel=0.01)


@pytest.mark.parametrize("by", ["document", "term"])
def test_a_topic_cut_in_two_is_put_back(by):
    X, z = DATA.corpus.counts.tocoo(), DATA.assignments.copy()
    z[(z == 2) & (np.repeat(X.row if by == "document" else X.col, X.data) % 2 == 0)] = 5
    chain = chain_at(z)
    N, kept = drop(chain, 1, document_gram(chain))
    assert {0, 1, 3, 4} < set(kept)
    assert nt.recovery_error(DATA.B, N / N.sum(axis=0)).B_l1_worst < 0.15


def test_evidence_is_the_dirichlet_multinomial():
    M, alphas = np.array([[3, 0, 1], [0, 0, 2]]), np.array([[0.1, 1, 2], [4, 0.5, 0.2]])
    for x, row in zip(M, Documents(M, M.sum(axis=1)).evidence(alphas), strict=True):
        orderings = multinomial.logpmf(x, x.sum(), np.full(3, 1 / 3)) + x.sum() * np.log(3)
        np.testing.assert_allclose(
            row, dirichlet_multinomial.logpmf(x, alphas, x.sum()) - orderings
        )


def test_a_mixture_gains_only_on_correlated_documents():
    def gain(family):
        rng = np.random.default_rng(0)
        M = rng.multinomial(50, nt.generate(family, r=8, n=3000, seed=0).C.T)
        return mixture_gain(M, M.sum(axis=1), np.full(8, 0.3), rng)

    assert gain("lda") < 2
    assert gain("correlated") > 10


def test_clusters_find_the_corners_that_a_start_lacks():
    data = nt.generate("lda", d=100, r=5, n=2000, m=100, alpha=0.1, beta=2, seed=0)
    N = cluster_counts(data.corpus, data.B[:, [0, 0, 1, 2, 3]], 0, Workers())
    np.testing.assert_array_equal(N.sum(axis=1), data.corpus.frequencies)
    assert nt.recovery_error(data.B, N / N.sum(axis=0)).B_l1_worst < 0.2
