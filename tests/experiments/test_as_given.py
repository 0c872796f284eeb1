"""A method runs as it was given, and an oracle reads the corpus that it was given."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.pipeline import make_pipeline

import nmftopics as nt
from nmftopics.core.synthetic import SyntheticCorpus
from nmftopics.experiments.data import Data
from nmftopics.recovery.adapter import Method

SIZE = {"d": 60, "r": 3, "n": 200, "m": 50}
DATA, OTHER = (nt.generate("lda", **SIZE, seed=seed) for seed in (0, 1))


def uniform(corpus, r, seed):
    return np.full((corpus.shape[1], r), 1 / corpus.shape[1])


class Plain:
    def __init__(self, n_components=7, random_state=None):
        self.n_components, self.random_state = n_components, random_state

    def fit(self, X):
        self.B_ = uniform(X, self.n_components, 0)


@pytest.mark.parametrize(
    ("method", "topics"),
    [
        (nt.GibbsLDA(10, max_iter=2), 10),
        (LatentDirichletAllocation(10, max_iter=1), 10),
        (NMF(tol=1), 60),
        (make_pipeline(TfidfTransformer(), LatentDirichletAllocation(10, max_iter=1)), 10),
        (Plain(), 7),
        (Plain, 3),
        ({"method": Plain, "n_components": 4}, 4),
        ({"method": Plain(), "n_components": 4}, 4),
        (partial(nt.GibbsLDA, max_iter=2), 3),
        (partial(nt.GibbsLDA, 10, max_iter=2), 10),
        (partial(Plain, n_components=5), 5),
        (uniform, 3),
        (partial(uniform, r=5), 5),
        (partial(uniform, seed=1), 3),
        ({"method": partial(uniform, r=5), "n_components": 4}, 4),
        (partial(lambda X, r, seed, n_components: uniform(X, n_components, 0), n_components=6), 6),
        (
            {
                "method": lambda X, r, s, n_components: uniform(X, n_components, 0),
                "n_components": 2,
            },
            2,
        ),
    ],
)
def test_only_a_name_a_class_or_a_function_is_handed_r(method, topics):
    table = nt.run_experiment("lda", settings=SIZE, methods=[method], seeds=1, n_jobs=1)
    assert (table.failure[0], table.topics_found[0]) == ("", topics)


def test_auto_stays_auto():
    assert Method("", nt.TopicModel("auto")).fit(DATA.corpus, 7, 0).model.n_components == "auto"


def test_an_instance_gets_the_seed_only_where_it_has_none():
    def seeds(model, read=lambda model: model.random_state):
        return [read(Method("", model).fit(DATA.corpus, 3, seed).model) for seed in (0, 1)]

    assert seeds(Plain(random_state=0)) == [0, 0]
    handed = seeds(original := Plain())
    assert len(set(handed) - {None}) == 2
    assert original.random_state is None
    assert seeds(make_pipeline(NMF(2, tol=1)), lambda model: model[-1].random_state) == handed


def test_a_stated_n_jobs_is_kept():
    def threads(target, **params):
        return Method("", target, {"max_iter": 1} | params).fit(DATA.corpus, 3, 0, 1).model.n_jobs

    assert threads(nt.GibbsLDA) == threads(nt.GibbsLDA(3)) == 1
    assert threads(nt.GibbsLDA, n_jobs=2) == threads(nt.GibbsLDA(3, n_jobs=2)) == 2


def test_the_reference_reads_only_the_corpus_and_the_truth():
    expected = nt.informed_reference(OTHER)[0]
    assert nt.recovery_error(OTHER.B, expected).B_l1 < 0.1
    kept = nt.generate("lda", **SIZE, seed=0, keep_topics=True)
    for data in (
        SyntheticCorpus(OTHER.corpus, OTHER.B, OTHER.C, 5),
        Data(corpus=OTHER.corpus, B=OTHER.B, C=OTHER.C),
        replace(kept, corpus=OTHER.corpus, B=OTHER.B, C=OTHER.C),
    ):
        assert np.array_equal(nt.informed_reference(data)[0], expected)
        table = nt.run_experiment(
            lambda seed, made=data: made, {}, ["informed_reference"], 1, n_jobs=1
        )
        assert table.B_l1[0] < 0.1


def test_the_reference_keeps_the_true_order_and_bears_impossible_tokens():
    data = nt.generate("idealized", **SIZE, seed=0)
    stray = data.corpus.counts.toarray() + np.eye(200, 60, dtype=int)
    B, _ = nt.informed_reference(replace(data, corpus=nt.Corpus(stray)))
    error = nt.recovery_error(data.B, B)
    assert (error.matching.tolist(), error.B_l1 < 0.1) == ([0, 1, 2], True)
    B, _ = nt.informed_reference(replace(data, corpus=OTHER.corpus))
    assert nt.recovery_error(OTHER.B, B).B_l1 < 0.5 < nt.recovery_error(data.B, B).B_l1


def test_the_reference_refuses_a_truth_that_does_not_fit():
    with pytest.raises(ValueError, match=r"100 documents.*got \(60, 3\) and \(3, 200\)"):
        nt.informed_reference(replace(DATA, corpus=DATA.corpus[:100]))
    with pytest.raises(ValueError, match="has no C"):
        nt.informed_reference(Data(corpus=DATA.corpus, B=DATA.B))


def test_rows_carry_every_sources_defaults():
    def row(source, **settings):
        return nt.run_experiment(source, {}, [uniform], 1, settings=settings, n_jobs=1).iloc[0]

    fitted = row("fitted", data="tsvd", r=3, sweeps=2, n=30)
    d, usual = len(nt.generate("tsvd", seed=0).B), nt.generate("lda", n=2, seed=0).recipe
    assert fitted[["d", "m", "alpha", "terms"]].tolist() == [d, usual["m"], 0.1, 0]
    stated = nt.generate("lda", **SIZE, alpha=row("lda", **SIZE).alpha, seed=0)
    assert np.array_equal(stated.C, DATA.C)
    assert row("fitted", data="tsvd", r=3, sweeps=2, terms=20, anchors=1, n=30).d == 23
    assert row("dataset", data="tsvd", r=3)[["held_out", "terms"]].tolist() == [0.1, 0]
    own = row(lambda seed, r=4, noise=0.5: Data(corpus=DATA.corpus))
    assert own[["r", "noise", "topics_found"]].tolist() == [4, 0.5, 4]
    assert "takes no r" in row(lambda seed: DATA, r=5).failure
