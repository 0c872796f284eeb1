import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nmftopics as nt

SIX = np.kron(np.eye(3, dtype=int), [[3, 1], [1, 3]])


@pytest.mark.parametrize("recover", ["l2", "kl"])
@pytest.mark.parametrize("low_rank", [True, False])
@given(
    rectify=st.booleans(),
    finder=st.sampled_from(["greedy", "spa", "snpa"]),
    r=st.integers(1, 8),
    d=st.sampled_from([8, 30, 150]),
    seed=st.integers(0, 999),
)
def test_exact_cooccurrence_gives_B_and_R(recover, low_rank, rectify, finder, r, d, seed):
    data = nt.generate("anchored", d=d, r=r, n=200, m=1, beta=0.5, alpha=0.3, seed=seed)
    R = data.C @ data.C.T / 200
    path = {"low_rank": low_rank, "rectify": rectify, "vertex_finder": finder}
    model = nt.AnchorWords(r, recover=recover, random_state=0, **path)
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


@pytest.mark.parametrize("recover", ["l2", "kl"])
def test_the_full_path_on_counts_is_the_full_path_on_their_Q(recover):
    X = nt.generate("anchored", d=40, r=3, n=3000, m=20, beta=1, anchor_mass=0.2, seed=0).corpus
    X = X.counts.toarray()
    model = nt.AnchorWords(3, low_rank=False, recover=recover)
    B = model.fit(X).B_
    given = model.fit_cooccurrence(X.T @ X - np.diag(X.sum(axis=0))).B_
    assert nt.recovery_error(B, given).B_l1_worst < 1e-3


def test_snpa_recovers_topics_of_deficient_rank():
    B = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [1, 1, 1, 1]]) / 2
    C = np.array([[1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 1, 1], [1, 0, 0, 1]]).T / 2  # rank 3
    Q = B @ C @ C.T @ B.T
    model = nt.AnchorWords(4, low_rank=False, vertex_finder="snpa").fit_cooccurrence(Q)
    assert sorted(model.anchors_) == [0, 1, 2, 3]
    with pytest.raises(ValueError, match=r"n_components.*rank 3"):
        nt.AnchorWords(4, low_rank=False).fit_cooccurrence(Q)


def test_shrinkage_beats_the_true_clusters_under_a_shared_background():
    data = nt.generate("benchmark_leaky", d=600, r=8, n=4000, seed=0)
    means = data.A @ data.C.T / data.C.sum(axis=1)
    B = nt.AnchorWords(8, random_state=0).fit(data.corpus).B_
    assert nt.recovery_error(data.B, B).B_l1 < 0.8 * nt.recovery_error(data.B, means).B_l1


def test_anchors_respect_min_df():
    corpus = nt.generate("anchored", d=200, r=4, n=1000, m=30, seed=0).corpus
    df = (corpus.counts > 0).sum(axis=0)
    floor = df[nt.AnchorWords(4, random_state=0).fit(corpus).anchors_].min() + 1
    for finder in ("greedy", "spa", "snpa"):
        model = nt.AnchorWords(4, min_df=floor, vertex_finder=finder, random_state=0)
        assert df[model.fit(corpus).anchors_].min() >= floor


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"min_df": 3}, "min_df=3, only 0 terms"),
        ({"min_df": 0.5}, "min_df must"),
        ({"vertex_finder": "sap"}, "vertex_finder"),
        ({"rectify": "no"}, "rectify must be True or False"),
    ],
)
def test_bad_settings_are_named(settings, cause):
    with pytest.raises(ValueError, match=cause):
        nt.AnchorWords(3, **settings).fit(SIX)


def test_min_df_needs_documents():
    with pytest.raises(ValueError, match="needs documents"):
        nt.AnchorWords(1, min_df=2).fit_cooccurrence(np.eye(2))


def test_the_full_path_refuses_a_vocabulary_that_cannot_fit():
    X = np.arange(2 * 10**6).reshape(2, -1) % 2 + 1
    with pytest.raises(ValueError, match=r"low_rank=False with 1,000,000 terms.*GB"):
        nt.AnchorWords(1, low_rank=False).fit(X)


@pytest.mark.parametrize("settings", [{}, {"recover": "kl"}])
def test_100_000_terms_need_no_square_array(settings):
    corpus = nt.generate("idealized", d=100_000, r=10, n=20_000, m=10, leak=0.1, seed=0).corpus
    model = nt.AnchorWords(10, random_state=0, **settings)
    model.fit(corpus[:2000])  # compile first
    tracemalloc.start()
    model.fit(corpus)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 250e6


@pytest.mark.parametrize("low_rank", [True, False])
def test_options_give_the_same_bits_for_any_thread_count(low_rank):
    corpus = nt.generate("lda", d=1300, r=3, n=1000, m=40, beta=0.5, seed=0).corpus
    settings = {"low_rank": low_rank, "rectify": True, "recover": "kl", "random_state": 0}
    one, three = (nt.AnchorWords(3, n_jobs=jobs, **settings).fit(corpus) for jobs in (1, 3))
    np.testing.assert_array_equal(one.B_, three.B_)
