"""Tables of counts as R, pandas, NumPy and spreadsheets write them, and what is not one."""

import gzip
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nmftopics import read_corpus
from nmftopics.io.read import holds_text, read_texts

X = [[5, 3, 0, 0], [2, 6, 0, 0], [0, 0, 4, 4], [0, 0, 7, 1]]
WORDS, IDS = ["oak", "elm", "cod", "eel"], ["d1", "d2", "d3", "d4"]
FRAME = pd.DataFrame(X, IDS, WORDS)
BY_R = '"","oak","elm","cod","eel"\n"d1",5,3,0,0\n"d2",2,6,0,0\n"d3",0,0,4,4\n"d4",0,0,7,1\n'
CORNERLESS = BY_R.removeprefix('"",')
SHEETS = {"t.xlsx": pd.DataFrame.to_excel, "t.parquet": pd.DataFrame.to_parquet}


def content(path, **options):
    assert not holds_text(path, **options)
    corpus = read_corpus(path, **options)
    return corpus.counts.toarray().tolist(), corpus.vocabulary, corpus.ids


@pytest.mark.parametrize("name", ["t.csv", "t.tsv", "T.TXT", "t.txt.gz"])
@pytest.mark.parametrize(
    "text",
    [
        BY_R,
        BY_R.replace(",", ";"),
        CORNERLESS,
        CORNERLESS.replace(",", " "),
        CORNERLESS.replace(",", "\t").replace('"', ""),
        FRAME.to_csv(sep="\t"),
        FRAME.to_string(),
        FRAME.astype(float).to_csv(index_label="doc_id"),
        FRAME.astype(float).to_csv(sep=";", decimal=","),
        FRAME.assign(doc=IDS).to_csv(index=False),
        FRAME.rename_axis("doc_id").reset_index().to_csv(),
        FRAME.T.to_csv(index_label="term"),
        FRAME.assign(**{"": IDS}).to_csv(index=False),
        CORNERLESS.replace('"eel"', '"eel",'),  # after a spreadsheet has saved it
        "\ufeffsep=;\r\n" + FRAME.to_csv(sep=";", lineterminator=";;\r\n") + ";;;;;;\r\n",
        "Counts of May,,,,\n,,,,\n" + BY_R,
        "All the words of May and June\n\n" + CORNERLESS.replace(",", " "),
        "".join(f",{line}\n" for line in BY_R.splitlines()),
        FRAME[:2].to_csv() + FRAME[2:].to_csv(),
        FRAME.assign(All=8).to_csv() + "All,7,9,11,5,32\n",
    ],
)
def test_a_table_of_counts_is_read_as_counts(write, name, text):
    assert content(write(name, text)) == (X, WORDS, IDS)


@given(
    st.integers(2, 30),
    st.lists(
        st.sampled_from(["text", "NA", "null", "1990", "a b", "None", "é", "id", "5"]),
        min_size=2,
        unique=True,
    ),
    st.sampled_from(",;\t "),
    st.sampled_from(["t.csv", "t.txt"]),
    st.sampled_from([int, float]),
    st.sampled_from(["named", "numbered", "none"]),
    st.integers(0, 99),
)
def test_whatever_pandas_writes(tmp_path_factory, n, words, mark, name, kind, index, seed):
    words = [*words, "oak"]
    counts = np.random.default_rng(seed).poisson(2, (n, len(words)))
    counts[1, 0] = counts[0, 0]  # which no column of ids has
    ids = {"named": [f"d{j}" for j in range(n)], "numbered": [*map(str, range(n))]}.get(index)
    path = tmp_path_factory.mktemp("table") / name
    label = {"index_label": False} if mark == " " else {}
    pd.DataFrame(counts.astype(kind), ids, words).to_csv(path, sep=mark, index=bool(ids), **label)
    assert content(path) == (counts.tolist(), words, ids)


def test_rows_turns_a_table(write):
    path = write("t.csv", FRAME[:3].T.to_csv())
    assert content(path, rows="terms") == (X[:3], WORDS, IDS[:3])
    assert content(path)[1:] == (IDS[:3], WORDS)


@pytest.mark.parametrize("name", ["t.csv", "t.txt"])
def test_bare_numbers(write, tmp_path, name):
    path = tmp_path / name
    np.savetxt(path, X[:3], header="made on a Monday in May")
    assert content(path) == (X[:3], None, None)
    np.savetxt(path, X[:3], "%d", ",", header=",".join(WORDS))
    assert content(path) == (X[:3], WORDS, None)
    pd.DataFrame(X[:3]).to_csv(path, index=False)
    assert content(path) == (X[:3], None, None)
    FRAME[:3].to_csv(path, header=False)
    assert content(path) == (X[:3], None, IDS[:3])
    np.savetxt(path, np.transpose(X[:3]), "%d", "\t")
    write("vocab.txt", "\n".join(WORDS))
    assert content(path) == (X[:3], WORDS, None)


def test_a_header_is_not_overruled_by_a_vocabulary(write):
    words = write("vocab.txt", "a\nb\nc\nd\n")
    assert content(write("t.csv", BY_R))[1] == WORDS
    with pytest.raises(ValueError, match="names its own terms"):
        read_corpus(write("t.csv", BY_R), vocabulary=words)
    unnamed = FRAME.set_axis(["V1", "V2", "V3", "V4"], axis=1).to_csv()
    assert content(write("t.csv", unnamed), vocabulary=words) == (X, list("abcd"), IDS)


@pytest.mark.parametrize(
    ("first", "cells", "are_ids"),
    [
        ("id", [1, 2, 3, 4], True),
        ("ID", [907, 15, 33, 120], True),
        ("doc_id", [3, 1, 2, 0], True),
        ("id", [1.0, 2.0, 3.0, 4.0], True),
        ("id", [2, 0, 0, 1], False),
        ("ash", [1, 2, 3, 4], False),
    ],
)
def test_a_first_column_of_numbers_is_ids_or_a_term(write, first, cells, are_ids):
    frame = FRAME.set_axis(cells)
    _, words, ids = content(write("t.csv", frame.to_csv(index_label=first)))
    assert (words, ids) == ((WORDS, [*map(str, cells)]) if are_ids else ([first, *WORDS], None))


@pytest.mark.parametrize("name", ["t.csv", "t.txt"])
def test_columns_of_ids_and_labels(write, name):
    path = write(
        name, FRAME.assign(kind=list("ttff"), key=[7, 5, 1, 2], note=list("pqrs")).to_csv()
    )
    corpus = read_corpus(path, id="key", label="kind")
    assert (corpus.counts.toarray().tolist(), corpus.vocabulary) == (X, WORDS)
    assert (corpus.ids, corpus.labels.tolist()) == (list("7512"), list("ttff"))
    with pytest.raises(ValueError, match=r"line 1: .*'kind'.*--label"):
        read_corpus(path)
    labels = write("labels", "a\nb\nc\nd\n")
    assert read_corpus(write(name, BY_R), label=labels).labels.tolist() == list("abcd")


@pytest.mark.parametrize("name", ["t.csv", "t.txt"])
@pytest.mark.parametrize(
    "bad", ["NA", "", "0.5", "-1", "x", '"1,200"', "1.000", '"1,000"', "100%", "inf", "5%"]
)
@pytest.mark.parametrize("place", [(0, 0), (0, 1), (0, 3), (3, 0), (2, 3)])
@pytest.mark.parametrize("named", [True, False])
def test_a_bad_cell_is_named_by_its_line(write, name, bad, place, named):
    cells = np.array(X, object)
    cells[place] = bad
    rows = (
        [["", *WORDS], *([j, *row] for j, row in zip(IDS, cells, strict=True))] if named else cells
    )
    path = write(name, "".join(",".join(map(str, row)) + "\n" for row in rows))
    with pytest.raises(ValueError, match=f"{name}, line {place[0] + 1 + named}:"):
        read_corpus(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BY_R.replace("elm", "oak"), "line 1: the name is already"),
        (BY_R.replace("d3", "d1"), "line 4: the name is already on line 2"),
        ("0,1,2\n4,0,1\n2,2,0\n", "line 1: this may be a header or counts"),
        ("doc,1,1\nd1,4,0\nd2,2,2\n", "line 1: this may be a header or counts"),
        ("1 1 2\n1 3 1\n2 2 1\n2 3 5\n3 1 1\n3 2 2\n", "a document, a term and a count"),
        ("title\toak\telm\nMoby Dick\t1\t2\nWar and Peace\t3\t0\n", "'title'.*--id"),
        ("\toak\telm\tcod\nd1\t1\t\t\nd2\t\t2\t\nd3\t\t\t3\n", "line 2: .*blank"),
        ("doc\toak\telm\tcod\nd1\t1\t\t\nd2\t2\t\t\nd3\t\t\t3\n", "line 2: .*blank"),
        ("\toak\telm\nd1\tx\t2\n", "line 1: .*'oak'"),
        ("doc\tterm\tcount\nd1\toak\t2\nd1\telm\t3\n", "line 1: .*pivot it"),
        ("oak,elm\n1,2\n3,4,5\n1,1\n", "line 3: expected 2 cells"),
        ("oak elm fir ash\n1 2 0\n3 4 1\n", "line 2: expected 4 cells"),
    ],
)
def test_a_doubtful_table_is_refused(write, text, message):
    with pytest.raises(ValueError, match=message):
        read_corpus(write("t.txt", text))


@pytest.mark.parametrize(
    ("name", "text", "options", "n"),
    [
        ("t.csv", "id,year,stars,text\n1,1990,5,good\n2,1991,3,1984\n", {}, 2),
        ("t.csv", "text,year,stars\ngood,1990,5\nbad,1991,3\n", {}, 2),
        ("t.csv", "Text,a,b,c\n,1,2,3\nbad,1,3,4\n", {}, 2),
        ("t.csv", "text\nroute 66 1990\nflight 370 2014\n", {}, 2),
        ("t.csv", "id,text\n1,call 555 1234 99\n2,or 555 4321 11\n", {}, 2),
        ("t.csv", BY_R.replace('""', "doc"), {"text": "doc"}, 4),
        ("t.txt", "room 101\nflight 370\nroute 66\n", {}, 3),
        ("t.txt", "7 . Mai\n", {}, 1),
        ("t.txt", "on 12 May 1990\non 3 June 1991\n", {}, 2),
        ("t.txt", "in 1990, 1991, 1992\nnothing else was said\nof 3 or 4\n", {}, 3),
        ("t.txt", "a good film\t5\t2019\na very bad one\t1\t2020\n", {}, 2),
        ("t.txt", BY_R, {"format": "lines"}, 5),
    ],
)
def test_text_is_not_taken_for_counts(write, name, text, options, n):
    assert holds_text(write(name, text), **options)
    assert len(read_texts(write(name, text), **options).texts) == n


def test_texts_under_another_name_are_not_ids(write):
    path = write("t.csv", "remark,stars,votes\na fine film,5,2\nfar too long,1,0\n")
    assert holds_text(path)
    with pytest.raises(ValueError, match="no column is called 'text'"):
        read_corpus(path)
    assert content(path, id="remark")[1] == ["stars", "votes"]


@pytest.mark.parametrize("name", SHEETS)
def test_excel_and_parquet_hold_counts_or_texts(tmp_path, write, name):
    path, save = tmp_path / name, SHEETS[name]
    save(FRAME.astype(float), path)
    assert content(path) == (X, WORDS, IDS)
    assert content(write(f"{name}.gz", path.read_bytes())) == (X, WORDS, IDS)
    save(FRAME.T, path)
    assert content(path, rows="terms") == (X, WORDS, IDS)
    save(FRAME.mask(FRAME == 6), path)
    with pytest.raises(ValueError, match=f"{name}, line 3: expected a count"):
        read_corpus(path)
    save(pd.DataFrame({"n": [7, 8, 9], "y": [1, 0, 1], "text": ["NA null", None, "a\nb"]}), path)
    found = read_texts(path, id="n", label="y")
    assert (found.texts, found.ids, found.labels) == (["NA null", "", "a\nb"], [*"789"], [*"101"])
    path.write_bytes(gzip.compress(b"no table"))
    with pytest.raises(ValueError, match=f"{name} is damaged"):
        read_corpus(path)


def test_one_of_several_sheets_is_chosen(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "t.xlsx") as book:
        FRAME[:2].to_excel(book, sheet_name="May")
        FRAME.to_excel(book, sheet_name="June", startrow=2, startcol=1)
    with pytest.raises(ValueError, match="'May', 'June'; choose one with sheet="):
        read_corpus(path)
    assert content(path, sheet="june") == (X, WORDS, IDS)


@pytest.mark.parametrize(
    ("name", "module", "extra"),
    [
        ("t.xlsx", "openpyxl", "excel"),
        ("t.parquet", "pyarrow.parquet", "parquet"),
        ("t.h5ad", "anndata", "anndata"),
    ],
)
def test_a_missing_library_names_its_extra(write, monkeypatch, name, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ValueError, match=rf"nmftopics\[{extra}\]"):
        read_corpus(write(name, "x"))
