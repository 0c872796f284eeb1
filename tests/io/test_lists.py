"""A header, quotes or row numbers never shift words, ids or labels."""

import pytest

from nmftopics import Corpus, read_corpus, write_corpus

WORDS, X = ["oak", "elm", "fir"], [[2, 1, 0], [0, 0, 4]]
COUNTS = {
    "c.ldac": "2 0:2 1:1\n1 2:4\n",
    "c.svm": "0 0:2 1:1\n0 2:4\n",
    "one.svm": "0 1:2 2:1\n0 3:4\n",
    "padded.uci": "2   \n3   \n3   \n1 1 2\n1 2 1\n2 3 4\n",
    "c.mtx": "%%MatrixMarket matrix coordinate real general\n2 3 3\n1 1 2\n1 2 1\n2 3 4\n",
}


@pytest.mark.parametrize("counts", COUNTS)
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("w.csv", '"x"\n"oak"\n"elm"\n"fir"\n'),
        ("w.txt", '"x"\n"oak"\n"elm"\n"fir"\n'),
        ("w.txt", '"oak"\n"elm"\n"fir"\n'),
        ("w.csv", "oak\nelm\nfir\n\n"),
        ("w.csv", '"","x"\n"1","oak"\n"2","elm"\n"3","fir"\n'),
        ("w.csv", '"";"tree"\n"4";"oak"\n"7";"elm"\n"9";"fir"\n'),
        ("w.txt", '"x"\n"1" "oak"\n"2" "elm"\n"3" "fir"\n'),
        ("w.txt", "x\n1 oak\n2 elm\n3 fir\n"),
        ("w.csv", ",0\n0,oak\n1,elm\n2,fir\n"),
        ("w.csv", 'My trees\n\n" word "\noak\n" elm"\nfir\n'),
        ("w.csv", "My trees\n\n,word\n0,oak\n1,elm\n2,fir\n"),
        ("w.txt", "My trees\n0\toak\n\n1\telm\n2\tfir\n"),
        ("w.txt", '"x" "n"\n"1" "oak" 7\n"2" "elm" 5\n"3" "fir" 5\n'),
        ("w.csv", "0\noak\nelm\nfir\n"),
        ("w.csv", "\ufeffWord\r\noak\r\nelm\r\nfir\r\n"),
        ("w.csv", "word,count\noak,2\nelm,1\nfir,3\n"),
        ("w.csv", "word,id\nfir,2\noak,0\nelm,1\n"),
        ("w.txt", "0\toak\n1\telm\n2\tfir\n"),
        ("w.txt", "2\n1\telm\t1\n2\tfir\t1\n0\toak\t1\n"),  # gensim's Dictionary.save_as_text
    ],
)
def test_a_vocabulary_as_programs_write_it(write, counts, name, text):
    corpus = read_corpus(write(counts, COUNTS[counts]), vocabulary=write(name, text))
    assert (corpus.counts.toarray().tolist(), corpus.vocabulary) == (X, WORDS)


@pytest.mark.parametrize("counts", ["c.ldac", "c.svm", "padded.uci", "c.mtx"])
@pytest.mark.parametrize(
    ("name", "top"),
    [
        ("w.txt", "x"),
        ("w.txt", "word"),
        ("w.txt", "Baum"),
        ("w.txt", "my trees"),
        ("w.csv", "tree"),
    ],
)
def test_a_doubtful_header_is_named(write, counts, name, top):
    words = write(name, "\n".join([top, *WORDS]))
    options = {"vocabulary": words, "rows": "documents"}
    if counts == "c.mtx" and top in ("x", "word"):  # its size settles it
        assert read_corpus(write(counts, COUNTS[counts]), **options).vocabulary == WORDS
    else:
        with pytest.raises(ValueError, match=f"header.*'{top}'|'{top}'.*header"):
            read_corpus(write(counts, COUNTS[counts]), **options)


@pytest.mark.parametrize(
    "words", [["x", "word", "id"], ["1 a", "2 b", "3 c"], ["a,b", "c,d", "e,f"], ['"', "0", "'"]]
)
def test_words_that_look_like_a_layout_are_words(write, words):
    path = write("c.ldac", COUNTS["c.ldac"])
    assert read_corpus(path, vocabulary=write("w.txt", "\n".join(words))).vocabulary == words


@pytest.mark.parametrize("format", ["ldac", "10x"])
def test_written_words_come_back_whatever_they_look_like(tmp_path, format):
    words = ['"x"', '"1,a"', '"2,b"', '"unused"']
    write_corpus(Corpus([[1, 1, 1, 0]], words), tmp_path / "c", format)
    assert read_corpus(tmp_path / "c").vocabulary == words


@pytest.mark.parametrize("kind", ["id", "label"])
@pytest.mark.parametrize(
    "text",
    [
        "b c\nNA\n",
        '"x"\n"b c"\nNA\n',
        '"","x"\n"1","b c"\n"2",NA\n',
        '"x"\n"1" "b c"\n"2" NA\n',
        ",0\n0,b c\n1,NA\n",
        "{kind}\nb c\nNA\n",
        "note,{kind}\nu,b c\nv,NA\n",
    ],
)
def test_ids_and_labels_as_programs_write_them(write, kind, text):
    source = {kind: write("list.txt", text.format(kind=kind))}
    for path in (write("c.ldac", COUNTS["c.ldac"]), write("t.txt", "oak\nelm\n")):
        assert list(getattr(read_corpus(path, **source), f"{kind}s")) == ["b c", "NA"]


def test_a_first_word_that_is_also_a_heading_is_kept(write):
    words = write("w.txt", "0\tword\n1\telm\n2\tfir\n")
    corpus = read_corpus(write("c.ldac", COUNTS["c.ldac"]), vocabulary=words)
    assert corpus.vocabulary == ["word", "elm", "fir"]


def test_ids_are_not_taken_for_the_labels_beside_them(write):
    with pytest.raises(ValueError, match="cannot tell which column is for label="):
        read_corpus(write("c.ldac", COUNTS["c.ldac"]), label=write("y.csv", "a,5\nb,5\n"))


def test_one_label_too_many_is_not_a_header(write):
    with pytest.raises(ValueError, match="has 3 lines, but there are 2 documents"):
        read_corpus(write("c.ldac", COUNTS["c.ldac"]), label=write("y.txt", "x\ny\nx\n"))
