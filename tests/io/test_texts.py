"""Text from lines, folders and tables."""

import csv
import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nmftopics import read_corpus
from nmftopics.io.read import holds_text, read_texts
from nmftopics.io.types import Texts

TEXTS = ["null", "", "NA nan", "café None"]
IDS, LABELS = ["007", "b", "c", "d"], ["x", "NA", "x", "y"]
COLUMNS = {"id": "id", "label": "kind"}
TABLE = 'id,kind,text\n007,x,null\nb,NA,\nc,x,"NA nan"\nd,y,café None\n'
JSON = """{"id": "007", "kind": "x", "text": "null"}
{"id": "b", "kind": "NA", "text": null}

{"text": "NA nan", "id": "c", "kind": "x", "more": [1]}
{"id": "d", "kind": "y", "text": "caf\\u00e9 None"}
"""


def write(path, content):
    data = content.encode() if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


@pytest.mark.parametrize("saved", ["plain", "windows", "gzip", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("t.csv", TABLE, COLUMNS),
        ("t.csv", TABLE.replace(",", ";") + ";;\n\n", COLUMNS),
        ("t.csv", "sep=,\n" + TABLE.replace("text", "Text").replace(",", ", "), COLUMNS),
        ("t.csv", TABLE.replace(",", "~"), COLUMNS | {"separator": "~"}),
        ("t.tsv", TABLE.replace(",", "\t"), COLUMNS),
        ("t.tsv", TABLE.replace(",", "\t").split("\n", 1)[1], {"id": 1, "label": "2", "text": 3}),
        ("t.csv", "Export of May,,\n\n" + TABLE, COLUMNS),
        ("t.csv", "Export of May, 2020\n" + TABLE.replace(",", ";"), COLUMNS),
        ("t.csv", TABLE, {"id": 1, "label": 2, "text": 3}),
        ("t.csv", TABLE.replace("id,kind,text", "0,1,2"), {"id": 0, "label": 1, "text": 2}),
        ("t.jsonl", JSON, COLUMNS),
        ("t.mallet", "007 x null\nb NA\nc\tx\tNA nan\nd y café None\n", {}),
        ("t.txt", "\n".join(TEXTS) + "\n", None),
        ("t.csv", "review\n" + "\n".join(TEXTS), None),
    ],
)
def test_every_format_gives_the_same_documents(tmp_path, name, content, options, saved):
    expected = Texts(TEXTS) if options is None else Texts(TEXTS, IDS, LABELS)
    options = dict(options or {})
    if saved == "windows":
        content = "\ufeff" + content.replace("\n", "\r\n")
    elif saved in ("utf-16", "cp1252"):
        content, options["encoding"] = content.encode(saved), saved
    path = write(tmp_path / (name + ".gz" * (saved == "gzip")), content)
    assert holds_text(path)
    assert read_texts(path, **options) == expected
    corpus = read_corpus(path, **options)
    assert corpus.vocabulary == ["café", "na", "nan", "none", "null"]
    assert (corpus.lengths.tolist(), corpus.ids) == ([1, 0, 2, 2], expected.ids)


@given(
    st.lists(st.text('ab ,;\t"\n\u2028').map(str.strip), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.booleans(),
)
def test_whatever_a_csv_writer_quotes_stays_in_its_document(tmp_path_factory, texts, mark, first):
    path = tmp_path_factory.mktemp("table") / "t.csv"
    rows = [["text", "n"], *([text, j] for j, text in enumerate(texts))]
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=mark).writerows(row if first else row[::-1] for row in rows)
    assert read_texts(path).texts == texts


def test_stray_quotes_in_tsv_do_not_join_documents(tmp_path):
    path = write(tmp_path / "t.tsv", 'id\ttext\n1\t"open\n2\tmiddle\n3\tshut"\n')
    assert read_texts(path).texts == ['"open', "middle", 'shut"']


def test_pandas_index_shows_a_header_above_numbered_columns(tmp_path):
    path = write(tmp_path / "t.csv", ",remark\n0,a fine film\n1,too long\n")
    assert read_texts(path, text=2).texts == ["a fine film", "too long"]


def test_a_long_cell_is_read(tmp_path):
    assert read_corpus(write(tmp_path / "t.csv", "text\n" + "word " * 50_000)).lengths == [50_000]


def test_groups_are_joined_in_order_of_appearance(tmp_path):
    path = write(tmp_path / "t.csv", "who,side,text\nzoe,l,one\nal,r,two\nzoe,l,three\n")
    found = read_texts(path, group_by="who", label="side")
    assert found == Texts(["one\nthree", "two"], ["zoe", "al"], ["l", "r"])


def test_a_folder_has_a_document_a_file(tmp_path):
    files = {"b/2.txt.gz": "two\nlines", "a/1": "", "a/.DS_Store": b"\xff", ".git/HEAD": "x"}
    for name, content in files.items():
        write(tmp_path / name, content)
    assert read_texts(tmp_path) == Texts(["", "two\nlines"], ["a/1", "b/2.txt"], ["a", "b"])
    write(tmp_path / "all.csv", TABLE)
    with pytest.raises(ValueError, match=r"such as .*all.csv, or pass format='folder'"):
        read_texts(tmp_path)
    assert len(read_texts(tmp_path, format="folder").texts) == 3


def test_a_folder_around_one_corpus_is_not_taken_for_its_documents(tmp_path):
    for name, content in {"text.txt": "ant\nbee\n", "labels.txt": "x\ny\n"}.items():
        write(tmp_path / name, content)
        with pytest.raises(ValueError, match=r"such as .*text.txt"):
            read_corpus(tmp_path)
    write(tmp_path / "c.ldac", "1 0:3\n")
    assert not holds_text(tmp_path)


def test_labels_and_stop_words_from_files(tmp_path):
    labels, stop = write(tmp_path / "y.txt", "x\ny\n"), write(tmp_path / "stop.txt", "Ant\n")
    corpus = read_corpus(
        write(tmp_path / "t.txt", "ant\nbee\n"), label=labels, stop_words=str(stop)
    )
    assert (corpus.labels.tolist(), corpus.vocabulary, corpus.dropped_terms) == (
        ["x", "y"],
        ["bee"],
        1,
    )


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("t.csv", "title,body\na,b\n", {}, "line 1: .*'title', 'body' with text= / --text"),
        ("t.csv", "the first document\nthe second\n", {}, "no header.*--text"),
        ("t.csv", "text,text\na,b\n", {}, "more than one column"),
        ("t.csv", "a,b;c\n1;x\n", {}, "separator= / --separator"),
        ("t.csv", 'n,text\n1,"a\nb"\n2,c,d\n', {}, "line 4: expected 2 fields"),
        ("t.csv", "n,text\n1,a\n2\n", {}, "line 3: expected 2 fields"),
        ("t.csv", 'n,text\n1,"a\n2,b\n', {}, "line 2: a quote is not closed"),
        ("t.csv", "n,text\n", {}, "no documents"),
        ("t.csv", "a,b\n", {"text": 0}, "a number from 1 to 2"),
        ("t.csv", TABLE, {"id": "kind"}, "line 4: the id is already on line 2.*--group-by"),
        ("t.csv", TABLE, {"group_by": "kind", "label": "id"}, "line 4: the group 'x'"),
        ("t.csv", TABLE.encode("cp1252"), {}, "line 5, is not UTF-8.*encoding= / --encoding"),
        ("t.txt", "text".encode("utf-16-le"), {}, "line 1, is not UTF-8"),
        ("t.txt", "2\n3\n1\n1 1 2\n", {}, "--format lines.*no words"),
        ("t.txt", "a\n", {"text": "body"}, "without columns"),
        ("t.mallet", "a x text\nb\n", {}, "line 2: expected a name, a label"),
        ("t.jsonl", '{"text": "a"}\n{"text": "b', {}, "line 2: expected one JSON object"),
        ("t.jsonl", '{"text": "a"}\n{"body": "b"}', {}, "line 2: .*'body' with text="),
        ("t.jsonl", '{"text": ["a"]}', {}, "line 1: 'text' must be a string"),
    ],
)
def test_an_ambiguous_or_damaged_file_is_named(tmp_path, name, content, options, message):
    with pytest.raises(ValueError, match=f"{name}.*{message}"):
        read_corpus(write(tmp_path / name, content), **options)


def test_names_match_in_either_unicode_form(tmp_path):
    table = write(tmp_path / "t.csv", "who,text\nZo\u00e9,ant\nZoe\u0301,bee\n")
    assert read_corpus(table, group_by="who").ids == ["Zo\u00e9"]
    counts = write(tmp_path / "c.ldac", "2 0:1 1:1\n")
    for other, first in [("tea", "caf\u00e9"), ("caf\u00e9", "cafe\u0301")]:
        write(tmp_path / "vocab.txt", f"cafe\u0301\n{other}\n")
        assert read_corpus(counts).vocabulary == [first, other]


def test_commas_in_a_tsv_header_are_not_one_column_of_text(tmp_path):
    with pytest.raises(ValueError, match="several columns, pass separator="):
        read_corpus(write(tmp_path / "t.tsv", "id,text\n1,ant\n"))
