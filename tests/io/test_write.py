"""Round trips, and files exchanged with gensim, scikit-learn and SciPy."""

import numpy as np
import pytest
from gensim import corpora
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse
from scipy.io import mmread
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

from nmftopics import Corpus, read_corpus, write_corpus
from nmftopics.io import formats

# Square, with the first and the last term unused and the last document empty.
X = [[0, 2, 0, 1, 0], [0, 0, 0, 0, 0], [0, 0, 12, 0, 0], [0, 1, 1, 1, 0], [0, 0, 0, 0, 0]]
WORDS = ["null", "café", "new york", "#1", "猫"]
CORPUS = Corpus(X, WORDS, ["a\nb", "", 3, "NA", "e"], ["x", "y", "x", "5%", "y"])
NAMES = ["c.uci", "docword.c.txt", "c.ldac", "c.mtx", "c.svmlight", "c.npz"]
GENSIM = {"mm": "MmCorpus", "uci": "UciCorpus", "blei": "BleiCorpus", "svm": "SvmLightCorpus"}


def content(corpus):
    labels = np.array(corpus.labels).tolist()
    return corpus.counts.toarray().tolist(), corpus.vocabulary, corpus.ids, labels


@pytest.mark.parametrize("ending", ["", ".gz"])
@pytest.mark.parametrize("name", NAMES)
def test_a_round_trip_keeps_everything_and_nothing_stale(tmp_path, name, ending):
    (tmp_path / "vocab.txt").write_text("v\nw\nx\ny\nz\n")  # of some other corpus
    path = tmp_path / (name + ending)
    for corpus in (CORPUS, Corpus(X)):
        write_corpus(corpus, path)
        assert content(read_corpus(path)) == content(corpus)
    assert not any("café".encode() in file.read_bytes() for file in tmp_path.iterdir())


@given(
    arrays(np.int64, array_shapes(min_dims=2, max_dims=2), elements=st.integers(0, 2**40)),
    st.sampled_from([name for name, kind in formats.FORMATS.items() if kind.write]),
)
def test_any_counts_come_back_under_any_name(tmp_path_factory, counts, format):
    path = tmp_path_factory.mktemp("trip") / "counts"
    write_corpus(counts, path, format=format)
    assert content(read_corpus(path)) == content(Corpus(counts))


@pytest.mark.parametrize("name", ["c.mtx", "c.svmlight"])
def test_a_file_sent_on_alone_still_says_its_layout(tmp_path, name):
    write_corpus(CORPUS, tmp_path / "home" / name)
    assert (
        read_corpus((tmp_path / "home" / name).rename(tmp_path / name)).counts.toarray().tolist()
        == X
    )


def test_a_tenx_folder_has_genes_as_rows(tmp_path):
    corpus = Corpus(X, WORDS, list("abcde"))
    write_corpus(corpus, tmp_path, format="10x")
    assert mmread(tmp_path / "matrix.mtx.gz").T.toarray().tolist() == X
    assert content(read_corpus(tmp_path)) == content(corpus)
    (tmp_path / "matrix.mtx.gz.meta.json").unlink()
    assert content(read_corpus(tmp_path)) == content(corpus)


def test_counts_that_changed_do_not_get_the_old_names(tmp_path):
    path = tmp_path / "c.ldac"
    write_corpus(CORPUS, path)
    path.write_text(path.read_text().removesuffix("0\n"))
    with pytest.raises(ValueError, match=r"c.ldac is cut off or has changed since c.ldac.meta"):
        read_corpus(path)


def test_a_failed_write_changes_nothing(tmp_path, monkeypatch):
    def failing(corpus):
        yield "%%"
        raise OSError("disk full")

    write_corpus(CORPUS, tmp_path / "c.mtx")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(ValueError, match="would not survive"):
        write_corpus(Corpus([[1]], ["two\nlines"]), tmp_path / "c.mtx")
    with pytest.raises(ValueError, match="pass format= / --format"):
        write_corpus(CORPUS, tmp_path / "c.csv")
    broken = formats.FORMATS["matrix_market"]._replace(write=failing)
    monkeypatch.setitem(formats.FORMATS, "matrix_market", broken)
    with pytest.raises(OSError, match="disk full"):
        write_corpus(Corpus([[1]]), tmp_path / "c.mtx")
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize("ending", ["", ".gz"])
@pytest.mark.parametrize("words", [WORDS, None])
@pytest.mark.parametrize("suffix", GENSIM)
def test_gensim_reads_ours(tmp_path, suffix, words, ending):
    reader = getattr(corpora, GENSIM[suffix])
    path = tmp_path / f"c.{suffix}{ending}"
    write_corpus(Corpus(X, words), path)
    theirs = reader(str(path))
    assert [[dict(document).get(i, 0) for i in range(5)] for document in theirs] == X
    if words and suffix == "blei":
        assert list(theirs.id2word.values()) == WORDS


@pytest.mark.parametrize("suffix", [*GENSIM, "mallet"])
def test_we_read_gensims(tmp_path, suffix):
    writer = getattr(corpora, GENSIM.get(suffix, "MalletCorpus"))
    documents = [[(i, count) for i, count in enumerate(row) if count] for row in X]
    path = tmp_path / f"c.{suffix}"
    writer.serialize(str(path), documents, id2word=dict(enumerate("vwxyz")))
    corpus = read_corpus(path, index_base=1 if suffix == "svm" else None)
    kept = {"svm": slice(4), "mallet": slice(1, 4)}.get(suffix, slice(5))  # these have no d
    assert np.array_equal(corpus.counts.toarray(), np.array(X)[:, kept])
    assert corpus.vocabulary == (None if suffix in ("mm", "svm") else list("vwxyz")[kept])


def test_scikit_learn_and_scipy_read_ours(tmp_path):
    for name in ("c.svm", "c.npz", "c.mtx"):
        write_corpus(CORPUS, tmp_path / name)
    counts, labels = load_svmlight_file(tmp_path / "c.svm", n_features=5)
    assert labels.tolist() == [1, 2, 1, 0, 2]
    for found in (counts, sparse.load_npz(tmp_path / "c.npz"), mmread(tmp_path / "c.mtx")):
        assert found.toarray().tolist() == X


@pytest.mark.parametrize("comment", [None, "made elsewhere"])
@pytest.mark.parametrize("base", [0, 1])
def test_we_read_scikit_learns(tmp_path, base, comment):
    path, y = tmp_path / "c.svm", [1, -1, 2, 1, 1]
    dump_svmlight_file(X, y, str(path), zero_based=not base, comment=comment, query_id=range(5))
    (tmp_path / "c.vocab").write_text("\n".join(WORDS), "utf-8")
    assert content(read_corpus(path, index_base=None if comment else base)) == (X, WORDS, None, y)


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "bsr", "dia"])
def test_we_read_scipys(tmp_path, layout):
    sparse.save_npz(tmp_path / "c.npz", sparse.coo_array(X[:4]).asformat(layout))
    assert read_corpus(tmp_path / "c.npz").counts.toarray().tolist() == X[:4]


@pytest.mark.parametrize("query", [None, range(5)])
def test_we_read_scikit_learns_rows_of_many_labels_or_none(tmp_path, query):
    y = np.array([[1, 0, 1], [0, 0, 0], [0, 0, 0], [0, 1, 0], [0, 0, 0]])
    dump_svmlight_file(X, y, str(tmp_path / "c.svm"), multilabel=True, query_id=query)
    counts, _, _, labels = content(read_corpus(tmp_path / "c.svm", index_base=0))
    assert (counts, labels) == ([row[:4] for row in X], ["0,2", "", "", "1", ""])
