"""Cases that topic-model libraries are known to get wrong."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import nmftopics as nt
from nmftopics.cli import main
from nmftopics.core.archive import MANIFEST, VERSION
from nmftopics.recovery.methods import ESTIMATORS, METHODS

SAVED = Path(__file__).with_name("saved")
DOCUMENTS = ["aaab", "abbb", "cccd", "cddd", "eeef", "efff"]
PAIRS = np.kron(np.eye(3), [[0.5], [0.5]])


def letters(documents):
    return nt.Corpus([[text.count(w) for w in "abcdef"] for text in documents], list("abcdef"))


SIX = letters(DOCUMENTS)


@pytest.fixture(params=METHODS)
def make(request):
    return lambda r=3, n_jobs=1: METHODS[request.param](r, random_state=0, n_jobs=n_jobs)


def holding(model, B, vocabulary=None):
    """Give an estimator these topics, as if it had found them."""
    model.B_, model.alpha_ = B, np.full(B.shape[1], 0.1)
    model.vocabulary_, model.tokenizer_ = vocabulary, None
    return model


def test_empty_document(make):
    corpus = letters([DOCUMENTS[0], "", *DOCUMENTS[1:]])
    model = make().fit(corpus)
    assert np.flatnonzero(corpus.lengths == 0).tolist() == [1]
    for mixtures in (model.transform(corpus), model.C_.T):
        assert mixtures.shape == (7, 3)
        assert_allclose(mixtures.sum(axis=1), 1)
        assert_allclose(mixtures[1], model.alpha_ / model.alpha_.sum())
    assert_array_equal(np.delete(model.transform(corpus), 1, axis=0), model.transform(SIX))


def test_seed(make):
    corpus = letters(DOCUMENTS * 500)
    first, *others = (make(n_jobs=jobs).fit(corpus) for jobs in (1, 1, 2, 4))
    for other in others:
        assert_array_equal(other.B_, first.B_)
        assert_array_equal(other.C_, first.C_)
        assert_array_equal(other.transform(corpus), first.transform(corpus))


def test_fold_in(make):
    model = make().fit(SIX)
    [alone] = model.transform(letters(["abc"]))
    batch = model.transform(letters(["efff", "aaab", "abc", "cddd", "eeef", "abbb", "cccd"]))
    for mixture in (*model.transform(letters(["abc", "abc"])), batch[2]):
        assert_allclose(mixture, alone, rtol=0, atol=1e-9)


def test_training_mixtures(make):
    assert_array_equal(make().fit_transform(SIX), make().fit(SIX).transform(SIX))


def test_perplexity_ignores_size(make):
    model, held_out = make().fit(SIX), ["abcab", "ddef", "ffeec"]
    once, twice = (nt.perplexity(model, letters(held_out * k)) for k in (1, 2))
    assert twice == pytest.approx(once, rel=1e-12)


def test_perplexity_of_true_topics():
    assert nt.perplexity(np.full((6, 1), 1 / 6), SIX, mixtures=np.ones((1, 6))) == pytest.approx(6)
    assert nt.perplexity(PAIRS, SIX, mixtures=2 * PAIRS.T) == pytest.approx(2, rel=1e-5)


def test_perplexity_ranks_fitted_models(make):
    assert nt.perplexity(make(3).fit(SIX), SIX) < nt.perplexity(make(1).fit(SIX), SIX)


@pytest.mark.parametrize("document", [[1] + [0] * 7, [0] * 7 + [1000], range(8)])
@pytest.mark.parametrize("r", [1, 3])
def test_perplexity_scale(document, r):
    assert nt.perplexity(np.full((8, r), 1 / 8), [list(document)]) == pytest.approx(8)


def test_nan(make):
    model = holding(make(2), np.array([[1, 1e-40], [1, 2e-40]], np.float32).T)
    [mixture] = model.transform([[0, 1000]])
    assert mixture.sum() == pytest.approx(1)
    assert mixture[1] > 0.99


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_tf_idf(make, form):
    weights = form([[0.3, 0.9], [0.8, 0.6]])
    for use in (make(2).fit, holding(make(2), np.eye(2)).transform):
        if make().takes_fractions:  # and they are not rounded
            mixtures = holding(make(2), np.eye(2)).transform(weights)
            assert_allclose(mixtures, [[2 / 7, 5 / 7], [9 / 16, 7 / 16]], rtol=1e-6)
            use(weights)
            continue
        with pytest.raises(ValueError, match="tf-idf"):
            use(weights)


@pytest.mark.parametrize("name", METHODS)
def test_overflow(name):
    corpus = nt.Corpus(np.array([[2_000_000_000, 2_000_000_000]], np.int32))
    assert corpus.lengths.tolist() == [corpus.frequencies.sum()] == [4_000_000_000]
    model = METHODS[name](1, random_state=0, n_jobs=1)
    if name in ("gibbs", "topic_model"):
        with pytest.raises(ValueError, match="4,000,000,000 tokens, past the sampler's limit"):
            model.fit(corpus)
    else:
        assert_allclose(model.fit(corpus).B_, 0.5)


@pytest.mark.parametrize(
    "path", sorted(SAVED.glob("v*/*.model")), ids=lambda p: "/".join(p.parts[-2:])
)
def test_saved_models(path):
    model = nt.load_model(path)
    assert type(model) is (ESTIMATORS | {"distributed": nt.DistributedLDA})[path.stem]
    assert model.tokenizer_.tokens("A z b") == ["a", "b"]
    mixtures = sparse.csr_array(model.transform([" ".join(text) for text in DOCUMENTS])).toarray()
    assert_allclose(mixtures, np.loadtxt(path.with_suffix(".txt")), atol=1e-4)


@pytest.mark.filterwarnings("ignore:left out")
@pytest.mark.parametrize("name", ["from_texts", "from_counts"])
def test_a_model_of_version_1_counts_texts_as_it_did(name, tmp_path, capsys):
    """The shares were written by that release, whose tokeniser kept these spellings apart."""
    saved = json.loads((SAVED / "spellings/shares.json").read_text())
    old = SAVED / f"spellings/{name}.model"
    nt.load_model(old).save(tmp_path / "again")
    (tmp_path / "new.txt").write_text("\n".join(saved["texts"]), "utf-8")
    for path in (old, tmp_path / "again"):
        assert_allclose(nt.load_model(path).transform(saved["texts"]), saved[name], atol=1e-5)
        with pytest.raises(SystemExit, match="0"):
            main(["transform", str(path), str(tmp_path / "new.txt"), "--json"])
        assert_allclose(json.loads(capsys.readouterr().out)["shares"], saved[name], atol=1e-5)


def test_every_method_has_a_saved_model():
    kept = {path.stem for path in SAVED.glob(f"v{VERSION}/*.model")}
    assert kept == {*ESTIMATORS, "distributed"}, "run python tests/saved/add_missing.py"


def test_an_unknown_version_is_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "model", "w") as archive:
        archive.writestr(MANIFEST, '{"version": 77, "kind": "model"}')
    with pytest.raises(ValueError, match="format version 77"):
        nt.load_model(tmp_path / "model")


@pytest.mark.parametrize("more", [{}, {"burn_in": 3, "thin": 2, "spread": True}])
def test_resume(tmp_path, more):
    def chain(sweeps):
        return nt.GibbsLDA(3, max_iter=sweeps, random_state=0, n_jobs=1, **more).fit(SIX)

    chain(10).save(tmp_path / "model")
    resumed = nt.load_model(tmp_path / "model").set_params(warm_start=True).fit(SIX)
    np.testing.assert_equal(
        vars(resumed.set_params(max_iter=20, warm_start=False)), vars(chain(20))
    )


def test_a_chain_of_version_1_resumes():
    model = nt.load_model(SAVED / "v1" / "gibbs.model")
    trace = model.log_likelihood_
    model.set_params(warm_start=True).fit(SIX)
    assert (model.n_iter_, model.n_readouts_) == (20, 10)
    assert_array_equal(model.log_likelihood_[:10], trace)


def test_topic_numbers(tmp_path, capsys, monkeypatch):
    corpus = letters(["aabb"] * 10 + ["cccd"] * 60 + ["eeef"] * 30)
    start = np.repeat([0, 1, 2], [40, 240, 120])
    model = nt.GibbsLDA(3, init=start, max_iter=0, alpha=1e-3, n_jobs=1).fit(corpus)
    for shares in (model.C_.mean(axis=1), model.transform(corpus).mean(axis=0)):
        assert_allclose(shares, [0.1, 0.6, 0.3], atol=1e-3)
    assert model.top_words(2)[1] == ["c", "d"]
    drawn = [text.get_text() for text in nt.plots.plot_top_words(model, 2, ax=Figure().gca()).texts]
    assert drawn[3:6] == ["topic 1", "c", "d"]

    monkeypatch.chdir(tmp_path)
    nt.write_corpus(corpus, "counts.mtx")
    fit = (
        f"fit counts.mtx -o m -r 3 --method gibbs --set init={str(start.tolist()).replace(' ', '')}"
    )
    for command, line in {
        f"{fit} --set max_iter=0 --set alpha=1e-3 --words 2": "1 60.0% c d",
        "score m counts.mtx": "1 -0.600 c d a b e f",
        "transform m counts.mtx": "id,topic_0,topic_1,topic_2",
    }.items():
        with pytest.raises(SystemExit, match="0"):
            main(command.split())
        lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
        assert line in lines
    assert np.loadtxt(lines[1:], delimiter=",")[:, 1:].sum(axis=0).argmax() == 1


def test_top_words(make):
    B, words = np.array([[0.2], [0.1], [0.7]]), ["zebra", "apple", "mango"]
    assert holding(make(1), B, words).top_words(3) == [["mango", "zebra", "apple"]]
    with pytest.raises(ValueError, match="2 words, but there are 3 terms"):
        make(1).fit(nt.Corpus([[2, 1, 7]], words[:2]))
    with pytest.raises(ValueError, match="2 words, but there are 3 terms"):
        nt.plots.plot_top_words(B, vocabulary=words[:2])


@pytest.mark.parametrize("copies", [1, 2])
def test_coherence(copies):
    reference = letters(["ab", "ab", "cd"] * copies)
    score = nt.coherence([["a", "b"], ["a", "c"], ["a", "b", "zebra"]], reference)
    assert_allclose(score.per_topic, [1, -1, 1])
    assert score.unknown_words == ["zebra"]
    with pytest.raises(ValueError, match="zebra"):
        nt.coherence([["a", "zebra"]], reference)


def test_anchors():
    assert sorted(nt.AnchorWords(3, n_jobs=1).fit(SIX).anchors_ // 2) == [0, 1, 2]
    with pytest.raises(ValueError, match=r"support.* 3\b"):
        nt.AnchorWords(4, n_jobs=1).fit(SIX)


PEAK = """
import numpy as np, nmftopics as nt
from scipy import sparse
rng = np.random.default_rng(0)
documents = np.repeat(np.arange(20_000), 10)
terms = 3 * (33_333 * rng.random(200_000) ** 3).astype(int) + documents % 3
X = sparse.coo_array((np.ones(200_000), (documents, terms)), shape=(20_000, 100_000))
assert sorted(nt.AnchorWords(3, random_state=0, n_jobs=1).fit(X).anchors_ % 3) == [0, 1, 2]
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_anchor_memory():
    kilobytes = subprocess.run([sys.executable, "-c", PEAK], stdout=subprocess.PIPE, check=True)
    assert int(kilobytes.stdout) < 1e6


def test_topic_count():
    corpus = nt.generate("idealized", d=60, r=3, n=500, m=50, seed=0, n_jobs=1).corpus
    model = nt.TopicModel(candidates=range(1, 7), random_state=0, n_jobs=1).fit(corpus)
    assert model.heldout_[:, 0].tolist() == [1, 2, 3, 4, 5, 6]
    assert np.all(model.heldout_[:2, 1] > 1.2 * model.heldout_[2, 1])
    assert model.n_components_ == 3


def test_external_model():
    topic, words = [[0.5, 0.3, 0.2]], ["c", "a", "b"]
    score = nt.perplexity(topic, letters(["ccd", "cc"]), vocabulary=words)
    assert score == pytest.approx(1 / 0.5, rel=1e-5)
    assert (score.unknown_words, score.unknown_tokens) == (["d"], 1)
    reference = letters(["ca", "ca", "b"])
    assert nt.coherence(topic, reference, vocabulary=words, k=2) == pytest.approx(1)
    assert nt.coherence(words, reference, k=2) == pytest.approx(1)
    assert nt.coherence(words, letters(["ca"])).unknown_words == ["b"]
