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
    X, B = [[1, 1], [2, 1], [1, 0], [0, 0], [0, 0]], [[0.3], [0.7]]
    assert nt.coherence(B, X) == pytest.approx(np.log(0.4 / (0.6 * 0.4)) / -np.log(0.4))
    assert nt.coherence(B, X, measure="umass") == pytest.approx(np.log(3 / 2))


def test_absent_words_are_named():
    score = nt.coherence(["aa", "yak", "bb"], REFERENCE)
    assert (score, score.unknown_words) == (pytest.approx(1), ["yak"])
    with pytest.raises(ValueError, match="yak"):
        nt.coherence(["aa", "yak"], REFERENCE)
