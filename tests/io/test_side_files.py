"""The files beside a corpus: which are read, and which a writer must leave alone."""

import builtins
import io
from contextlib import suppress
from pathlib import Path

import pytest

from nmftopics import Corpus, read_corpus, write_corpus
from nmftopics.io.read import files_read

BODY = "1 1 2\n2 2 1\n"
UCI, MTX = f"2\n2\n2\n{BODY}", "%%MatrixMarket matrix coordinate real general\n2 2 2\n" + BODY
WORDS = "oak\nelm\n"
NEW = [Corpus([[1, 2]]), Corpus([[1, 2]], ["cod", "eel"])]


@pytest.mark.parametrize("new", NEW)
@pytest.mark.parametrize(
    ("old", "words", "name"),
    [
        ("docword.k.txt", "vocab.k.txt", "docword.k.txt.gz"),
        ("docword.k.txt.gz", "vocab.k.txt", "docword.k.txt"),
        ("docword.k.txt.gz", "vocab.k.txt.gz", "docword.k.txt"),
        ("x.mtx.gz", "x.mtx.vocab", "x.mtx"),
        ("x.mtx.gz", "vocab.txt", "x.mtx"),
        ("x.mtx", "x.vocab", "x.mtx.gz"),
        ("x.mtx", "vocab.txt", "docword.txt"),
        (None, "x.mtx.vocab", "x.mtx"),
        (None, "x.ldac.vocab", "x.ldac"),
        (None, "vocab.k.txt", "docword.k.txt"),
    ],
)
def test_others_words_are_kept(write, tmp_path, old, words, name, new):
    before = write(words, WORDS).read_bytes()
    if old:
        write(old, MTX if "mtx" in old else UCI)
    if new.vocabulary and name != "docword.txt":
        with pytest.raises(ValueError, match="choose a new name"):
            write_corpus(new, tmp_path / name)
        assert not (tmp_path / name).exists()
    else:
        write_corpus(new, tmp_path / name)
        assert read_corpus(tmp_path / name).vocabulary == new.vocabulary
    assert (tmp_path / words).read_bytes() == before
    if old:
        assert read_corpus(tmp_path / old, rows="documents").vocabulary == WORDS.split()


@pytest.mark.parametrize("new", NEW)
@pytest.mark.parametrize("name", ["docword.k.txt", "x.mtx", "x.ldac"])
def test_a_gzipped_namesake_changes_nothing_that_was_written(tmp_path, name, new):
    write_corpus(Corpus([[3, 4]], WORDS.split()), tmp_path / name)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with suppress(ValueError):
        write_corpus(new, tmp_path / f"{name}.gz")
    assert {file: file.read_bytes() for file in before} == before


def test_a_corpus_can_be_packed_or_replaced_with_its_words(write, tmp_path):
    write("vocab.k.txt", WORDS)
    corpus = read_corpus(path := write("docword.k.txt", UCI))
    write_corpus(corpus, tmp_path / "docword.k.txt.gz")
    assert read_corpus(tmp_path / "docword.k.txt.gz").vocabulary == WORDS.split()
    write("x.mtx.vocab", WORDS)
    write_corpus(NEW[1], path := write("x.mtx", MTX))
    assert read_corpus(path).vocabulary == ["cod", "eel"]


@pytest.mark.parametrize(
    ("own", "name", "format"),
    [("x.mtx.meta.json", "x.mtx", None), ("ten/features.tsv.gz", "ten", "10x")],
)
def test_other_files_of_the_user_are_kept(write, tmp_path, own, name, format):
    before = write(own, '{"mine": 1}').read_bytes()
    with pytest.raises(ValueError, match=Path(own).name):
        write_corpus(NEW[1], tmp_path / name, format)
    assert (tmp_path / own).read_bytes() == before


@pytest.mark.parametrize(
    ("path", "options"),
    [
        ("docword.k.txt", {"label": "y", "stop_words": "stop.txt"}),
        ("docword.k.txt", {"vocabulary": "vocab.txt", "id": "y"}),
        ("docword.k.txt", {"vocabulary": False}),
        ("ours.mtx.gz", {}),
        ("ten", {}),
        ("ten/matrix.mtx", {"vocabulary": "vocab.txt"}),
        ("texts", {"label": "y"}),
        ("texts.csv", {"label": "y", "stop_words": "stop.txt"}),
        ("bare.txt", {}),
    ],
)
def test_files_read_are_those_that_are_opened(write, tmp_path, monkeypatch, path, options):
    files = {"docword.k.txt": UCI, "vocab.k.txt": WORDS, "vocab.txt": WORDS, "y": "p\nq\n"}
    files |= {"ten/matrix.mtx": MTX, "ten/genes.tsv": WORDS, "ten/barcodes.tsv": "A\nC\n"}
    files |= {"texts/a": "oak", "texts/b.gz": "elm", "texts/.hidden": "", "stop.txt": "oak"}
    for name, text in (files | {"texts.csv": "y,text\np,elm\n", "bare.txt": "1 2\n3 4\n"}).items():
        write(name, text)
    write_corpus(NEW[1], tmp_path / "ours.mtx.gz")
    monkeypatch.chdir(tmp_path)
    listed, opened, real = files_read(path, **options), set(), open

    def spy(file, *arguments, **keywords):
        opened.add(Path(file))
        return real(file, *arguments, **keywords)

    for module in (builtins, io):
        monkeypatch.setattr(module, "open", spy)
    read_corpus(path, **options)
    assert {file for file in opened if not file.is_absolute()} == set(listed)


def test_files_read_raises_nothing(write, tmp_path):
    unknown, words = write("c.bin", "?"), write("words", WORDS)
    assert files_read(tmp_path / "missing.mtx") == []
    assert files_read(unknown, vocabulary=words) == [unknown, words]
