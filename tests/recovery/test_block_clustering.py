import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import block_diag

import nmftopics as nt


@pytest.mark.parametrize("method", ["auto", "components"])
@given(r=st.integers(1, 6), m=st.sampled_from([2, 5, 40]), seed=st.integers(0, 999))
def test_idealized_clusters_are_exact_and_B_is_their_mean(method, r, m, seed):
    data = nt.generate(
        "idealized", d=10 * r, r=r, n=200 * r, m=m, lengths="poisson", min_length=2, seed=seed
    )
    model = nt.BlockClustering(method=method, random_state=0).fit(data.corpus)
    assert model.n_components_ == r
    assert nt.clustering_accuracy(data.term_labels, model.term_labels_) == 1
    assert nt.clustering_accuracy(data.document_labels, model.document_labels_) == 1
    A = data.A.toarray()
    for k in range(r):
        np.testing.assert_allclose(model.B_[:, k], A[:, model.document_labels_ == k].mean(axis=1))


@pytest.mark.parametrize("method", ["auto", "components"])
def test_fragments_are_set_aside_but_a_small_topic_is_not(method):
    shares = [50, 50, 50, 4]
    data = nt.generate(
        "idealized", d=8000, r=4, n=12000, m=2, zipf_power=1.5, shares=shares, seed=0
    )
    model = nt.BlockClustering(method=method, random_state=0).fit(data.corpus)
    placed = model.document_labels_ >= 0
    assert model.n_components_ == 4
    assert 0.9 < placed.mean() < 1
    assert nt.clustering_accuracy(data.document_labels[placed], model.document_labels_[placed]) == 1


def test_one_stray_token_breaks_only_the_plain_algorithm():
    data = nt.generate("idealized", d=60, r=3, n=300, m=20, seed=0)
    X = data.corpus.counts.toarray()
    X[np.argmax(data.document_labels == 0), np.argmax(data.term_labels == 1)] += 1
    assert nt.BlockClustering(method="components").fit(X).n_components_ == 2
    with pytest.raises(ValueError, match="2 connected"):
        nt.BlockClustering(3, method="components").fit(X)
    labels = nt.BlockClustering(random_state=0).fit(X).document_labels_
    assert nt.clustering_accuracy(data.document_labels, labels) == 1


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "settings",
    [
        {"family": "idealized", "leak": 0.3},
        {"family": "idealized", "background": 0.5, "share_power": 1},
        {"family": "pure", "beta": 1},
    ],
)
def test_overlapping_topics(settings, seed):
    settings = dict(settings)
    data = nt.generate(settings.pop("family"), d=400, r=8, n=2500, m=40, seed=seed, **settings)
    model = nt.BlockClustering(random_state=seed).fit(data.corpus)
    assert model.n_components_ == 8
    assert nt.clustering_accuracy(data.document_labels, model.document_labels_) > 0.98


def test_more_topics_than_the_data_hold_is_refused():
    with pytest.raises(ValueError, match="at most 2"):
        nt.BlockClustering(3).fit(block_diag([[3, 1], [1, 3]], [[3, 1], [1, 3]]))
