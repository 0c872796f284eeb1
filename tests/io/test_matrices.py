import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import io, sparse

from nmftopics.io.matrices import WRITERS, read_distributions, write_matrix
from nmftopics.io.spreadsheet import write_table
from nmftopics.io.tables.cells import numbered

B = np.array([[0, 1], [0.25, 0], [0.75, 0]])
WORDS = ["NA", "b, c", "1999"]


def read(folder, text, name="B.csv", size=3):
    (folder / name).write_bytes(text.encode())
    return read_distributions(folder / name, size)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("0,1\n0.25,0\n0.75,0", None),
        ("0,1\n0,1\n0.25,0\n0.75,0\n", None),
        ('"","V1","V2"\n"1",0,1\n"2",0.25,0\n"3",0.75,0\n', ["1", "2", "3"]),
        ('"";"V1";"V2"\n"NA";0;1\n"b, c";0,25;0\n"1999";0,75;0\n', WORDS),
        ('"V1" "V2"\n"NA" 0 1\n"b, c" 0.25 0\n"1999" 0.75 0\n', WORDS),
        ("# B, fitted\n  0.0e+00  1\n  2.5e-01  0\n  7.5e-01  0\n", None),
        (
            '\ufeffTopics,,,\r\n,,,\r\nw,1,2,\r\nNA,0%,100%,\r\n"b, c",25%,0%,\r\n1999,75%,0%,',
            WORDS,
        ),
        ("\tNA\tb, c\t1999\nt0\t0\t.25\t.75\nt1\t1\t0\t0\n", WORDS),
    ],
)
def test_csv_as_programs_write_it(tmp_path, text, rows):
    matrix = read(tmp_path, text)
    np.testing.assert_array_equal(matrix.values, B)
    assert matrix.rows == rows


@given(*[st.integers(1, 4)] * 2, *[st.booleans()] * 5, st.integers(0, 99))
def test_whatever_pandas_writes(tmp_path_factory, r, more, header, index, turn, named, pure, seed):
    d, rng = r + more + 1, np.random.default_rng(seed)
    values = np.eye(d)[:, rng.integers(d, size=r)] if pure else rng.dirichlet(np.ones(d), r).T
    table = pd.DataFrame(values, index=[f"w{i}" for i in range(d)] if named else None)
    text = (table.T if turn else table).to_csv(header=header, index=index)
    matrix = read(tmp_path_factory.getbasetemp(), text, size=d)
    np.testing.assert_allclose(matrix.values, values, rtol=1e-14, strict=True)
    assert matrix.rows == ([*map(str, table.index)] if (header if turn else index) else None)


@pytest.mark.parametrize("suffix", WRITERS)
def test_round_trip(tmp_path, suffix):
    values = np.random.default_rng(0).dirichlet(np.full(7, 0.02), 3).T
    for matrix in (values, values.T):
        write_matrix(matrix, path := tmp_path / f"B.{suffix}")
        np.testing.assert_allclose(read_distributions(path).values, values, rtol=1e-15)


def test_sparse_matrix_market(tmp_path):
    io.mmwrite(tmp_path / "B.mtx", sparse.coo_array(B))
    np.testing.assert_array_equal(read_distributions(tmp_path / "B.mtx").values, B)


def test_formulas_are_written_as_text_and_read_as_typed(tmp_path):
    words = ["=1+1", "@é", "'tis"]
    with (tmp_path / "B.csv").open("wb") as file:
        write_table(pd.DataFrame({"word": words, "-a": B[:, 0], "b": B[:, 1]}), file)
    assert (tmp_path / "B.csv").read_bytes().startswith("\ufeffword,'-a,b\r\n'=1+1,0.0,".encode())
    assert read_distributions(tmp_path / "B.csv")[1:3] == (words, ["-a", "b"])


def test_rounding_is_mended_aloud(tmp_path):
    with pytest.warns(UserWarning, match="rounded"):
        np.testing.assert_allclose(read(tmp_path, "0.333\n" * 3).values, 1 / 3)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("B.csv", "\n", "no numbers"),
        ("B.csv", ",0.5\n0.5,0\n0.5,0.5\n", "line 1: expected a probability"),
        ("B.csv", "0.5,NA\n0.5,0\n0,1\n", "line 1: expected a probability.*NA"),
        ("B.csv", "0.5,0\nNA,0\n0.5,1\n", "line 2: expected a probability.*NA"),
        ("B.csv", "a,b\n0.5,0\n0.5,-1\n", "line 3: expected a probability"),
        ("B.csv", "0.5,0\n0.5,1\n0\n", "line 3: expected 2 cells"),
        ("B.csv", "0.5,0.2\n0.1,0.2\n", "neither its columns nor its rows"),
        ("B.csv", "PK\0", "not a model, nor a matrix"),
        ("B.npy", "0.5,0.5", "not a whole .npy"),
        ("B.mtx", "%%MatrixMarket matrix array real general\n2 1\n0.5", "B.mtx"),
        ("B.mtx", "%%MatrixMarket matrix array real general\n9999999 9999999\n1", "memory"),
    ],
)
def test_bad_files_are_named(tmp_path, name, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, text, name)


def test_numbered_names():
    assert numbered(["V2", "V3", "V1"]).tolist() == [2, 0, 1]
    assert all(numbered(names) is None for names in (["a1", "b2"], ["0", "2"], ["7", "8"], ["a"]))


@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("index", [True, False])
def test_the_column_of_words_may_be_anywhere(tmp_path, place, header, index):
    table = pd.DataFrame(B)
    table.insert(place, "word", WORDS)
    matrix = read(tmp_path, table.to_csv(header=header, index=index))
    assert (matrix.values.tolist(), matrix.rows) == (B.tolist(), WORDS)


@pytest.mark.parametrize("name", ["B.xlsx", "B.parquet"])
def test_excel_and_parquet(tmp_path, name):
    table = pd.DataFrame(B, WORDS, ["a", "b"])
    (table.to_excel if name == "B.xlsx" else table.to_parquet)(tmp_path / name)
    matrix = read_distributions(tmp_path / name)
    assert (matrix.values.tolist(), matrix.rows) == (B.tolist(), WORDS)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("mixtures", [False, True])
def test_names_turn_a_matrix_whose_sides_both_sum_to_1(tmp_path, turned, mixtures):
    values = np.array([[0.5, 0.2, 0.3], [0.3, 0.5, 0.2], [0.2, 0.3, 0.5]])
    table = pd.DataFrame(values, **{"columns" if mixtures else "index": WORDS})
    (table.T if turned else table).to_csv(tmp_path / "M.csv")
    np.testing.assert_allclose(
        read_distributions(tmp_path / "M.csv", 3, WORDS, mixtures)[0], values
    )


def test_a_decimal_comma_in_matrix_market_is_not_cut(tmp_path):
    with pytest.raises(ValueError, match="line 4"):
        read(tmp_path, "%%MatrixMarket matrix array real general\n2 1\n1\n0,01\n", "B.mtx")
