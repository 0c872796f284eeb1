"""Data sets, from made-up files in their layouts, and downloads from a server on loopback."""

import dataclasses
import gzip
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

import nmftopics as nt
from nmftopics import datasets

DOCWORD, WORDS = "2\n3\n3\n1 1 2\n1 3 1\n2 2 1\n", "ant\nbee\ncat\n"
BANNER = "%%MatrixMarket matrix coordinate integer general\n"
COLLECTION = {
    "docs.tsv.gz": '7\t"Ant ant, cat\n3\tbee\n',
    "queries.tsv": "1\tbees?\n2\tdogs\n5\tall\n",
    "qrels.tsv": "1\t3\n5\t3\n5\t7\n",
}
FILES = {
    "20ng": {
        "counts.mtx.gz": BANNER + "2 3 3\n1 1 2\n1 3 1\n2 2 1\n",
        "vocab.txt.gz": WORDS,
        "labels.txt.gz": "x\nNA\n",
    },
    "bbc_news": {"corpus.tsv.gz": "ant ant cat\ttrain\tx\nbee\ttest\tNA\n"},
    "bundestag": {"de.csv.gz": '"party","n","text"\n"x",1,"Ant , ant\ncat"\nNA,2,"bee"\n'},
    "cisi": COLLECTION,
    "kos": {"docword.kos.txt.gz": DOCWORD, "vocab.kos.txt": WORDS},
    "lee": {"lee_background.cor.gz": "Ant ant cat.\nBee"},
    "med": COLLECTION,
    "nips": {"docword.nips.txt.gz": DOCWORD, "vocab.nips.txt": WORDS},
    "search_snippets": {"text.txt.gz": "ant ant cat \nbee \n", "labels.txt": "x\nNA\n"},
    "tenx": {
        "matrix.mtx": BANNER + "3 2 3\n1 1 2\n3 1 1\n2 2 1\n",
        "genes.tsv": "E\tant\nE\tbee\nE\tcat\n",
        "barcodes.tsv": "7\n3\n",
    },
}


def packed(file, text):
    return gzip.compress(text.encode()) if file.endswith(".gz") else text.encode()


class Repository(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = self.server.files.get(self.path[1:])
        if body is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    """Every test here has its own folders, and a stand-in for the UCI repository."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Repository) as server:
        served = FILES["kos"] | FILES["nips"]
        server.files = {file: packed(file, text) for file, text in served.items()}
        server.asked, server.withheld = [], 0
        monkeypatch.setattr(datasets, "UCI", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")
        for name in ("kos", "nips"):
            small = dataclasses.replace(datasets.DATASETS[name], shape=(2, 3))
            monkeypatch.setitem(datasets.DATASETS, name, small)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("NMFTOPICS_DATA", str(tmp_path))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def place(folder, files):
    folder.mkdir()
    for file, text in files.items():
        (folder / file).write_bytes(packed(file, text))


def assert_is_the_corpus(corpus):
    assert corpus.counts.toarray().tolist() == [[2, 0, 1], [0, 1, 0]]
    assert corpus.vocabulary == ["ant", "bee", "cat"]


@pytest.mark.parametrize("windows", [False, True])
@pytest.mark.parametrize("name", datasets.NAMES)
def test_each_layout_is_read(name, windows, tmp_path, server):
    files = FILES[name]
    if windows:  # unpacked, then saved by an editor there
        files = {f.removesuffix(".gz"): "\ufeff" + files[f].replace("\n", "\r\n") for f in files}
    assert not datasets.available(name)
    place(tmp_path / name, files)
    corpus = datasets.load(name)
    assert_is_the_corpus(corpus)
    labelled = name in ("20ng", "bbc_news", "bundestag", "search_snippets")
    assert np.array(corpus.labels).tolist() == (["x", "NA"] if labelled else None)
    assert corpus.ids == (["7", "3"] if name in ("cisi", "med", "tenx") else None)
    assert not server.asked


def test_judgements_are_rows_of_the_corpus(tmp_path):
    place(tmp_path / "med", COLLECTION)
    queries = datasets.queries("med")
    assert (queries.ids, queries.texts) == (["1", "2", "5"], ["bees?", "dogs", "all"])
    assert [rows.tolist() for rows in queries.relevant] == [[1], [], [0, 1]]


def test_text_options_apply_or_are_refused(tmp_path):
    place(tmp_path / "lee", FILES["lee"])
    assert datasets.load("lee", stop_words=["ant"]).vocabulary == ["bee", "cat"]
    with pytest.raises(ValueError, match="kos comes as counts"):
        datasets.load("kos", min_df=2)


@pytest.mark.parametrize(
    ("name", "file", "text", "message"),
    [
        ("20ng", "labels.txt.gz", "x\n", "has 1 lines, but there are 2 documents"),
        ("bbc_news", "corpus.tsv.gz", "a\ttrain\tx\nb\ty\n", "line 2: expected 3 fields"),
        ("bundestag", "de.csv.gz", "side,text\nx,ant\n", "line 1: no column is called"),
        ("lee", "lee_background.cor.gz", "", "is empty"),
        ("med", "docs.tsv.gz", "3\tant\n3\tbee\n", "line 2: the id is already on line 1"),
        ("med", "docs.tsv.gz", "x\tant\n3\tbee\n", "line 1: expected a whole number"),
        ("bbc_news", "corpus.tsv.gz", "train\tant\tx\n", "line 1: expected train, val or test"),
        ("med", "qrels.tsv", "1\t3\n1\t4\n", "line 2: unknown query or document"),
    ],
)
def test_a_damaged_file_is_named(name, file, text, message, tmp_path):
    place(tmp_path / name, FILES[name] | {file: text})
    with pytest.raises(ValueError, match=f"{file}.*{message}"):
        (datasets.queries if name == "med" else datasets.load)(name)


def test_a_missing_data_set_says_where_to_get_and_put_it(tmp_path, monkeypatch, server):
    with pytest.raises(FileNotFoundError, match=r"MIND-Lab/OCTIS.*corpus\.tsv") as error:
        datasets.load("bbc_news")
    assert str(tmp_path / "bbc_news") in str(error.value)
    monkeypatch.delenv("NMFTOPICS_DATA")
    with pytest.raises(FileNotFoundError, match="set NMFTOPICS_DATA"):
        datasets.load("kos", download=False)
    with pytest.raises(ValueError, match="did you mean 'nips'"):
        datasets.credit("nip")
    assert not server.asked


@pytest.mark.parametrize("name", ["kos", "nips"])
def test_a_download_happens_once(name, server):
    for _ in range(2):
        assert_is_the_corpus(datasets.load(name))
    assert server.asked == [f"/{file}" for file in FILES[name]]
    assert "David Newman" in datasets.credit(name)


def test_downloads_at_the_same_time_do_not_clash():
    with ThreadPoolExecutor(4) as pool:
        for corpus in pool.map(datasets.load, ["kos"] * 4):
            assert_is_the_corpus(corpus)


@pytest.mark.parametrize("fault", ["missing", "cut off", "login page"])
def test_a_failed_download_leaves_nothing_and_can_be_retried(fault, server, tmp_path):
    words = server.files.pop("vocab.kos.txt")
    if fault != "missing":
        server.files["vocab.kos.txt"] = words if fault == "cut off" else b"<html>Log in</html>"
    server.withheld = int(fault == "cut off")
    with pytest.raises(OSError, match=r"cannot download kos.*then put docword\.kos\.txt"):
        datasets.load("kos")
    assert not list((tmp_path / "cache/kos").iterdir())
    server.files["vocab.kos.txt"], server.withheld = words, 0
    assert_is_the_corpus(datasets.load("kos"))


OTHER = {"docword.kos.txt.gz": "1\n3\n1\n1 1 2\n", "vocab.kos.txt": WORDS}


def test_a_download_of_another_shape_is_refused(server, tmp_path):
    server.files |= {file: packed(file, text) for file, text in OTHER.items()}
    with pytest.raises(OSError, match="1 documents and 3 terms, not 2 and 3"):
        datasets.load("kos")
    assert not list((tmp_path / "cache/kos").iterdir())


@pytest.mark.parametrize(
    "files", [OTHER, {"docword.kos.txt": "<html>", "vocab.kos.txt.gz": "<html>"}]
)
def test_a_bad_copy_in_the_cache_is_not_used(files, tmp_path):
    (tmp_path / "cache").mkdir()
    place(tmp_path / "cache/kos", files)
    assert not datasets.available("kos")
    with pytest.raises(FileNotFoundError, match="kos is missing"):
        datasets.load("kos", download=False)
    assert_is_the_corpus(datasets.load("kos"))


def test_labels_follow_their_documents():
    corpus = nt.Corpus(np.arange(1, 11)[:, None], labels=range(1, 11))
    for part in (*corpus.split(0.3), corpus[::-2], corpus[4]):
        assert np.array_equal(part.labels, part.lengths)
    with pytest.raises(ValueError, match="labels must hold 1 classes"):
        nt.Corpus([[1]], labels=["a", "b"])
