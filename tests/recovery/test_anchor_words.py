import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nmftopics as nt

SIX = np.kron(np.eye(3, dtype=int), [[3, 1], [1, 3]])


@pytest.mark.parametrize("recover", ["l2", "kl"])
@given(r=st.integers(1, 8), d=st.sampled_from([8, 30, 150]), seed=st.integers(0, 999))
def test_exact_cooccurrence_gives_B_and_R(recover, r, d, seed):
    data = nt.generate("anchored", d=d, r=r, n=200, m=1, beta=0.5, alpha=0.3, seed=seed)
    R = data.C @ data.C.T / 200
    model = nt.AnchorWords(r, recover=recover, random_state=0)
    model.fit_cooccurrence(data.B @ R @ data.B.T)
    error = nt.recovery_error(data.B, model.B_)
    assert error.B_l1_worst < 1e-6
    matched = np.ix_(error.matching, error.matching)
    np.testing.assert_allclose(model.topic_topic_[matched], R, atol=1e-6)


@pytest.mark.parametrize("recover", ["l2", "kl"])
def test_rare_terms_do_not_become_anchors(recover):
    data = nt.generate("anchored", d=1500, r=5, n=4000, m=50, stray=0.003, seed=0)
    model = nt.AnchorWords(5, recover=recover, random_state=0).fit(data.corpus)
    assert np.sum(data.corpus.frequencies == 1) > 100
    shares = data.B[model.anchors_] / data.B[model.anchors_].sum(axis=1, keepdims=True)
    assert shares.max(axis=1).min() > 0.95
    error = nt.recovery_error(data.B, model.B_, data.C, model.C_)
    assert error.B_l1_worst < 0.15
    assert error.C_l1 < 0.2


def test_one_anchor_from_each_pair_and_no_fourth():
    assert sorted(nt.AnchorWords(3).fit(SIX).anchors_ // 2) == [0, 1, 2]
    with pytest.raises(ValueError, match=r"n_components=4 .* at most 3"):
        nt.AnchorWords(4).fit(SIX)


def test_documents_of_one_token_are_refused():
    with pytest.raises(ValueError, match="two or more tokens"):
        nt.AnchorWords(2).fit(np.eye(3))


def test_an_asymmetric_Q_is_refused():
    with pytest.raises(ValueError, match="symmetric"):
        nt.AnchorWords(1).fit_cooccurrence([[1e-9, 2e-9], [0, 1e-9]])
