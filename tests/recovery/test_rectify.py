import numpy as np
import pytest

import nmftopics as nt
from nmftopics.core.runtime.threads import Workers
from nmftopics.recovery.spectral.cooccurrence import Cooccurrence, spectrum
from nmftopics.recovery.spectral.rectify import _alternate, _Clip, alternating_projection, enn


@pytest.fixture(scope="module")
def top():
    corpus = nt.generate("lda", d=60, r=4, n=300, m=10, beta=0.1, alpha=0.02, seed=0).corpus
    return spectrum(Cooccurrence(corpus, Workers()), 4, 0).top(4)


def product(top):
    return top.vectors * top.values @ top.vectors.T


@pytest.mark.parametrize("watched", [1, 700, 1500])
def test_the_correction_matches_its_definition(watched):
    Y, V = np.random.default_rng(0).normal(size=(2, 1500, 3))
    longest = np.linalg.norm(Y, axis=1).argsort().argsort() >= 1500 - watched
    E = np.maximum(-Y @ Y.T, 0) * (longest[:, None] | longest)
    np.testing.assert_allclose(_Clip(Y, watched, Workers(2)) @ V, E @ V, atol=2e-3)


def test_rounds_match_dense_projections(top):
    M, ones = product(top), top.vectors.any(axis=1) / top.scale
    for _ in range(10):
        M = np.maximum(M, 0)
        M += (1 - ones @ M @ ones) / (ones @ ones) ** 2 * np.outer(ones, ones)
        values, vectors = np.linalg.eigh(M)
        M = vectors[:, -4:] * values[-4:] @ vectors[:, -4:].T
    found = product(_alternate(top, 60, 10, Workers()))
    assert np.linalg.norm(found - M) < 0.02 * np.linalg.norm(product(top) - M)


def test_enn_removes_most_negative_mass(top):
    before, after = (np.minimum(product(t), 0) for t in (top, enn(top, Workers())))
    assert np.linalg.norm(after) < 0.2 * np.linalg.norm(before)


def test_alternating_projection_gives_a_joint_distribution_of_nearly_rank_r(top):
    Q = alternating_projection(top, np.arange(60), Workers())
    assert Q.min() >= 0
    assert Q.sum() == pytest.approx(1)
    values = np.linalg.svd(Q, compute_uv=False)
    assert values[4] < 0.01 * values[3]
