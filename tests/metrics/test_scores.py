import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import nmftopics as nt
from nmftopics.metrics.perplexity import halves

SIX = np.kron(np.eye(3, dtype=int), [[3, 1], [1, 3]])
PAIRS = np.kron(np.eye(3), [[0.5], [0.5]])
REFERENCE = nt.Corpus.from_texts(["aa bb", "aa bb", "cc dd"], min_df=1)


@given(arrays(np.int64, (3, 8), elements=st.integers(0, 9)).filter(np.any))
def test_a_uniform_model_has_perplexity_d(X):
    assert nt.perplexity(np.full((8, 2), 1 / 8), X) == pytest.approx(8)
    seen, unseen = halves(nt.Corpus(X).counts)
    np.testing.assert_array_equal((seen + unseen).toarray(), X)
    np.testing.assert_array_equal(seen.sum(axis=1), X.sum(axis=1) // 2)


def test_halves_favour_no_term():
    X = np.random.default_rng(0).poisson(3, (4000, 6))
    shares = halves(nt.Corpus(X).counts)[0].sum(axis=0) / X.sum(axis=0)
    np.testing.assert_allclose(shares, shares.mean(), atol=0.015)


def test_perplexity_of_the_pair_topics():
    assert nt.perplexity(PAIRS, SIX, mixtures=np.repeat(np.eye(3), 2, 1)) == pytest.approx(2)
    # Two tokens are seen, so the right topic has weight 2.1 / 2.3.
    assert nt.perplexity(PAIRS, SIX) == pytest.approx(2 * 2.3 / 2.1, rel=1e-4)


def test_perplexity_ignores_order_and_duplication_and_needs_only_B():
    train, test = nt.generate("lda", d=50, r=3, n=200, m=20, seed=0).corpus.split(0.5)
    model = nt.AnchorWords(3).fit(train)
    score = nt.perplexity(model, test)
    assert nt.perplexity(model.B_, test[np.r_[99:-1:-1, 0:100]]) == pytest.approx(score, rel=1e-12)
    assert model.score(test) == pytest.approx(-np.log(score))
    assert not score.on_training
    assert "training" in repr(nt.perplexity(model, train))


def test_an_outside_model_is_matched_by_word():
    corpus = nt.Corpus([[2, 0, 7]], ["a", "b", "z"])
    score = nt.perplexity([[0.5, 0.3, 0.2]], corpus, vocabulary=["c", "a", "b"])
    assert score == pytest.approx(1 / 0.3)
    assert (score.unknown_words, score.unknown_tokens, score.tokens) == (["z"], 7, 1)


def test_npmi_is_unsmoothed_and_ignores_duplication():
    for corpus in (REFERENCE, REFERENCE[[0, 1, 2, 0, 1, 2]]):
        np.testing.assert_allclose(
            nt.coherence([["aa", "bb"], ["aa", "cc"]], corpus).per_topic, [1, -1]
        )


def test_coherence_by_hand():
    X, B = [[1, 2, 0], [2, 1, 0], [3, 0, 0], [0, 0, 3], [0, 0, 3], [0, 0, 0]], [[0.3], [0.7], [0]]
    assert nt.coherence(B, X) == pytest.approx(np.log(0.4 / (0.6 * 0.4)) / -np.log(0.4))
    assert nt.coherence(B, X, measure="umass") == pytest.approx(np.log(3 / 2))


def test_npmi_on_uneven_lengths_matches_its_definition():
    rng = np.random.default_rng(0)
    X = np.array([rng.multinomial(m, rng.dirichlet([1, 1, 20])) for m in [3, 10, 80] * 30])
    a, b = (X[:, :2] > 0).T.reshape(2, 30, 3)  # a column for each length
    both = (a & b).sum(axis=0)
    pmi = np.log(both.sum() / (a.sum(axis=0) @ b.sum(axis=0) / 30))
    expected = pmi / np.log(90 / both.sum())
    assert nt.coherence([[0.5], [0.5], [0]], X) == pytest.approx(expected)


@pytest.mark.parametrize(
    "lengths",
    [
        np.full(2000, 100),
        np.random.default_rng(0).lognormal(4, 1.5, 2000).astype(int),
        np.tile([0, 5, 5, 400], 500),
        np.r_[np.full(2000, 60), 200_000],
        np.tile([20, 3000], 1000),
        np.full(50, 100_000),  # every word is in every document
    ],
)
def test_independent_words_score_zero(lengths):
    X = np.random.default_rng(1).multinomial(lengths, np.full(200, 1 / 200))
    B = np.kron(np.eye(20), np.full((10, 1), 0.1))
    assert abs(nt.coherence(B, X)) < 0.02


@given(arrays(np.int64, (6, 3), elements=st.integers(0, 30)).filter(lambda X: X.any(0).all()))
def test_npmi_stays_in_range_and_ignores_copies_and_empty_documents(X):
    B = np.full((3, 1), 1 / 3)
    assert -1 <= (score := nt.coherence(B, X)) <= 1 + 1e-12
    assert nt.coherence(B, np.vstack([X, X, 0 * X])) == pytest.approx(score)


def test_shuffled_text_is_less_coherent_than_real_text():
    data = nt.generate("lda", d=500, r=5, n=800, lengths="lognormal", length_sigma=1.5, seed=0)
    rates = data.corpus.frequencies / data.corpus.frequencies.sum()
    shuffled = np.random.default_rng(0).multinomial(data.corpus.lengths, rates)
    assert abs(nt.coherence(data.B, shuffled)) < 0.03
    assert nt.coherence(data.B, data.corpus) > 0.2


def test_absent_words_are_named():
    score = nt.coherence(["aa", "yak", "bb"], REFERENCE)
    assert (score, score.unknown_words) == (pytest.approx(1), ["yak"])
    with pytest.raises(ValueError, match="yak"):
        nt.coherence(["aa", "yak"], REFERENCE)
