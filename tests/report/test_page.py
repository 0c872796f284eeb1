"""What the page holds, read without a browser."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.stats import binomtest, norm

import nmftopics as nt
from nmftopics.recovery.methods import METHODS
from nmftopics.report.view import top_by_lower_bound


@pytest.fixture
def report(tmp_path):
    def report(model, corpus, texts=None):
        nt.write_report(model, corpus, tmp_path / "report.html", texts)
        page = (tmp_path / "report.html").read_text("utf-8")
        return page, json.loads(re.search(r'id="data">(.*?)</script>', page, re.DOTALL)[1])

    return report


@pytest.fixture(scope="module")
def data():
    return nt.generate("idealized", d=60, r=3, n=200, m=30, seed=0)


def listed(content, k, kind):
    return {content["words"][str(i)][0]: share for i, share in content["topics"][k][kind]}


def names(content, k):
    return [document["name"] for document in content["topics"][k]["documents"]]


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)), max_size=12), st.integers(1, 5))
def test_ranking_is_by_wilsons_lower_bound(trials, k):
    hits, misses = np.reshape(trials, (-1, 2)).T.astype(int)
    level, m = 2 * norm.cdf(2) - 1, hits + misses
    bounds = {
        j: binomtest(hits[j], m[j]).proportion_ci(level, "wilson").low for j in np.flatnonzero(hits)
    }
    best = top_by_lower_bound(hits / np.maximum(m, 1), m, k)
    assert [bounds[j] for j in best] == pytest.approx(sorted(bounds.values(), reverse=True)[:k])


def test_an_exact_case(three, report):
    page, content = report(*three)
    assert [topic["size"] for topic in content["topics"]] == [0.1, 0.6, 0.3]
    coherences = [topic["coherence"] for topic in content["topics"]]
    assert coherences == pytest.approx(nt.coherence(*three).per_topic, rel=1e-3)
    assert list(listed(content, 1, "frequent")) == ["the", "mango", "apple"]
    distinctive = list(listed(content, 1, "distinctive").items())
    assert distinctive == [("mango", 1), ("apple", 1), ("the", 0.6)]
    assert names(content, 1) == ["fruit", "short"]  # never the empty one
    assert content["topics"][1]["documents"][0]["text"] == "the, mango, apple"
    assert "Documents with none of its words: 1." in page
    assert "True against recovered" not in page


def test_new_documents_are_matched_by_word(three, report):
    texts = ["unheard of", "banker  bank\nbank " + "unheard " * 100]
    page, content = report(three[0], nt.Corpus.from_texts(texts), pd.Series(texts, [7, 0]))
    assert [names(content, k) for k in range(3)] == [["document 1"]] * 3
    (document,) = content["topics"][2]["documents"]
    assert document["share"] > 0.9
    assert (document["tokens"], len(document["text"])) == (3, 320)
    assert document["text"].startswith("banker bank bank unheard")
    assert "folded in" in page
    assert "other words, left out: 102." in page


def test_a_corpus_without_a_pair_of_top_words(three, report):
    page, content = report(three[0], nt.Corpus.from_texts(["zebra"]))
    assert [topic["coherence"] for topic in content["topics"]] == [None] * 3
    assert "mean coherence" not in page


@pytest.mark.parametrize("method", METHODS)
def test_every_method_reports_its_convergence_and_error(method, data, report):
    model = METHODS[method](3, random_state=0, n_jobs=1).fit(data.corpus)
    page, content = report(model, data)
    error = nt.recovery_error(data.B, model.B_, data.C, model.C_)
    assert [content["partners"][str(k)]["topic"] for k in error.matching] == [0, 1, 2]
    assert f"error on B</dt><dd>{error.B_l1:.3f}" in page
    assert f"error on C</dt><dd>{error.C_l1:.3f}" in page
    assert ("does not iterate" in page) != hasattr(model, "n_iter_")
    assert ("Log-likelihood after each" in page) == hasattr(model, "log_likelihood_")


def test_an_unfinished_fit_says_so(data, report):
    chain = nt.GibbsLDA(3, max_iter=2, random_state=0, n_jobs=1).fit(data.corpus)
    assert "ran 2 sweeps. It ended with “reached max_iter" in report(chain, data.corpus)[0]
    model = nt.TopicModel(candidates=[2, 3], random_state=0, n_jobs=1).fit(data.corpus)
    model.converged_ = False
    page, _ = report(model, data.corpus.counts)
    assert "did not converge" in page
    assert "Held-out perplexity" in page


def test_missed_and_spurious_topics(data, given_model, report):
    fewer = given_model(data.corpus, data.B[:, [2, 0]], np.full((2, 200), 0.5))
    assert "Missed: true topic 1." in report(fewer, data)[0]
    B = np.c_[np.full(60, 1 / 60), data.B]
    page, content = report(given_model(data.corpus, B, np.r_[np.zeros((1, 200)), data.C]), data)
    assert "Spurious: topic 0." in page
    assert "error on B, symmetric</dt><dd>0.500" in page
    assert sorted(content["partners"]) == ["1", "2", "3"]
    assert names(content, 0) == []


@pytest.mark.parametrize(("n", "r", "limit"), [(1000, 1000, 3e6), (1_000_000, 2, 1e5)])
def test_size_is_bounded(n, r, limit, given_model, report):
    rng, d = np.random.default_rng(0), 500
    counts = sparse.csr_array((np.ones(n, int), rng.integers(d, size=n), np.arange(n + 1)))
    B, C = rng.dirichlet(np.full(d, 0.1), r).T, rng.dirichlet(np.ones(r), n).T
    corpus = nt.Corpus(counts)
    page, content = report(given_model(corpus, B, C), corpus, ["long text " * 100] * n)
    assert len(content["topics"]) == r
    assert len(page) < limit


def test_bad_input_leaves_the_old_file(three, data, tmp_path):
    (model, corpus), path = three, tmp_path / "report.html"
    path.write_text("old")
    for message, *arguments, texts in [
        ("fit it", nt.TopicModel(), corpus, None),
        ("fitted estimator", model.B_, corpus, None),
        ("5 strings", model, corpus, ["one"]),
        ("5 strings", model, corpus, "abcde"),
        ("item 2 is None", model, corpus, ["a", "b", None, "d", "e"]),
        ("none of the model's words", model, nt.Corpus.from_texts(["other"]), None),
        ("60 features", model, data, None),
    ]:
        with pytest.raises(ValueError, match=message):
            nt.write_report(*arguments, path, texts)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"
    with pytest.raises(OSError, match="cannot write"):
        nt.write_report(model, corpus, tmp_path)
