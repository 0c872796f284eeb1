from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import nmftopics as nt
from nmftopics.core.runtime.threads import Workers
from nmftopics.recovery.spectral.cooccurrence import Cooccurrence, spectrum


def cooccurrence(X):
    return Cooccurrence(nt.Corpus(X), Workers(2))


@given(arrays(np.int64, (7, 5), elements=st.integers(0, 4)).filter(lambda X: X.sum(1).max() > 1))
def test_operator_and_rows_match_the_formula(X):
    slow = sum((np.outer(x, x) - np.diag(x)) / (x.sum() - 1) for x in X if x.sum() > 1)
    slow /= slow.sum()
    Q = cooccurrence(X)
    np.testing.assert_allclose(Q @ np.eye(5), slow, atol=1e-6)
    np.testing.assert_allclose(Q.rows([3, 0]), slow[[3, 0]], atol=1e-12)
    np.testing.assert_allclose(Q.p, slow.sum(axis=1))


def test_unbiased_over_every_possible_document():
    # Term 0 has two faces of a three-sided die, so p = (2/3, 1/3).
    X = [np.bincount(np.array(faces) // 2, minlength=2) for faces in product(range(3), repeat=4)]
    np.testing.assert_allclose(cooccurrence(X).rows([0, 1]), np.outer([2, 1], [2, 1]) / 9)


def test_spectrum_matches_a_dense_solver():
    Q = cooccurrence(nt.generate("lda", d=300, r=6, n=1000, m=40, seed=0).corpus.counts)
    values, vectors = np.linalg.eigh(Q.rows(slice(None)) * np.outer(Q.scale, Q.scale))
    top = spectrum(Q, 6, seed=0).top(6)
    np.testing.assert_allclose(top.values, values[:-7:-1], rtol=1e-4)
    assert np.linalg.svd(top.vectors.T @ vectors[:, -6:])[1].min() > 1 - 1e-6
