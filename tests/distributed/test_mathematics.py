"""What is computed over shards equals what one process computes from the whole corpus."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import digamma

import nmftopics as nt
from nmftopics.core.runtime.progress import progress
from nmftopics.core.runtime.threads import Workers
from nmftopics.distributed import spectral
from nmftopics.distributed.chain import ShardedChain
from nmftopics.distributed.changes import Change
from nmftopics.distributed.pool import Pool
from nmftopics.distributed.residuals import Walks, residuals
from nmftopics.distributed.search import ShardedSearch
from nmftopics.distributed.sources import CorpusShards, cut
from nmftopics.recovery.gibbs.chain import Chain
from nmftopics.recovery.search import residuals as whole_test
from nmftopics.recovery.spectral.cooccurrence import Cooccurrence, spectrum
from nmftopics.recovery.spectral.start import spectral_start

counts = arrays(int, st.tuples(st.integers(1, 8), st.integers(1, 6)), elements=st.integers(0, 4))


def pool_of(corpus, shards):
    return Pool(CorpusShards(corpus, shards)._sources(), Workers())


def chain_of(corpus, shards, r, init="random", sweeps=3):
    priors = np.linspace(0.05, 0.3, r), np.linspace(0.01, 0.1, corpus.shape[1])
    chain = ShardedChain(pool_of(corpus, shards), init, *priors, 7, Workers())
    for _ in range(sweeps):
        chain.sweep()
    return chain


def topics_of(chain):
    return np.concatenate(chain.pool.ask(lambda s: s.chain.layout.assignments(s.workers)))


def recount(corpus, z, r):
    N = np.zeros((corpus.shape[1], r), int)
    np.add.at(N, (np.repeat(corpus.counts.indices, corpus.counts.data), z), 1)
    return N


@pytest.fixture(scope="module")
def data():
    return nt.generate("lda", d=200, r=5, n=600, m=40, lengths="poisson", seed=0, n_jobs=1)


@given(
    arrays(
        np.int32,
        (2, 5, 300),
        elements=st.sampled_from([0, 1, 127, 128, 2**15, 2**31 - 1]),
        fill=st.just(0),
    ),
    st.permutations(range(5)),
)
def test_a_change_carries_the_difference_between_any_layouts(pair, order):
    before, after = pair
    rows, N, received = np.array(order), after.copy(), np.zeros_like(after)
    change = Change.take(N, before, rows)
    change.add_to(received, np.arange(5))
    assert_array_equal(N, before)
    assert_array_equal(received, (after - before)[rows])
    assert len(change.amounts) == np.sum(after != before)
    change.reversed().add_to(received, np.arange(5))
    assert not received.any()


@given(counts, st.data())
def test_shards_are_runs_that_cover_the_corpus(X, data):
    parts = data.draw(st.integers(1, len(X)))
    runs = [range(len(X))[s] for s in cut(nt.Corpus(X), parts)]
    assert len(runs) == parts
    assert all(runs)
    assert [j for run in runs for j in run] == list(range(len(X)))


@given(counts, st.sampled_from([1, 3, 20]), st.data())
def test_merged_counts_are_those_of_a_recount(X, r, data):
    X[0, 0] += 1
    corpus = nt.Corpus(X)
    chain = chain_of(corpus, data.draw(st.integers(1, len(X))), r)
    z = topics_of(chain)
    assert_array_equal(chain.N[chain.layout.rows, :r], recount(corpus, z, r))
    whole = Chain(corpus, z, chain.alphas[0], chain.beta, 0, Workers())
    assert_array_equal(chain.T, whole.T)
    assert chain.log_likelihood() == pytest.approx(whole.log_likelihood(), abs=1e-9)
    for each in (chain, whole):
        each.learn(5, 0)
    assert_allclose(chain.alphas, whole.alphas)


def test_beta_takes_each_topic_of_each_shard_as_one_draw(data):
    chain = chain_of(data.corpus, 3, 5)
    own = chain.pool.ask(lambda s: recount(s.corpus, s.chain.layout.assignments(s.workers), 5))
    draws, beta = np.hstack(own).T, chain.beta
    above = np.sum(digamma(beta + draws) - digamma(beta), axis=0)
    below = np.sum(digamma(beta.sum() + draws.sum(axis=1)) - digamma(beta.sum()))
    chain.learn(0, 1)
    assert_allclose(chain.beta, (beta * above + 0.1) / below, rtol=1e-6)


def test_shards_inflate_beta_little():
    """Learned from the merged counts, it doubles here."""
    data = nt.generate("lda", d=1000, r=8, n=1500, m=60, alpha=0.5, beta=0.1, seed=0, n_jobs=1)
    model = nt.DistributedLDA(8, init=data.B, max_iter=150, random_state=0)
    one, many = (model.set_params(n_shards=s).fit(data.corpus).beta_.sum() for s in (1, 8))
    assert many == pytest.approx(one, rel=0.3)


def test_each_shard_sweeps_against_the_counts_of_all(data, monkeypatch):
    chain, seen, sweep = chain_of(data.corpus, 4, 5), [], Chain.sweep
    N = recount(data.corpus, topics_of(chain), 5)
    chain.learn(5, 5)
    chain.add_counts(2, np.full(200, 3, np.int32))  # the twins' pseudo-counts must reach them too
    N[:, 2] += 3

    def watched(own, shuffle):
        used = own.corpus.frequencies > 0
        assert_array_equal(own.N[own.layout.rows, :5][used], N[used])
        assert_array_equal(own.T, N.sum(axis=0))
        assert_array_equal(own.beta, chain.beta)
        seen.append(own.seed)
        sweep(own, shuffle)

    monkeypatch.setattr(Chain, "sweep", watched)
    chain.sweep()
    assert len(set(seen)) == 4


@pytest.mark.parametrize("start", ["random", "B"])
@pytest.mark.parametrize("priors", [{}, {"alpha": 0.2, "beta": 0.05}])
def test_one_shard_is_the_plain_chain(data, start, priors):
    same = {"init": data.B if start == "B" else start, "max_iter": 80, "random_state": 3} | priors
    ours = nt.DistributedLDA(5, n_shards=1, **same).fit(data.corpus)
    plain = nt.GibbsLDA(5, burn_in=40, thin=10, tol=None, **same).fit(data.corpus)
    assert_array_equal(ours.shares_, np.bincount(plain.assignments_) / len(plain.assignments_))
    assert_allclose(ours.B_, plain.B_, rtol=1e-10)
    assert_allclose(ours.alpha_, plain.alpha_, rtol=1e-10)


@given(counts, st.data())
def test_Q_is_the_whole_corpus_s(X, data):
    X[0, 0] += 2
    corpus = nt.Corpus(X)
    Q = spectral.ShardedCooccurrence(pool_of(corpus, data.draw(st.integers(1, len(X)))))
    paired = X[X.sum(axis=1) > 1]
    exact = sum((np.outer(x, x) - np.diag(x)) / (x.sum() - 1) for x in paired) / paired.sum()
    assert_allclose(Q @ np.eye(X.shape[1]), exact, atol=1e-6)
    assert_allclose(Q.p, exact.sum(axis=1))
    assert_allclose(Q.support, Cooccurrence(corpus, Workers()).support)


@pytest.mark.parametrize("shards", [1, 7])
def test_the_spectrum_and_the_start_are_the_whole_corpus_s(data, shards, monkeypatch):
    monkeypatch.setattr(spectral, "MOST_ENTRIES", 1)  # so that V goes in several calls
    corpus, pool = data.corpus, pool_of(data.corpus, shards)
    ours = spectrum(spectral.ShardedCooccurrence(pool), 12, 0)
    whole = spectrum(Cooccurrence(corpus, Workers()), 12, 0)
    assert_allclose(ours.values[:12], whole.values[:12], atol=1e-5)
    B = spectral.spectral_start(pool, corpus.frequencies, 5, 0, Workers())
    assert_allclose(B, spectral_start(corpus, 5, 0, Workers()), atol=1e-5)


def test_the_walk_within_topics_is_the_whole_corpus_s(data):
    chain = chain_of(data.corpus, 5, 4, sweeps=30)
    walks = Walks(chain)
    v = np.random.default_rng(0).standard_normal(len(walks.terms))
    _, values, growths = walks.power(np.tile(v, 2))
    for k, tokens in enumerate(whole_test.tokens_by_topic(data.corpus, topics_of(chain), chain.T)):
        documents, terms = (np.unique(x, return_inverse=True)[1].astype(np.uint32) for x in tokens)
        sizes, own = np.bincount(documents), v[walks.edges[k] : walks.edges[k + 1]]
        weights = 1 / (sizes + whole_test.EVEN_LENGTH)
        expected = whole_test._power(documents, terms, sizes, weights, own.copy())
        assert (values[k], growths[k]) == pytest.approx(expected, abs=1e-4)


@pytest.fixture(scope="module")
def merged():
    """A corpus sorted by topic, and a start with topics 0 and 1 in one, and topic 2 twice."""
    data = nt.generate("idealized", d=400, r=4, n=800, m=30, seed=0, n_jobs=1)
    B = data.B[:, [0, 2, 2, 3]]
    B[:, 0] = data.B[:, :2].mean(axis=1)
    return data.B, data.corpus[np.argsort(data.document_labels)], B


@pytest.mark.parametrize("most", [2000, 100_000])
def test_a_topic_that_hides_two_is_seen_though_no_shard_holds_both(merged, most, monkeypatch):
    monkeypatch.setattr("nmftopics.distributed.residuals.MOST_TOKENS", most)
    truth, corpus, B = merged
    tests = residuals(chain_of(corpus, 4, 3, B[:, [0, 1, 3]], sweeps=0))
    assert tests[0].excess > 2
    assert max(test.excess for test in tests[1:]) < whole_test.SUSPECT
    first = truth[tests[0].terms, 0] > 0
    assert abs(tests[0].share[first].mean() - tests[0].share[~first].mean()) > 0.95


def test_a_lost_topic_is_repaired(merged):
    truth, corpus, B = merged
    model = nt.DistributedLDA(4, n_shards=4, init=B, random_state=0).fit(corpus)
    assert model.n_repairs_ == 1
    assert nt.recovery_error(truth, model.B_).B_l1_worst < 0.15
    plain = model.set_params(max_iter=50).fit(corpus)
    assert nt.recovery_error(truth, plain.B_).B_l1_worst > 0.5
    assert not hasattr(plain, "n_repairs_")


@pytest.mark.parametrize(("family", "groups"), [("correlated", 10), ("lda", 1)])
def test_correlated_topics_get_the_mixture_prior(family, groups):
    more = {"alpha": 0.3} if family == "lda" else {}
    data = nt.generate(family, d=300, r=8, n=2000, m=80, seed=0, n_jobs=1, **more)
    X = np.vstack([data.corpus.counts.toarray(), np.zeros((3, 300), int)])
    parts = [*np.array_split(X[:-3], 3), X[-3:]]  # and a shard with no token
    pool = Pool([lambda threads, X=X: nt.Corpus(X) for X in parts], Workers())
    search = ShardedSearch(pool, data.B, 0, Workers(), progress("", None))
    search.burn_in(8)
    assert len(search.chain.alphas) == groups
    assert len(set(np.concatenate(pool.ask(lambda shard: shard.chain.groups)))) > groups // 2
