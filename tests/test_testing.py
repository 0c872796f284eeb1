import numpy as np
import pytest

import nmftopics as nt
from nmftopics.testing import assert_recovers

SMALL = {"d": 60, "r": 3, "n": 400}


def test_a_good_method_passes():
    errors = assert_recovers(nt.AnchorWords(3), "anchored", seeds=2, **SMALL)
    assert len({error.B_l1 for error in errors}) == 2


def test_each_limit_can_fail():
    with pytest.raises(AssertionError, match="seed 0: C_l1 is"):
        assert_recovers("anchor_words", "anchored", C_l1=0.001, **SMALL)
    with pytest.raises(AssertionError, match="B_l1_symmetric is"):
        assert_recovers(lambda corpus, r, seed: np.eye(60)[:, :r], "anchored", **SMALL)


def test_extra_topics_do_not_pass():
    def padded(corpus, r, seed):
        return np.tile(nt.AnchorWords(r).fit(corpus).B_, 2)

    with pytest.raises(AssertionError, match="padded on anchored"):
        assert_recovers(padded, "anchored", **SMALL)


def test_an_instance_keeps_its_number_of_topics():
    with pytest.raises(AssertionError, match="B_l1_symmetric is"):
        assert_recovers(nt.GibbsLDA(10), "anchored", **SMALL)


def merged(B, rng):
    return np.c_[B[:, 1:], (B[:, 0] + B[:, 1]) / 2]


LOSSES = {
    "dropped": lambda B, rng: B[:, 1:],
    "duplicated": lambda B, rng: np.c_[B[:, 1:], B[:, 1]],
    "blended": merged,
    "merged twice": lambda B, rng: merged(B, rng)[:, [-1, *range(1, 20)]],
    "uniform": lambda B, rng: np.c_[B[:, 1:], np.full(len(B), 1 / len(B))],
    "mean": lambda B, rng: np.c_[B[:, 1:], B.mean(axis=1)],
    "random": lambda B, rng: np.c_[B[:, 1:], rng.dirichlet(np.ones(len(B)))],
    "top word": lambda B, rng: np.c_[B[:, 1:], B[:, 0] == B[:, 0].max()],
    "spurious": lambda B, rng: np.c_[B, B[:, 0]],
}


@pytest.mark.parametrize("beta", [0.05, 1, 100], ids=["sparse", "dense", "nearly uniform"])
@pytest.mark.parametrize("loss", LOSSES)
def test_one_lost_topic_of_twenty_fails(loss, beta):
    rng, size = np.random.default_rng(0), {"d": 300, "r": 20, "n": 20, "seeds": 1, "beta": beta}
    true = nt.generate("lda", d=300, r=20, n=20, beta=beta, seed=0).B
    noisy = true * rng.uniform(0.9, 1.1, true.shape)
    B = noisy / noisy.sum(axis=0)
    assert_recovers(lambda *_: B, "lda", **size)
    spoilt = LOSSES[loss](B, rng)
    with pytest.raises(AssertionError, match=r"lost true topics \[[01]|spurious topics"):
        assert_recovers(lambda *_: spoilt, "lda", **size)
    assert_recovers(lambda *_: spoilt, "lda", max_lost=2, **size)


def test_the_truth_passes_even_if_its_topics_are_dependent_or_equal():
    bars = nt.generate("griffiths_bars", seed=0).B
    for B in (bars, np.c_[bars, bars[:, 0]]):
        (error,) = assert_recovers(lambda *_, B=B: B, "lda", topics=B, n=20, seeds=1)
        assert error.B_l1 == 0
