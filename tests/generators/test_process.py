import itertools
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import nmftopics as nt
from nmftopics.core.runtime.threads import Workers
from nmftopics.generators import process

B = np.array([[0.5, 0.0], [0.3, 0.1], [0.2, 0.0], [0.0, 0.9]])
C = np.array([[1.0, 0.25, 0.0], [0.0, 0.75, 1.0]])


def with_zeros(rng, rows, columns):
    matrix = rng.random((rows, columns)) ** 4 * (rng.random((rows, columns)) < 0.5)
    matrix[rng.integers(rows, size=columns), np.arange(columns)] += 0.1
    return matrix / matrix.sum(axis=0)


def assert_drawn_from(observed, expected):
    possible = expected > 0
    assert not observed[~possible].any()
    assert 1e-4 < stats.chisquare(observed[possible], expected[possible]).pvalue < 1 - 1e-4


def token_terms(data):
    return np.repeat(data.corpus.counts.indices, data.corpus.counts.data)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.integers(1, 300), st.integers(0, 999))
def test_alias_tables_encode_their_topics(d, seed):
    topics = with_zeros(np.random.default_rng(seed), d, 3)
    for table, topic in zip(process.alias_tables(topics, Workers()), topics.T, strict=True):
        keep = np.minimum(table["keep"].astype(float), 1)
        encoded = (keep + np.bincount(table["alias"], 1 - keep, minlength=d)) / d
        np.testing.assert_allclose(encoded, topic, rtol=1e-6, atol=1e-7 / d)
        assert not encoded[topic == 0].any()


def test_counts_follow_the_columns_of_BC():
    rng = np.random.default_rng(0)
    topics, mixtures = with_zeros(rng, 40, 11), with_zeros(rng, 11, 6)
    X = nt.sample(topics, mixtures, 300_000, seed=0).corpus.counts.toarray()
    assert_drawn_from(X.T, 300_000 * topics @ mixtures)


def test_a_document_is_multinomial():
    n, p = 50_000, B @ C[:, 1]
    X = nt.sample(B, np.tile(C[:, [1]], n), 3, seed=0).corpus.counts.toarray()
    outcomes = np.array([x for x in itertools.product(range(4), repeat=4) if sum(x) == 3])
    observed = np.array([(x == X).all(axis=1).sum() for x in outcomes])
    assert_drawn_from(observed, n * stats.multinomial.pmf(outcomes, 3, p))


def test_neighbouring_documents_are_independent():
    terms = token_terms(nt.sample(B, np.tile(C[:, [1]], 100_000), 1, seed=0))
    p = B @ C[:, 1]
    assert_drawn_from(np.bincount(4 * terms[::2] + terms[1::2]), 50_000 * np.outer(p, p).ravel())


def test_kept_topics_follow_the_joint_law_of_term_and_topic():
    data = nt.sample(B, C, 20_000, seed=0, keep_topics=True)
    observed = np.zeros((3, 4, 2))
    np.add.at(observed, (np.repeat(range(3), 20_000), token_terms(data), data.assignments), 1)
    assert data.assignments.dtype == np.uint16
    assert_drawn_from(observed, 20_000 * B[None] * C.T[:, None])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.sampled_from([1, 2, 63, 64, 65, 4096, 4097, 9000]),
    st.integers(1, 17),
    st.lists(st.sampled_from([0, 1, 2, 255, 256, 257, 700]), min_size=1, max_size=6).filter(any),
    st.integers(0, 999),
)
def test_documents_have_their_lengths_and_only_possible_tokens(d, r, m, seed):
    rng = np.random.default_rng(seed)
    topics, mixtures = with_zeros(rng, d, r), with_zeros(rng, r, len(m))
    data = nt.sample(topics, mixtures, m, seed=seed, keep_topics=True)
    X = data.corpus.counts.toarray()
    assert X.sum(axis=1).tolist() == m
    np.testing.assert_allclose(data.A.toarray() * m, X.T)
    assert topics[token_terms(data), data.assignments].all()
    assert mixtures[data.assignments, np.repeat(range(len(m)), m)].all()
    assert np.array_equal(X, nt.sample(topics, mixtures, m, seed=seed).corpus.counts.toarray())


def test_the_seed_alone_decides_the_corpus(monkeypatch):
    rng = np.random.default_rng(0)
    topics, mixtures = with_zeros(rng, 500, 5), with_zeros(rng, 5, 2000)
    first = nt.sample(topics, mixtures, 30, seed=1, keep_topics=True, n_jobs=1)
    monkeypatch.setattr(process, "_CHUNK", 999)
    again = nt.sample(topics, np.asfortranarray(mixtures), 30, seed=1, keep_topics=True, n_jobs=3)
    assert (first.A != again.A).nnz == 0
    assert np.array_equal(first.assignments, again.assignments)
    assert (first.A != nt.sample(topics, mixtures, 30, seed=2).A).nnz


def test_a_sample_can_be_redrawn_from_its_recipe_and_seed():
    data = nt.sample(B, C, [50, 0, 70])
    assert (nt.generate(**data.recipe, seed=data.seed).A != data.A).nnz == 0


def test_neither_C_nor_the_output_is_copied():
    topics, mixtures = np.full((5000, 100), 1 / 5000), np.full((100, 50_000), 0.01)
    nt.sample(B, C, 1)
    tracemalloc.start()
    X = nt.sample(topics, mixtures, 100, seed=0, n_jobs=2).corpus.counts
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.45 * (X.data.nbytes + X.indices.nbytes)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((B.T, C, 5), "B looks transposed"),
        ((2 * B, C, 5), "B is not normalised"),
        ((B, -C, 5), "C contains negative"),
        ((B * np.nan, C, 5), "B contains NaN"),
        ((B, np.eye(3), 5), "B and C disagree"),
        ((B, C[:, :0], 5), "C must be a nonempty"),
        ((B, C, 2.5), "m must be whole"),
        ((B, C, -1), "m contains negative"),
        ((B, C, [1, 2]), "m must be one number or 3"),
        ((B, C, 0), "m is 0 for every"),
        ((B, C, 2**31), "m must be .* to 2,147,483,647"),
        ((B, C, 5, -1), "seed must"),
        ((B, C, 5, 0, False, 0), "n_jobs must"),
        ((np.ones((1, 70_000)), np.eye(70_000, 1), 5, 0, True), "keep_topics allows"),
    ],
)
def test_bad_input_is_refused_by_name(arguments, message):
    with pytest.raises(ValueError, match=message):
        nt.sample(*arguments)
