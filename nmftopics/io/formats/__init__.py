"""The table of corpus formats. A new format is one module here and one line below."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...core.corpus import Corpus
from ..options import Options
from ..stored import Record, Stored, Texts
from .delimited import number_records, text_records
from .excel import excel_records
from .folder import read_folder
from .h5ad import read_h5ad
from .jsonl import read_json_lines
from .ldac import ldac_lines, read_ldac
from .lines import read_plain
from .mallet import read_mallet
from .matrix_market import matrix_market_lines, read_matrix_market
from .npz import npz_bytes, read_npz
from .parquet import parquet_records
from .svmlight import read_svmlight, svmlight_lines
from .uci import read_uci, uci_lines

Records = Callable[[Path, Options], Iterable[Record]]


class Format(NamedTuple):
    """A way to store a corpus. One that has `numbers` holds counts or text, as its content says."""

    patterns: tuple[str, ...]  # of file names, without .gz
    counts: Callable[[Path, Options, int | None], Stored] | None = None  # also given d, if known
    write: Callable[[Corpus], Iterable[str | bytes]] | None = None
    texts: Callable[[Path, Options], Texts] | None = None
    numbers: Records | None = None  # its rows, as a table of numbers
    columns: Records | None = None  # its rows, as a table of texts
    options: tuple[str, ...] = ()  # that are particular to it
    headed: bool = False  # its first row is always a header


_BASE, _SEPARATOR = ("index_base",), ("separator",)
_delimited = partial(Format, numbers=number_records, options=_SEPARATOR)
FORMATS = {
    "matrix_market": Format(("*.mtx", "*.mm"), read_matrix_market, matrix_market_lines),
    "ldac": Format(("*.ldac", "*.lda-c", "*.blei", "*.dat"), read_ldac, ldac_lines, options=_BASE),
    "svmlight": Format(
        ("*.svmlight", "*.svm", "*.libsvm"), read_svmlight, svmlight_lines, options=_BASE
    ),
    "npz": Format(("*.npz",), read_npz, npz_bytes),
    "uci": Format(("*.uci", "docword.txt", "docword.*.txt"), read_uci, uci_lines),
    "10x": Format((), read_matrix_market, partial(matrix_market_lines, tenx=True)),
    "h5ad": Format(("*.h5ad",), read_h5ad, options=("layer",)),
    "csv": _delimited(("*.csv",), columns=text_records),
    "tsv": _delimited(("*.tsv", "*.tab"), columns=partial(text_records, tabs=True)),
    "excel": Format(("*.xlsx",), numbers=excel_records, columns=excel_records, options=("sheet",)),
    "parquet": Format(
        ("*.parquet", "*.pq"), numbers=parquet_records, columns=parquet_records, headed=True
    ),
    "jsonl": Format(("*.jsonl", "*.ndjson"), texts=read_json_lines, options=("text", "group_by")),
    "mallet": Format(("*.mallet",), texts=read_mallet),
    "lines": _delimited(("*.txt", "*.text", "*.cor"), texts=read_plain),
    "folder": Format((), texts=read_folder),
}
