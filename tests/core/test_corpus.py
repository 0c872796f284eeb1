import io
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse

import nmftopics as nt
from nmftopics import Corpus
from nmftopics.core import corpus as corpus_module

counts = arrays(
    np.int64, array_shapes(min_dims=2, max_dims=2), elements=st.just(0) | st.integers(0, 1000)
)
CONTAINERS = [np.float32, np.ndarray.tolist, sparse.csr_matrix, sparse.csc_array, sparse.coo_array]


@given(counts, st.sampled_from(CONTAINERS))
def test_any_container_gives_the_same_corpus(X, container):
    corpus = Corpus(container(X))
    assert np.array_equal(corpus.counts.toarray(), X)
    assert corpus.counts.dtype == np.int32
    np.testing.assert_allclose(corpus.A.toarray(), X.T / np.maximum(X.sum(axis=1), 1))


@given(counts, st.integers(1, 7))
def test_sums_are_right_across_pieces(X, piece):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(corpus_module, "_PIECE", piece)
        corpus = Corpus(X)
        assert np.array_equal(corpus.lengths, X.sum(axis=1))
        assert np.array_equal(corpus.frequencies, X.sum(axis=0))


@given(counts)
def test_frequencies_round_trip(X):
    corpus = Corpus(X)
    for A in (corpus.A, corpus.A.toarray().astype(np.float32)):
        assert np.array_equal(Corpus.from_term_document(A, corpus.lengths).counts.toarray(), X)


def test_totals_do_not_overflow():
    X = np.full((2, 2), 2_000_000_000, np.int32)
    assert Corpus(X).lengths.tolist() == Corpus(X).frequencies.tolist() == [4_000_000_000] * 2
    repeated = sparse.coo_array((X[0], ([0, 0], [0, 0])))
    assert Corpus(repeated).counts.toarray().tolist() == [[4_000_000_000]]


def test_untidy_csr_is_tidied_in_a_copy():
    X = sparse.csr_array(([1, 0, 2, 3], [2, 1, 0, 2], [0, 4]), shape=(1, 3))
    tidy = Corpus(X).counts
    assert (tidy.indices.tolist(), tidy.data.tolist()) == ([0, 2], [2, 4])
    assert (X.indices.tolist(), X.data.tolist()) == ([2, 1, 0, 2], [1, 0, 2, 3])


@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.csc_array])
@pytest.mark.parametrize(
    ("part", "value"), [("indices", 9), ("indices", -1), ("indptr", 3), ("indptr", -1)]
)
def test_damaged_sparse_matrix_is_refused(kind, part, value):
    X = kind(np.eye(3))
    getattr(X, part)[1] = value
    with pytest.raises(ValueError, match="counts is a damaged sparse matrix"):
        Corpus(X)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, 0], [0, -2]],), r"negative entry \(-2 in row 1, column 1\)"),
        (([[1, np.nan]],), "counts contains NaN"),
        (([[1, np.inf]],), "counts contains NaN or infinity"),
        (([[0.3, 0.9], [0.8, 0.6]],), "fractional.*tf-idf"),
        ((sparse.csr_array([[0.3, 0.9], [0.8, 0.6]]),), "fractional.*tf-idf"),
        (([[0.25, 1], [0.75, 0]],), "looks like A.*Corpus.from_term_document"),
        (([[1e30]],), "more than the limit"),
        (([1, 2],), "must be a matrix"),
        (([[1, 2], [3]],), "must be a matrix of numbers"),
        ((["some text"],), "Corpus.from_texts"),
        ((np.zeros((0, 3)),), "counts is empty"),
        ((sparse.coo_array((2**40, 3)),), "past the limit"),
        (([[1, 2, 3]], ["a", "b"]), "vocabulary has 2 words, but there are 3"),
        (([[1, 2]], ["a", "a"]), "repeats the word 'a'"),
        (([[1, 2]], None, [1, 2]), "ids has 2 entries"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        Corpus(*arguments)


@pytest.mark.parametrize(
    ("A", "m", "message"),
    [
        ([[0.25], [0.75]], 3, "m is not the documents' length"),
        ([[0.25], [0.75]], 0, "m is not the documents' length"),
        ([[0.25], [0.75]], [4, 4], "m must be one number or 1"),
        ([[0.25, 0.75]], 4, "column 0 sums to 0.25"),
    ],
)
def test_frequencies_that_are_not_counts_over_m_are_refused(A, m, message):
    with pytest.raises(ValueError, match=message):
        Corpus.from_term_document(A, m)


def test_a_dataframe_gives_words_and_ids():
    corpus = Corpus(pd.DataFrame({"b": [1, 0], "a": [2, 3]}, index=["x", "y"]))
    assert (corpus.vocabulary, corpus.ids) == (["b", "a"], ["x", "y"])


def test_split_is_a_seeded_partition_in_order():
    corpus = Corpus(np.arange(20)[:, None], ["word"], range(20))
    first, rest = corpus.split(0.25, seed=1)
    assert len(first) == 5
    assert sorted(first.ids + rest.ids) == corpus.ids
    for part in (first, rest):
        assert part.lengths.tolist() == part.ids == sorted(part.ids)
        assert part.vocabulary == ["word"]
    assert corpus.split(0.25, seed=1)[0].ids == first.ids != corpus.split(0.25, seed=2)[0].ids
    with pytest.raises(ValueError, match="leaves one side empty"):
        corpus.split(0.01)


def test_a_corpus_cannot_be_changed_from_outside():
    X, words = sparse.csr_array(np.array([[1, 2], [3, 0]], np.int32)), ["b", "a"]
    corpus = Corpus(X, words, ["y", "x"])
    assert corpus.lengths.tolist() == [3, 3]
    X.data *= 2
    words.sort()
    for array in (corpus.counts.data, corpus.lengths, corpus.frequencies, corpus.A.data):
        with pytest.raises(ValueError, match="read-only"):
            array *= 2
    for names in (corpus.vocabulary, corpus.ids, pickle.loads(pickle.dumps(corpus)).vocabulary):
        with pytest.raises(TypeError, match="read-only"):
            names.sort()
    assert (corpus.counts.toarray().tolist(), corpus.vocabulary) == ([[1, 2], [3, 0]], ["b", "a"])
    assert np.shares_memory(Corpus(corpus.counts).counts.data, corpus.counts.data)


@pytest.mark.parametrize("options", [{}, {"dtype_backend": "numpy_nullable"}, {"dtype": object}])
def test_a_missing_value_is_named(options):
    table = pd.read_csv(io.StringIO("text,oak,elm\n,1,\noak elm,2,3\n"), **options)
    model = nt.Tfidf().fit(Corpus([[1, 2]], ["oak", "elm"]))
    for use in (model.transform, Corpus.from_texts):
        with pytest.raises(ValueError, match=r"item 0 is .*, a missing value"):
            use(table.text)
    for use in (model.transform, Corpus):
        with pytest.raises(ValueError, match="a missing value, in row 0, column elm"):
            use(table[["oak", "elm"]])
    with pytest.raises(ValueError, match="word 0 of the vocabulary is a missing value"):
        Corpus([[1, 2]], table.text)
