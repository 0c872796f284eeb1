"""Ranking documents and users, from Python, the command line and the runner."""

import json
import shlex
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics.pairwise import cosine_similarity

import nmftopics as nt
from nmftopics import retrieval
from nmftopics.cli import main
from nmftopics.recovery.methods import ESTIMATORS

TEXTS = ["cat dog", "dog fur", "fur cat cat", "tax loan", "loan bank", "bank tax okapi", "", "the"]
IDS = list("abcdefgh")


@pytest.fixture(scope="module")
def model():
    texts = ["the cat dog fur cat dog fur", "the tax loan bank tax loan bank"] * 20
    corpus = nt.Corpus.from_texts(texts, stop_words=["the"])
    return nt.GibbsLDA(2, alpha=0.1, beta=0.01, random_state=0, n_jobs=1).fit(corpus)


@given(st.integers(0, 999), st.floats(0, 1))
def test_scores_are_the_blend_of_two_cosines(seed, blend):
    rng = np.random.default_rng(seed)
    X, queries = rng.poisson(1, (9, 6)) + np.eye(9, 6) + np.eye(9, 6, -3), 1 + np.eye(2, 6)
    svd, terms = TruncatedSVD(2, random_state=0).fit(X), TfidfTransformer().fit(X)
    latent, plain = (cosine_similarity(m.transform(queries), m.transform(X)) for m in (svd, terms))
    scores = nt.Index(svd, X, blend).scores(queries)
    assert scores == pytest.approx((1 - blend) * latent + blend * plain)
    assert nt.Index(None, X).scores(queries) == pytest.approx(plain)


def test_topics_find_a_document_without_the_word(model):
    assert set(nt.Index(model, TEXTS, ids=IDS).search("CAT", 3).id) == {"a", "b", "c"}
    assert nt.Index(None, TEXTS, ids=IDS).search("CAT").id.tolist() == ["c", "a"]


def test_a_blend_finds_words_that_the_model_lacks(model):
    alone, blended = nt.Index(model, TEXTS), nt.Index(model, TEXTS, 0.5)
    assert alone.search("okapi").empty
    assert blended.search("okapi").id.tolist() == [5]
    assert alone.unknown("the okapi cat") == ["okapi"]
    assert blended.unknown("the okapi yak") == ["yak"]


@pytest.mark.parametrize("blend", [0, 0.5, 1])
def test_empty_documents_match_nothing_and_are_nobodys_neighbours(model, blend, monkeypatch):
    monkeypatch.setattr(retrieval.index, "_BLOCK", 24)
    index = nt.Index(model, TEXTS, blend)
    nearest = index.neighbours(8)
    assert (nearest[6:] == -1).all()
    for j, rows in enumerate(nearest):
        assert not {j, 6, 7} & set(rows)
        assert index.like(j).id.tolist() == rows[rows >= 0].tolist()
    assert set(nearest[0, :2]) == {1, 2}
    scores = index.scores(["cat", "", "the yak"])
    assert np.isfinite(scores).tolist() == [[True] * 6 + [False] * 2] + [[False] * 8] * 2
    assert index.search("").empty


@pytest.mark.parametrize("name", sorted(ESTIMATORS.keys() - {"autoencoder"}))  # slow to compile
def test_every_method_can_search(name):
    data = nt.generate("idealized", d=60, r=3, n=150, m=40, seed=0, n_jobs=1)
    method = ESTIMATORS[name]()
    wanted = {"n_components": 3, "random_state": 0, "n_jobs": 1, "max_iter": 30}
    method.set_params(**{k: v for k, v in wanted.items() if k in method.get_params()})
    X = np.vstack([data.corpus.counts.toarray(), np.zeros((2, 60))])
    nearest = nt.Index(method.fit(data.corpus), X).neighbours(3)
    assert (nearest[150:] == -1).all()
    assert (data.document_labels[nearest[:150]] == data.document_labels[:, None]).mean() > 0.95


def test_neighbours_never_hold_all_the_pairs(monkeypatch):
    monkeypatch.setattr(retrieval.index, "_BLOCK", 2**16)
    n = 3000
    index = nt.Index(None, np.random.default_rng(0).poisson(1, (n, 5)))
    tracemalloc.start()
    index.neighbours(2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < n * n  # an eighth of the pairs' scores


@given(st.lists(st.sampled_from("xyz"), min_size=1, max_size=12))
def test_merging_counts_is_joining_texts(users):
    texts = [TEXTS[j % 8] for j in range(len(users))]
    merged = nt.merge_users(nt.Corpus.from_texts(texts, stop_words=None), users)
    joined = pd.Series(texts).groupby(np.array(users), sort=False).agg(" ".join)
    expected = nt.Corpus.from_texts(joined, stop_words=None)
    assert (merged.ids, merged.vocabulary) == (joined.index.tolist(), expected.vocabulary)
    assert (merged.counts != expected.counts).nnz == 0


def test_users_are_ranked_by_their_share(model):
    users = nt.Corpus.from_texts(["tax loan", "cat tax", "dog fur", "yak"], "wxyz", None)
    pets, shares = model.B_[model.vocabulary_.index("cat")].argmax(), model.transform(users)
    by_topic = nt.rank_users(model, users, topic=pets)
    assert by_topic.id.tolist() == ["y", "x", "w"]
    assert by_topic.score.tolist() == pytest.approx(shares[[2, 1, 0], pets])
    with pytest.warns(UserWarning, match="yak"):
        by_words = nt.rank_users(model, users, words=["Cat", "yak"], k=2)
    assert by_words.score.tolist() == pytest.approx(by_topic.score[:2].tolist(), abs=0.01)
    both = nt.rank_users(model, users, words="cat tax")
    assert both.score.tolist() == pytest.approx([0.5] * 3, abs=0.02)
    most = nt.rank_users(model, users, words="cat dog tax")
    assert most.score.tolist() == pytest.approx(by_topic.score.tolist(), abs=0.01)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda m: nt.Index(m, TEXTS, 2), "blend"),
        (lambda m: nt.Index(nt.GibbsLDA(), TEXTS), "not fitted"),
        (lambda m: nt.Index(m, np.eye(3)), "3 features"),
        (lambda m: nt.Index(m, TEXTS).search("cat", 0), "k must"),
        (lambda m: nt.Index(m, TEXTS).search(["cat", "dog"]), "one query"),
        (lambda m: nt.Index(m, TEXTS).like(8), "no documents have the id 8"),
        (lambda m: nt.Index(m, TEXTS, ids="aabcdefg").like("a"), "2 documents have"),
        (lambda m: nt.Index(None, np.eye(3)).search("cat"), "no vocabulary"),
        (lambda m: nt.merge_users(np.eye(2), ["x"]), "1 entries"),
        (lambda m: nt.merge_users(np.eye(2), ["x", None]), "document 1"),
        (lambda m: nt.rank_users(m, TEXTS), "either"),
        (lambda m: nt.rank_users(m, TEXTS, topic=2), "from 0 to 1"),
        (lambda m: nt.rank_users(m, TEXTS, words="yak"), "none of the seed"),
        (lambda m: nt.rank_users(TruncatedSVD(1).fit(np.eye(3)), np.eye(3), topic=0), "no topics"),
    ],
)
def test_bad_input(model, call, cause):
    with pytest.raises(ValueError, match=cause):
        call(model)


def test_the_command(model, tmp_path, monkeypatch, capsys):
    def run(line, status=0):
        with pytest.raises(SystemExit) as stop:
            main(shlex.split(f"search m.model {line} --jobs 1"))
        assert stop.value.code == status
        return "".join(capsys.readouterr()[: 1 if "--json" in line else 2])

    monkeypatch.chdir(tmp_path)
    model.save("m.model")
    pd.DataFrame({"key": IDS, "body": [*TEXTS[:2], "fur\x1b cat\ncat", *TEXTS[3:]]}).to_csv("t.csv")
    texts = "t.csv --text body --id key"
    found = json.loads(run(f"{texts} 'the cat yak' --blend 0.5 -k 3 --json"))
    expected = nt.Index(model, TEXTS, 0.5).search("cat", 3)
    assert (found["ids"], found["unknown_words"]) == (["c", "a", "b"], ["yak"])
    assert found["scores"] == pytest.approx(expected.score.tolist())
    assert "fur\\x1b cat cat" in run(f"{texts} cat")
    assert set(json.loads(run(f"{texts} --like d -k 2 --json"))["ids"]) == {"e", "f"}
    assert json.loads(run(f"{texts} --like g --json"))["ids"] == []
    assert "No document matches" in run(f"{texts} yak")
    assert "no documents have the id 'q'" in run(f"{texts} --like q", 1)
    assert "either" in run(texts, 1)
    assert "either" in run(f"{texts} cat --like a", 1)
    nt.write_corpus(nt.Corpus.from_texts(TEXTS), "counts.npz")
    assert set(json.loads(run("counts.npz --like 0 -k 2 --json"))["ids"]) == {1, 2}


def test_the_quick_experiment_puts_every_reduction_above_term_matching(tmp_path):
    table = nt.run_experiment("retrieval", quick=True, n_jobs=1, out=tmp_path)
    assert set(table.failure) == {""}
    assert (tmp_path / "figure.png").exists()
    scores = table.groupby("method").MAP.mean()
    assert scores.drop("term matching").min() > scores["term matching"] + 0.05


@pytest.mark.skipif(not nt.datasets.available("med"), reason="needs MED in NMFTOPICS_DATA")
def test_lsi_beats_term_matching_on_med():
    table = nt.run_experiment(
        "judged",
        settings={"data": "med", "r": 100},
        methods=["tfidf", "lsi"],
        measures=["mean_average_precision"],
        seeds=1,
        n_jobs=1,
    )
    terms, lsi = table.mean_average_precision
    assert lsi > terms + 0.05 > 0.45
