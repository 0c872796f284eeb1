"""The table of corpus formats. A new format is one module here and one line below."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...core import Corpus
from ..tables.texts import read_text_table
from ..types import Options, Record, Stored, Texts
from .delimited import number_records, text_records, tsv_records
from .excel import excel_records
from .folder import read_folder
from .h5ad import read_h5ad
from .jsonl import read_json_lines
from .ldac import ldac_lines, read_ldac
from .lines import read_plain
from .mallet import read_mallet
from .matrix_market import matrix_market_lines, read_matrix_market, read_tenx
from .npz import npz_bytes, read_npz
from .parquet import parquet_records
from .svmlight import read_svmlight, svmlight_lines
from .uci import read_uci, uci_lines

Records = Callable[[Path, Options], Iterable[Record]]


class Format(NamedTuple):
    """A way to store a corpus. One that has `numbers` holds counts or text, as its content says."""

    patterns: tuple[str, ...]  # of file names, without .gz
    counts: Callable[[Path, Options], Stored] | None = None
    write: Callable[[Corpus], Iterable[str | bytes]] | None = None
    texts: Callable[[Path, Options], Texts] | None = None
    numbers: Records | None = None  # its rows, as a table of numbers
    options: tuple[str, ...] = ()  # that are particular to it


_COLUMNS, _BASE = ("text", "group_by"), ("index_base",)


def _table(patterns: tuple[str, ...], numbers: Records, texts: Records, *options: str) -> Format:
    read = partial(read_text_table, texts)
    return Format(patterns, texts=read, numbers=numbers, options=(*_COLUMNS, *options))


FORMATS = {
    "matrix_market": Format(("*.mtx", "*.mm"), read_matrix_market, matrix_market_lines),
    "ldac": Format(("*.ldac", "*.lda-c", "*.blei", "*.dat"), read_ldac, ldac_lines, options=_BASE),
    "svmlight": Format(
        ("*.svmlight", "*.svm", "*.libsvm"), read_svmlight, svmlight_lines, options=_BASE
    ),
    "npz": Format(("*.npz",), read_npz, npz_bytes),
    "uci": Format(("*.uci", "docword.txt", "docword.*.txt"), read_uci, uci_lines),
    "10x": Format((), read_tenx, partial(matrix_market_lines, tenx=True)),
    "h5ad": Format(("*.h5ad",), read_h5ad, options=("layer",)),
    "csv": _table(("*.csv",), number_records, text_records, "separator"),
    "tsv": _table(("*.tsv", "*.tab"), number_records, tsv_records, "separator"),
    "excel": _table(("*.xlsx",), excel_records, excel_records, "sheet"),
    "parquet": _table(("*.parquet", "*.pq"), parquet_records, parquet_records),
    "jsonl": Format(("*.jsonl", "*.ndjson"), texts=read_json_lines, options=_COLUMNS),
    "mallet": Format(("*.mallet",), texts=read_mallet),
    "lines": Format(
        ("*.txt", "*.text", "*.cor"),
        texts=read_plain,
        numbers=number_records,
        options=("separator",),
    ),
    "folder": Format((), texts=read_folder),
}
