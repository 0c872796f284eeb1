from itertools import count

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse
from scipy.io import mmwrite

from nmftopics import generate, read_corpus
from nmftopics.io import numbers
from nmftopics.io.synthetic import save_synthetic

X = [[2, 0, 1], [0, 0, 0], [0, 12, 0], [0, 0, 0]]
WORDS = ["null", "café", "new york"]
BODY = "1 1 2\n1 3 1\n3 2 12\n"
BANNER = "%%MatrixMarket matrix coordinate integer general\n"
HEADERS = {"c.uci": "4\n3\n3\n", "c.mtx": BANNER + "% a comment\n4 3 3\n"}  # three lines each
each_format = pytest.mark.parametrize("name", HEADERS)


@pytest.mark.parametrize(
    ("name", "header", "vocabulary"),
    [
        ("docword.kos.txt.gz", "c.uci", "vocab.kos.txt"),
        ("c.uci", "c.uci", "c.uci.vocab"),
        ("counts.mtx.gz", "c.mtx", "vocab.txt.gz"),
        ("C.MM", "c.mtx", "C.vocab"),
    ],
)
def test_format_and_vocabulary_are_found(write, name, header, vocabulary):
    write(vocabulary, "\n".join(WORDS))
    corpus = read_corpus(write(name, HEADERS[header] + BODY))
    assert corpus.counts.toarray().tolist() == X
    assert corpus.vocabulary == WORDS


@each_format
@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "    \n"),
        lambda text: text.replace(" 1", "\t1"),
        lambda text: text.replace("12\n", "1.2e1\n"),
        lambda text: text + "\n \n",
        lambda text: text.replace(BODY, "3 2 12\n1 3 1\n1 1 2\n"),
        str.rstrip,
    ],
)
def test_files_as_people_save_them(write, name, change):
    write("vocab.txt", change("\n".join(WORDS) + "\n"))
    corpus = read_corpus(write(name, change(HEADERS[name] + BODY)))
    assert (corpus.counts.toarray().tolist(), corpus.vocabulary) == (X, WORDS)


@given(
    arrays(np.int64, array_shapes(min_dims=2, max_dims=2), elements=st.integers(0, 2**40)),
    st.sampled_from([np.asarray, np.float64, sparse.coo_array]),
    st.booleans(),
)
def test_reads_what_scipy_writes(tmp_path_factory, counts, container, symmetric):
    if symmetric:
        counts = (counts % 5) @ (counts % 5).T
    path = tmp_path_factory.mktemp("scipy") / "c.mtx"
    mmwrite(path, container(counts))
    assert np.array_equal(read_corpus(path, rows="documents").counts.toarray(), counts)


def test_orientation_by_vocabulary_or_option_and_never_silently(write):
    path = write("c.mtx", BANNER + "3 4 3\n1 1 2\n3 1 1\n2 3 12\n")
    with pytest.raises(ValueError, match="rows='terms' / --rows terms"):
        read_corpus(path)
    assert read_corpus(path, rows="terms").counts.toarray().tolist() == X
    write("vocab.txt", "\n".join(WORDS))
    assert read_corpus(path).counts.toarray().tolist() == X
    with pytest.raises(ValueError, match=r"vocab.txt has 3 words, but .*c.mtx has 4 terms"):
        read_corpus(path, rows="documents")
    assert read_corpus(path, rows="documents", vocabulary=False).vocabulary is None


def test_repeated_gene_symbols_stay_apart(write):
    write("features.tsv.gz", "E1\tCD4\tGene\nE2\tCD8\tGene\nE3\tCD4\tGene\n")
    corpus = read_corpus(write("matrix.mtx.gz", BANNER + "3 2 1\n3 1 5\n"))
    assert corpus.vocabulary == ["CD4", "CD8", "CD4#2"]
    assert corpus.counts.toarray().tolist() == [[0, 0, 5], [0, 0, 0]]


@each_format
@pytest.mark.parametrize("block", [1, 2**22])
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("0 1 1", "first id must be a whole number from 1 to 4"),
        ("1 4 1", "second id must be a whole number from 1 to 3"),
        ("1 2 -1", "count must be a whole"),
        ("1 2 1.5", "count must be a whole"),
        ("1 2 " + "9" * 30, "count must be a whole"),
        ("1 2 1e999", "count must be a whole"),
        ("1 2 nan", "expected two ids and a count"),
        ("1 2 1,200", "expected two ids and a count"),
        ("1 2 1\x002", "expected two ids and a count"),
        ("1 2", "expected two ids and a count"),
        ("1 2 1.0.0", "expected two ids and a count"),
        ("1  2.0", "expected two ids and a count"),
        (" 1 2", "expected two ids and a count"),
        ("1 2.5 1", "second id must be a whole"),
        ("1 2 .", "expected two ids and a count"),
        ("1  2", "expected two ids and a count"),
        ("1 2 ", "expected two ids and a count"),
        ("1 2 3 4", "expected two ids and a count"),
    ],
)
def test_a_damaged_line_is_named(write, monkeypatch, name, block, line, cause):
    monkeypatch.setattr(numbers, "_BLOCK", block)
    with pytest.raises(ValueError, match=f"{name}, line 6: .*{cause}"):
        read_corpus(write(name, f"{HEADERS[name]}1 1 2\n\n{line}\n3 2 12\n"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("c.uci", "", "line 1: expected the number of documents; found the end"),
        ("c.uci", "4\n-3\n3\n", "line 2: expected the number of words"),
        ("c.uci", BODY, "line 1: expected the number of documents"),
        ("c.uci", "4\n3\n4\n" + BODY, "3 entries, but its header says 4: it is cut off"),
        ("c.uci", "4\n3\n2\n" + BODY, "the header is wrong"),
        ("c.uci", "0\n3\n0\n", "empty corpus"),
        ("c.uci", "100000000\n3\n3\n" + BODY, "too large to be true"),
        ("c.uci", f"4\n3\n{10**15}\n" + BODY, "GB of memory"),
        ("c.uci", "4\n3\n0\n".encode("utf-16"), "not UTF-8"),
        ("c.mtx", "4 3 3\n" + BODY, "line 1: expected a banner"),
        ("c.mtx", BANNER + "4 3\n", "line 2: expected the numbers of rows, columns, entries"),
        ("c.mtx", BANNER + f"3 {10**30} 3\n" + BODY, "too large to be true"),
        ("c.mtx", "%%MatrixMarket matrix array real general\n9999999 9999999\n", "GB of memory"),
        ("c.mtx", "%%MatrixMarket matrix array integer general\n1 1\n1.5\n", "line 3: .*whole"),
        ("c.mtx", "%%MatrixMarket matrix array real general\n%\n1 2\n1\n1,2\n", "line 5"),
        ("c.mtx", "%%MatrixMarket matrix coordinate pattern general\n%\n1 1 1\n2 1\n", "line 4"),
        ("c.bin", BODY, "pass format= / --format"),
        ("c.mtx", BANNER + "4 3 2\n1 1\n2 1 3 1\n", "line 3: expected two ids"),
        ("c.ldac", "\n", "is empty"),
        ("c.ldac", "1 0:1\n3 0:1 1:2\n", "line 2: expected the line's number of pairs, 2"),
        ("c.ldac", "1 0:1\n2 0:1 1:", "line 2: expected id:count"),
        ("c.ldac", "0\n2 0:1:2 1\n", "line 2: expected id:count"),
        ("c.ldac", "0\n1 0:1.5\n", "line 2: the count must be a whole"),
        ("c.ldac", "0\n1 0:1.0.5\n", "line 2: expected id:count"),
        ("c.ldac", "0\n1 -1:1\n", "line 2: the id must be a whole"),
        ("c.ldac", "1 2000000000:1\n", "too large to be true"),
        ("c.ldac", "1 0:1\n0:1 2:1\n", "line 2: expected the line's number of pairs"),
        ("c.svm", "# Column indices are one-based\n1\n1 0:1\n", "line 3: .*ids start at 1"),
        ("c.npz", "text", "not a SciPy sparse matrix"),
        ("c.npz", "PK\x03\x04 and no more", "is damaged"),
    ],
)
def test_a_damaged_file_is_named(write, name, content, message):
    with pytest.raises(ValueError, match=f"{name}.*{message}"):
        read_corpus(write(name, content), rows="documents")


def test_a_tenx_folder_gives_cells_even_if_square(write, tmp_path):
    write("matrix.mtx", BANNER + "2 2 1\n1 2 5\n")
    write("genes.tsv", "E1\tCD4\nE2\tCD8\n")
    write("barcodes.tsv", "AA-1\nAC-1\n")
    corpus = read_corpus(tmp_path)
    assert (corpus.counts.toarray().tolist(), corpus.ids) == ([[0, 0], [5, 0]], ["AA-1", "AC-1"])


@pytest.mark.parametrize("block", [1, 2**20])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.ldac", "2 0:2 2:1\n0\n1 1:12\n0\n"),
        ("c.blei", "\ufeff2\t2:1.0  0:2.0 \r\n0 \r\n1 1:1.2e+01\r\n0 \r\n\r\n"),
        ("c.svm", "# note\n+1 qid:7 0:2 2:1 # 1:9\n-1\n1 1:5 1:7\n1 qid:8"),
    ],
)
def test_lines_of_pairs(write, monkeypatch, block, name, content):
    monkeypatch.setattr(numbers, "_BLOCK", block)
    corpus = read_corpus(write(name, content))
    assert corpus.counts.toarray().tolist() == X
    assert np.array(corpus.labels).tolist() == ([1, -1, 1, 1] if name == "c.svm" else None)


def test_index_base_is_never_guessed(write):
    path = write("c.svmlight", "0 1:4 2:5\n")
    with pytest.raises(ValueError, match="index_base=1 / --index-base 1"):
        read_corpus(path)
    assert read_corpus(path, index_base=0).counts.toarray().tolist() == [[0, 4, 5]]
    assert read_corpus(path, index_base=1).counts.toarray().tolist() == [[4, 5]]
    write("vocab.txt", "a\nb\n")  # from 0, id 2 would have no word
    assert read_corpus(path).counts.toarray().tolist() == [[4, 5]]
    write("vocab.txt", "a\nb\nc\n")
    with pytest.raises(ValueError, match="--index-base"):
        read_corpus(path)


@pytest.mark.parametrize("layout", ["csr", "csc"])
def test_npz_indices_are_checked(tmp_path, layout):
    arrays = {"data": [1], "indices": [9], "indptr": [0, 1, 1, 1], "shape": [3, 3]}
    np.savez(tmp_path / "c.npz", format=layout, **arrays)
    with pytest.raises(ValueError, match=r"c.npz is damaged.*must be < 3"):
        read_corpus(tmp_path / "c.npz")


def test_a_generated_corpus_is_told_from_a_scipy_matrix(tmp_path):
    data = generate("lda", d=20, r=2, n=5, m=10, seed=0)
    save_synthetic(data, tmp_path / "data.npz")
    assert read_corpus(tmp_path / "data.npz").fingerprint == data.corpus.fingerprint


@pytest.mark.parametrize("name", ["text", "group_by", "index_base"])
def test_an_option_without_effect_is_refused(write, name):
    with pytest.raises(ValueError, match=f"{name}= / --{name.replace('_', '-')} does not apply"):
        read_corpus(write("c.uci", HEADERS["c.uci"] + BODY), **{name: 1})


def test_cut_off_gzip(write):
    path = write("c.uci.gz", HEADERS["c.uci"] + BODY)
    path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(ValueError, match=r"c.uci.gz is cut off"):
        read_corpus(path)


@pytest.mark.parametrize(
    ("words", "message"),
    [("a\n\nb\nc", "line 2: expected a word"), ("a\nb\na", "line 3: .*already on line 1")],
)
def test_a_damaged_vocabulary_is_named(write, words, message):
    path = write("counts", HEADERS["c.uci"] + BODY)
    with pytest.raises(ValueError, match=f"words, {message}"):
        read_corpus(path, format="uci", vocabulary=write("words", words))


JUNK = st.text("0112 .-,\t\n\0e", max_size=8)


@given(st.lists(JUNK | st.from_regex(r"[1-9]0? [1-9] [0-9]{1,2}(\.0)?", fullmatch=True)))
def test_the_parser_takes_just_what_a_plain_split_agrees_with(lines):
    fields = [numbers.COUNT] * 3
    for block in ["\n".join(lines), *(f"1 1 1\n1 1 {line}" for line in lines)]:
        rows = [row for row in map(str.split, block.split("\n")) if row]
        if all(len(row) == 3 and all(map(is_count, row)) for row in rows):
            found = numbers.parse("file", block, count(1), fields, "numbers")
            assert np.transpose(found).tolist() == [[*map(float, row)] for row in rows]
        else:
            with pytest.raises(ValueError, match="file, line"):
                numbers.parse("file", block, count(1), fields, "numbers")


def is_count(cell):
    try:
        return 0 <= float(cell) <= numbers.COUNT.high and float(cell).is_integer()
    except ValueError:
        return False
