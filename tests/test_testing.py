import numpy as np
import pytest

import nmftopics as nt
from nmftopics.testing import assert_recovers

SMALL = {"d": 60, "r": 3, "n": 400}


def test_a_good_method_passes():
    errors = assert_recovers(nt.AnchorWords(), "anchored", seeds=2, **SMALL)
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
