import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import nmftopics as nt

TWO = np.array([[0.75, 0], [0.25, 0], [0, 0.5], [0, 0.5]])


def draw(family="lda", **changes):
    return nt.generate(family, **{"n": 20, "m": 1, "seed": 0} | changes)


def zipf(d):
    return 1 / (np.arange(d) + 10) / np.sum(1 / (np.arange(d) + 10))


@pytest.mark.parametrize(
    ("changes", "alpha"),
    [
        ({"alpha": [0.2, 1, 3]}, [0.2, 1, 3]),
        ({"alpha": 2, "shares": [1, 2, 3]}, [1, 2, 3]),
        ({"alpha_sum": 11, "share_power": 1}, [6, 3, 2]),
    ],
)
def test_dirichlet_mixtures_have_beta_marginals(changes, alpha):
    C = draw(r=3, n=30_000, **changes).C
    for row, a in zip(C, alpha, strict=True):
        assert stats.kstest(row, stats.beta(a, sum(alpha) - a).cdf).pvalue > 1e-3


@pytest.mark.parametrize("tiny", [1e-6, 1e-299])
def test_tiny_concentrations_pick_a_vertex_in_proportion(tiny):
    data = draw(r=2, n=10_000, alpha=[tiny, 3 * tiny], beta=tiny)
    assert np.median(data.C.max(axis=0)) == 1
    assert data.C[0].mean() == pytest.approx(0.25, abs=0.015)
    np.testing.assert_allclose(data.B.sum(axis=0), 1)


def test_zipf_topics_have_the_moments_of_their_dirichlet():
    B, mean = draw(topics="zipf", concentration=30, d=10, r=20_000).B, zipf(10)
    np.testing.assert_allclose(B.mean(axis=1), mean, rtol=0.02)
    np.testing.assert_allclose(B.var(axis=1), mean * (1 - mean) / 31, rtol=0.06)


def test_blocks_are_zipf_laws_on_disjoint_terms():
    data = draw("idealized", d=7, r=2)
    assert data.term_labels.tolist() == [0, 0, 0, 0, 1, 1, 1]
    np.testing.assert_allclose(data.B.sum(axis=1), [*zipf(4), *zipf(3)])
    assert set(draw("idealized", d=8, r=2, zipf_power=0).B.ravel()) == {0, 0.25}


def test_pure_documents_have_their_shares_in_shuffled_order():
    labels = draw("pure", r=4, n=101, shares=[1, 0, 6, 3]).document_labels
    assert np.bincount(labels).tolist() == [10, 0, 61, 30]
    assert (np.diff(labels) < 0).any()
    labels = draw("pure", r=3, n=110, share_power=1).document_labels
    assert np.bincount(labels).tolist() == [60, 30, 20]


def test_bars_are_the_rows_and_columns_of_a_grid():
    B = draw("bars").B
    images = [np.outer(line, np.ones(5)) / 5 for line in np.eye(5)]
    np.testing.assert_array_equal(B.T.reshape(10, 5, 5), images + [image.T for image in images])
    assert np.linalg.matrix_rank(B) == 9
    assert draw("bars", d=64).B.shape == draw("bars", r=16).B.shape == (64, 16)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(1, 30), st.integers(0, 200), st.integers(0, 300), st.integers(0, 99))
def test_dominant_meets_the_dominant_admixture_assumptions(r, more_terms, more_documents, seed):
    data = draw("dominant", r=r, d=r + more_terms, n=r + more_documents, seed=seed)
    a, b, rho = (data.recipe[name] for name in ("dominant_weight", "minor_weight", "rho"))
    delta = min(0.05, 0.5 / r)
    assert max(a, b, rho, delta) <= 0.4
    assert b + rho <= (1 - 3 * delta) * a
    weights = np.sort(data.C, axis=0)
    assert (weights[-1] >= a).all()
    assert (weights[:-1] <= b).all()
    assert ((1 - delta / 4 <= data.C).sum(axis=1) >= delta * data.C.shape[1]).all()
    for k, topic in enumerate(data.B.T):
        elsewhere = np.delete(data.B, k, axis=1).max(axis=1, initial=0)
        assert topic[elsewhere <= rho * topic * (1 + 1e-9)].sum() >= 0.3 - 1e-9


def test_logistic_normal_has_its_covariance():
    logs = np.log(draw("correlated", r=6, n=40_000).C)
    group = np.arange(6) // 4
    covariance = 4 * (0.7 * (group[:, None] == group) + 0.3 * np.eye(6))
    centre = np.eye(6) - 1 / 6  # softmax forgets each document's mean
    np.testing.assert_allclose(np.cov(centre @ logs), centre @ covariance @ centre, atol=0.08)


def test_lengths_have_their_laws():
    lengths = draw(n=30_000, m=40, lengths="poisson").corpus.lengths
    assert (lengths.mean(), lengths.var()) == pytest.approx((40, 40), rel=0.03)
    lengths = draw(n=30_000, m=40, lengths="lognormal", length_sigma=0.5).corpus.lengths
    assert (lengths.mean(), np.log(lengths).std()) == pytest.approx((40, 0.5), rel=0.02)
    assert draw(n=99, lengths="poisson").corpus.lengths.min() == 1
    assert draw(n=99, lengths="poisson", min_length=0).corpus.lengths.min() == 0


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"leak": 0.2}, 0.8 * TWO + 0.2 * TWO[:, ::-1]),
        ({"stray": 0.2}, 0.8 * TWO + 0.05),
        ({"duplicates": 1, "similarity": 0.8}, TWO @ [[1, 0.8], [0, 0.2]]),
        ({"anchor_mass": 0.2}, [*0.8 * TWO, [0.2, 0], [0, 0.2]]),
        ({"anchors": 2, "anchor_mass": 0.2}, [*0.8 * TWO, *[[0.1, 0]] * 2, *[[0, 0.1]] * 2]),
        ({"anchor_mass": "top"}, np.array([*TWO, [0.75, 0], [0, 0.5]]) / [1.75, 1.5]),
        ({"anchors": 0}, TWO),
    ],
)
def test_departures_on_a_small_case(changes, expected):
    np.testing.assert_allclose(draw(topics=TWO, **changes).B, expected)


def test_tokens_come_from_the_returned_B_after_departures():
    data = draw("idealized", d=12, r=3, n=3, m=50_000, leak=0.1, background=0.1, stray=0.1)
    observed, expected = data.corpus.counts.toarray().T, 50_000 * data.B @ data.C
    assert stats.chisquare(observed.ravel(), expected.ravel()).pvalue > 1e-3
    assert data.term_labels.tolist() == [0] * 4 + [1] * 4 + [2] * 4
    assert not data.assumptions["separable"]


def test_a_given_C_is_left_as_it_was():
    C = np.full((2, 3), 0.5)
    assert nt.generate(mixtures=C, pure_documents=1).C.tolist() == [[1, 0, 0.5], [0, 1, 0.5]]
    assert (C == 0.5).all()


def test_the_leaky_recipe_is_half_blocks_and_half_one_shuffled_zipf():
    shared = 2 * draw("benchmark_leaky").B - draw("benchmark_blocks").B
    np.testing.assert_allclose(shared, np.tile(shared[:, [0]], 20))
    np.testing.assert_allclose(np.sort(shared[:, 0])[::-1], zipf(2000))
    assert (np.diff(shared[:, 0]) > 0).any()


def test_the_tsvd_recipe_gives_catchwords_a_tenth_of_the_mass():
    topics = np.mean([draw("tsvd", seed=seed).B for seed in range(40)], axis=0)
    assert topics[np.arange(30), np.arange(30) // 3].sum() / 10 == pytest.approx(0.1, abs=0.005)


def test_the_topic_score_recipe_has_its_anchors_and_pure_documents():
    data = nt.generate("topic_score", m=1, seed=0)
    assert data.B.shape == (1000, 5)
    assert np.isclose(data.B[(data.B > 0).sum(axis=1) == 1], 0.001).sum(axis=0).tolist() == [10] * 5
    assert (data.C == 1).sum(axis=1).tolist() == [10] * 5
