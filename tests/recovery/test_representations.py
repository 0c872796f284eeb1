"""The mathematics of Tfidf, LSI and Autoencoder. Their shared rules are in test_estimators.py."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse, special
from sklearn.feature_extraction.text import TfidfTransformer

import nmftopics as nt


@pytest.fixture(scope="module")
def data():
    return nt.generate("idealized", d=60, r=3, n=300, m=30, leak=0.05, seed=0, n_jobs=1)


@pytest.fixture(scope="module")
def network(data):
    model = nt.Autoencoder(2, hidden=[16], max_iter=60, learning_rate=0.03, random_state=0)
    return model.fit(data.corpus)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(0, 2**32))
def test_the_default_weighting_is_scikit_learns(seed):
    X, new = np.random.default_rng(seed).poisson(0.4, (2, 9, 7))
    X[0, 0] = 1
    expected = TfidfTransformer().fit(X).transform(new).toarray()
    assert_allclose(nt.Tfidf().fit(X).transform(new).toarray(), expected)


def test_the_plain_ratio():
    model = nt.Tfidf("ratio").fit(nt.Corpus([[3, 1, 0], [3, 1, 0]], ["ant", "bee", "cat"]))
    assert_allclose(model.transform([[1, 2, 1]]).toarray(), [[0.25 / 0.75, 0.5 / 0.25, 0]])
    assert model.get_feature_names_out().tolist() == ["ant", "bee", "cat"]
    with pytest.raises(ValueError, match="did you mean 'ratio'"):
        nt.Tfidf("ration").fit([[1]])


@pytest.mark.parametrize("weighting", ["log", "ratio", "counts"])
def test_lsi_is_the_truncated_svd(data, weighting):
    M = nt.Tfidf(weighting).fit_transform(data.corpus).toarray()
    left, values, _ = np.linalg.svd(M, full_matrices=False)
    model = nt.LSI(3, weighting=weighting, random_state=0).fit(data.corpus)
    assert_allclose(model.singular_values_, values[:3], rtol=1e-5)
    vectors, exact = model.transform(data.corpus), left[:, :3] * values[:3]
    assert_allclose(vectors @ vectors.T, exact @ exact.T, atol=1e-3 * values[0])


def test_lsi_finds_the_true_subspace_without_noise():
    topics = np.array([[4, 3, 1, 0, 0], [0, 1, 1, 2, 4]])
    X = np.array([[1, 0], [1, 0], [0, 1], [2, 1]]) @ topics
    assert nt.subspace_angle(topics.T / 8, nt.LSI(2).fit(X)) < 1e-7
    assert nt.subspace_angle(topics.T / 8, nt.LSI(1).fit(X)) == np.pi / 2
    with pytest.raises(ValueError, match="at most 2"):
        nt.LSI(3).fit(X)


@pytest.mark.parametrize("angle", [0, 0.3, 1.5])
def test_the_angle_of_a_tilted_plane(angle):
    plane = np.array([[1, 0], [0, np.cos(angle)], [0, -np.sin(angle)]]) @ [[2, 1], [1, -3]]
    assert nt.subspace_angle(np.eye(3, 2), plane) == pytest.approx(angle, abs=1e-7)
    with pytest.raises(ValueError, match="3 rows"):
        nt.subspace_angle(np.eye(3, 2), plane.T)


def test_the_network_nears_the_true_topics_loss_and_numpy_agrees_with_jax(data, network):
    P, codes = data.A.T.toarray(), network.transform(data.corpus)
    found, true, mean = (
        -special.xlogy(P, guess).sum(axis=1).mean()
        for guess in (network.reconstruct(codes), (data.B @ data.C).T, P.mean(axis=0))
    )
    assert found < true + 0.1 * (mean - true)
    assert found == pytest.approx(network.loss_[-1], abs=2e-3)  # the last steps are tiny
    assert_allclose(codes.mean(axis=0), 0, atol=1e-4)


def test_only_a_batch_is_dense(data, monkeypatch):
    rows, dense = [], sparse.csr_array.toarray
    monkeypatch.setattr(sparse.csr_array, "toarray", lambda X: rows.append(X.shape[0]) or dense(X))
    nt.Autoencoder(2, hidden=[16], max_iter=1).fit_transform(data.corpus)
    assert rows == [128] * 3


WITHOUT_JAX = """
import sys
sys.modules["jax"] = sys.modules["optax"] = None
import nmftopics as nt
model = nt.load_model(sys.argv[1])
print(model.transform([range(60)]).tolist())
model.fit([range(60)])
"""


def test_only_fitting_needs_the_extra(network, tmp_path):
    network.save(tmp_path / "model")
    command = [sys.executable, "-c", WITHOUT_JAX, tmp_path / "model"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout.strip() == str(network.transform([range(60)]).tolist())
    assert done.stderr.strip().endswith("pip install 'nmftopics[neural]'")


@pytest.mark.parametrize(
    "setting",
    [
        {"hidden": 5},
        {"hidden": [0]},
        {"max_iter": 0},
        {"batch_size": 0},
        {"learning_rate": 0},
        {"n_components": 10**12},
    ],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        nt.Autoencoder(**setting).fit([[1, 2]])
