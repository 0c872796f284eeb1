import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import nmftopics as nt
from nmftopics.metrics import recovery

B = np.array([[1, 0], [0, 0.5], [0, 0.5]])
C = np.array([[1, 0.25, 0, 0.5], [0, 0.75, 1, 0.5]])


def model(rng, d, r, n):
    return rng.dirichlet(np.ones(d), r).T, rng.dirichlet(np.ones(r), n).T


def test_relabelling_costs_nothing():
    topics, mixtures = model(np.random.default_rng(0), 9, 3, 5)
    order = [2, 0, 1]
    error = nt.recovery_error(topics, sparse.csr_array(topics[:, order]), mixtures, mixtures[order])
    assert error.matching.tolist() == [1, 2, 0]
    assert error.B_l1 == error.B_l2 == error.B_hellinger == error.C_l1 == 0
    assert error.P_l1 < 1e-12
    assert error.missed == error.spurious == []


def test_distances_on_a_small_case():
    error = nt.recovery_error(B, [[0, 0.64], [0.5, 0.36], [0.5, 0]], C)
    assert error.B_l1_per_topic == pytest.approx([0.72, 0])
    assert (error.B_l1, error.B_l1_worst) == pytest.approx((0.36, 0.72))
    assert error.B_l2 == pytest.approx(0.36 * np.sqrt(2) / 2)
    assert error.B_hellinger == pytest.approx(np.sqrt(1 - 0.8) / 2)
    assert error.C_l1 is error.P_l1 is None
    assert repr(error) == "RecoveryError(B_l1=0.36, B_l1_worst=0.72)"


def test_C_follows_the_matching_of_B():
    error = nt.recovery_error(B, B, C, C[::-1])
    assert error.C_l1_per_document.tolist() == [2, 1, 2, 0]
    assert (error.C_l1, error.C_l1_worst) == (1.25, 2)


def test_a_missed_topic_costs_two():
    error = nt.recovery_error(B, B[:, [1]], C, np.ones((1, 4)))
    assert (error.matching.tolist(), error.missed, error.spurious) == ([-1, 0], [0], [])
    assert (error.B_l1, error.B_l1_worst, error.B_l1_symmetric) == (1, 2, 1)
    assert error.C_l1_per_document.tolist() == [2, 0.5, 0, 1]


def test_a_spurious_topic_costs_two_in_the_symmetric_error():
    error = nt.recovery_error(B[:, [1]], B, np.ones((1, 4)), C)
    assert (error.matching.tolist(), error.missed, error.spurious) == ([1], [], [0])
    assert (error.B_l1, error.B_l1_symmetric) == (0, 1)
    assert error.C_l1_per_document.tolist() == [2, 0.5, 0, 1]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.integers(1, 4), st.integers(1, 4), st.integers(0, 999))
def test_errors_agree_with_trying_every_matching(r, r_hat, seed):
    rng = np.random.default_rng(seed)
    (B, C), (B_hat, C_hat) = model(rng, 30, r, 7), model(rng, 30, r_hat, 7)
    size = max(r, r_hat)
    cost = np.full((size, size), 2.0)
    cost[:r, :r_hat] = np.abs(B[:, :, None] - B_hat[:, None]).sum(axis=0)
    best = min(map(list, itertools.permutations(range(size))), key=lambda p: cost[:, p].trace())
    padded, padded_hat = (np.pad(M, ((0, size - len(M)), (0, 0))) for M in (C, C_hat))
    error = nt.recovery_error(B, B_hat, C, C_hat)
    assert error.B_l1 == pytest.approx(cost[:, best].diagonal()[:r].mean())
    assert error.B_l1_symmetric == pytest.approx(cost[:, best].trace() / size)
    assert error.C_l1 == pytest.approx(np.abs(padded - padded_hat[best]).sum() / 7)


def test_blocks_give_the_same_errors_as_whole_matrices(monkeypatch):
    rng = np.random.default_rng(0)
    (B, C), (B_hat, C_hat) = model(rng, 30, 3, 600), model(rng, 30, 4, 600)
    whole = nt.recovery_error(B, B_hat, C, C_hat)
    monkeypatch.setattr(recovery, "_BLOCK", 1800)
    error = nt.recovery_error(B, B_hat, C, C_hat)
    assert error.P_l1 == pytest.approx(np.abs(B @ C - B_hat @ C_hat).sum() / 600)
    np.testing.assert_allclose(error.C_l1_per_document, whole.C_l1_per_document)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((B.T, B), "B looks transposed"),
        ((B, 7 * B.T), "looks transposed, so pass B_hat.T"),
        ((B, 7 * B), "B_hat is not normalised"),
        ((B, np.eye(4)), "B_hat must have 3 rows"),
        ((B, B * np.nan), "B_hat contains NaN"),
        ((B, B[:, 0]), "B_hat must be a nonempty matrix"),
        ((B, B, C, C.T), "pass C_hat.T"),
        ((B, B, np.eye(4), C), "C must have 2 rows"),
        ((B, B, C, C[:, :3]), "C has 4 documents, but C_hat has 3"),
    ],
)
def test_bad_input_is_refused_by_name(arguments, message):
    with pytest.raises(ValueError, match=message):
        nt.recovery_error(*arguments)
