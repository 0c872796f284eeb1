import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import dirichlet_multinomial, multinomial

import nmftopics as nt
from nmftopics.core.runtime.threads import Workers
from nmftopics.recovery.gibbs.start import start_chain
from nmftopics.recovery.search.twins import evidence, find_twins, pseudo_counts, trial_weights

SIZE = {"d": 400, "r": 6, "n": 2000, "m": 80, "keep_topics": True}


def chain_at_truth(data):
    chain = start_chain(
        data.assignments, data.corpus, np.full(6, 0.1), np.full(400, 0.1), 0, Workers()
    )
    chain.learn(20, 50)
    return chain


def test_evidence_is_the_dirichlet_multinomial():
    own, lent, beta, w = np.array([3, 0, 1]), np.array([2, 5, 0]), np.array([0.1, 1, 2]), [0, 0.3]
    orderings = multinomial.logpmf(own, 4, np.full(3, 1 / 3)) + 4 * np.log(3)
    expected = [dirichlet_multinomial.logpmf(own, beta + x * lent, 4) - orderings for x in w]
    np.testing.assert_allclose(evidence(own, lent, beta, np.array(w)), expected)


@given(st.floats(1e-6, 1e6), st.integers(0, 10**9))
def test_weights_run_from_none_to_all(beta, tokens):
    w = trial_weights(np.array([beta]), tokens)
    assert w[0] == 0 < w[1]
    assert w[-1] == 1
    assert np.all(np.diff(w) >= 0)


def test_only_near_duplicates_are_twins():
    data = nt.generate("hard_duplicates", duplicates=1, seed=0, **SIZE)
    assert find_twins(chain_at_truth(data)) == [(0, 5), (5, 0)]
    assert find_twins(chain_at_truth(nt.generate("benchmark_lda", seed=0, **SIZE))) == []


def test_pseudo_counts_are_taken_back():
    data = nt.generate("hard_duplicates", duplicates=1, seed=0, **SIZE)
    chain, tokens = chain_at_truth(data), data.corpus.lengths.sum()
    with pseudo_counts(chain, [(0, 5), (5, 0)], np.random.default_rng(0)):
        chain.sweep()
        assert chain.T.sum() > tokens
    z = chain.layout.assignments(chain.workers)
    recount = start_chain(z, data.corpus, chain.alphas[0], chain.beta, 0, Workers())
    np.testing.assert_array_equal(chain.N[chain.layout.rows], recount.N[recount.layout.rows])
    np.testing.assert_array_equal(chain.T, recount.T)
