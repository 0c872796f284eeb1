import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.special import digamma, gammaln

from nmftopics.core.runtime.threads import Workers
from nmftopics.recovery.priors import Tally


@given(
    arrays(np.int32, (6, 4), elements=st.integers(0, 9) | st.integers(1020, 1028)).filter(np.any),
    arrays(np.float64, 4, elements=st.floats(1e-3, 50)),
)
def test_evidence_and_minka_step_match_the_formulas(counts, prior):
    def G(v):
        return gammaln(v).sum(axis=-1) - gammaln(v.sum(axis=-1))

    sizes = counts.sum(axis=1)
    above = prior * (digamma(counts + prior) - digamma(prior)).sum(axis=0) + 0.1
    below = (digamma(sizes + prior.sum()) - digamma(prior.sum())).sum()
    by_rows = Tally.of_rows(counts, sizes, Workers())
    for tally in (by_rows, Tally.of_columns(counts.T.copy(), sizes, Workers())):
        assert tally.evidence(prior) == pytest.approx((G(counts + prior) - G(prior)).sum())
        np.testing.assert_allclose(tally.learn(prior, 1), above / below, rtol=1e-6)


def test_learning_finds_the_true_prior():
    rng, prior = np.random.default_rng(0), np.array([0.05, 0.3, 2])
    counts = rng.multinomial(40, rng.dirichlet(prior, 20_000))
    learned = Tally.of_rows(counts, counts.sum(axis=1), Workers()).learn(np.ones(3), 300)
    np.testing.assert_allclose(learned, prior, rtol=0.06)
