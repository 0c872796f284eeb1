"""`read_corpus` and `read_texts`: any file of counts or text, with the files beside it."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..core import Corpus, File, checks
from .files import errors_in, option
from .filters import filtered, stop_words_of
from .formats import FORMATS
from .formats.folder import files_in
from .formats.locate import locate
from .side_files.naming import as_corpus
from .side_files.notes import notes_path, read_notes
from .side_files.vocabulary import files_beside
from .synthetic import is_synthetic, load_synthetic
from .tables.counts import CountTable, read_count_table
from .tables.detect import holds_counts
from .tables.lists import one_each
from .types import SIDES, Options, Texts

_ALWAYS = ("id", "label", "encoding")
_FOR_COUNTS = (*_ALWAYS, "vocabulary", "rows", "feature_types")


class _Source(NamedTuple):
    path: Path
    format: str
    table: CountTable | None = None  # if it is a table of counts

    @property
    def holds_text(self) -> bool:
        return not (self.table or FORMATS[self.format].counts)


def read_corpus(
    path: File,
    *,
    format: str | None = None,
    vocabulary: File | Literal[False] | None = None,
    rows: str | None = None,
    index_base: int | None = None,
    feature_types: str | Iterable[str] | None = None,
    layer: str | None = None,
    sheet: str | None = None,
    text: str | int | None = None,
    id: File | int | None = None,
    label: File | int | None = None,
    group_by: str | int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    stop_words: Iterable[str] | File | None = "auto",
    min_df: int | str = "auto",
    max_df: float | str = "auto",
) -> Corpus:
    """Read counts or text from a file, gzipped or not, or from a folder.

    Parameters
    ----------
    path : path
    format : str, optional
        "uci", "ldac", "matrix_market", "10x", "h5ad", "svmlight" or "npz" for counts; "lines",
        "mallet", "folder" or "jsonl" for text; "csv", "tsv", "excel" or "parquet" for a table,
        whose content shows which it holds. By default the name decides, and a `.txt` file is
        lines unless it is a table of counts.
    vocabulary : path or False, optional
        A file of one word a line. By default it is looked for beside `path`; False reads none.
    rows : "documents" or "terms", optional
        What a matrix's rows are, if neither the file nor the vocabulary's length says. A
        table's rows are documents by default.
    index_base : 0 or 1, optional
        The id of the first term in SVMlight, if the file does not show it.
    feature_types : str or list of str, optional
        The features to keep of 10x or AnnData, such as "Antibody Capture", or "all". By default
        "Gene Expression".
    layer : str, optional
        AnnData's matrix: "X", "raw" or a layer. By default X if it holds counts, else the layer
        "counts", else raw.
    sheet : str, optional
        The sheet of an Excel workbook that has several.
    text, id, label, group_by : column names, optional
        `text` is "text" by default; if it is a number, all four count columns from 1. Records
        with the same `group_by` make one document. Where there is no such column, `id` and
        `label` are files of one value a line.
    separator : str, optional
        What is between a table's cells, if the file does not show it.
    encoding : str, optional
        UTF-8 by default.
    stop_words, min_df, max_df : default "auto"
        As for `Corpus.from_texts`; `stop_words` may also be a file of words. Counts are filtered
        only by those that are given.

    Returns
    -------
    Corpus
        n documents × d terms, with the words, ids and labels that the files give.
    """
    options = Options(**{name: v for name, v in locals().items() if name in Options._fields})
    path = Path(path).expanduser()
    filters = {"stop_words": stop_words, "min_df": min_df, "max_df": max_df}
    filters = {name: v for name, v in filters.items() if not (isinstance(v, str) and v == "auto")}
    if _is_generated(path):
        options.allow(["encoding"], path, "a generated corpus")
        if given := [name for name, value in filters.items() if value is not None]:
            raise ValueError(f"{option(given[0])} does not apply to {path}, a generated corpus")
        return load_synthetic(path).corpus
    source = _source(path, format, options)
    if not source.holds_text:
        corpus = _counts(source, options)
        return filtered(source.path, corpus, **filters) if filters else corpus

    found, words = _texts(source, options), stop_words_of(stop_words)
    with errors_in(f"{source.path}, read as text ({option('format', source.format)})"):
        return Corpus.from_texts(found.texts, found.ids, words, min_df, found.labels, max_df=max_df)


def read_texts(path: File, *, format: str | None = None, **options: Any) -> Texts:
    """Return the documents that `read_corpus` would count.

    Parameters
    ----------
    path, format, **options
        As for `read_corpus`, but for the filters. Options that are for counts are refused.

    Returns
    -------
    Texts
        `texts`, a list of n strings; `ids` and `labels`, lists of n or None.
    """
    path, given = Path(path).expanduser(), Options(**options)
    if _is_generated(path) or not (source := _source(path, format, given)).holds_text:
        raise ValueError(f"{path} holds counts, not text; see {option('format')} and --text")
    return _texts(source, given)


def holds_text(path: File, format: str | None = None, **options: Any) -> bool:
    """Tell whether `read_corpus` would read this as text, and not as counts.

    Parameters
    ----------
    path, format, **options
        As for `read_corpus`. Pass the same options, since they can settle what a table holds.

    Returns
    -------
    bool
    """
    path = Path(path).expanduser()
    return not _is_generated(path) and _source(path, format, _layout(options)).holds_text


def files_read(path: File, **options: Any) -> list[Path]:
    """Return every file that `read_corpus` may open for a corpus, without reading the corpus.

    Parameters
    ----------
    path, **options
        As for `read_corpus`.

    Returns
    -------
    list of Path
        Those that exist. A missing or unknown corpus raises nothing.
    """
    path = Path(path).expanduser()
    found: list[Path | None] = [path, notes_path(path) if path.name else None]
    named = ["vocabulary", "id", "label", "stop_words"]
    with suppress(ValueError, OSError):
        given = _layout(options)
        path, format, _ = source = _source(path, options.get("format"), given)
        found += files_in(path) if format == "folder" else [path, notes_path(path)]
        if not source.holds_text:
            found += files_beside(path, given, read_notes(path))
        elif _has_columns(format):
            named = ["stop_words"]  # id and label are columns
    values = [options.get(name) for name in named]
    found += (Path(os.path.expanduser(v)) for v in values if isinstance(v, str | os.PathLike))
    return list(dict.fromkeys(file for file in found if file and os.path.isfile(file)))


def _layout(options: dict[str, Any]) -> Options:
    filters = ("format", "stop_words", "min_df", "max_df")
    return Options(**{name: value for name, value in options.items() if name not in filters})


def _is_generated(path: Path) -> bool:
    return path.is_file() and is_synthetic(path)


def _has_columns(format: str) -> bool:
    return "text" in FORMATS[format].options


def _source(path: Path, asked: str | None, options: Options) -> _Source:
    """Find the file and its format, and look at a table's first rows to see what it holds."""
    path, format = locate(path, asked)
    kind, plain = FORMATS[format], format == "lines"
    said_text = options.text is not None or options.group_by is not None or (plain and asked)
    if kind.numbers and not said_text and path.is_file():  # a pipe cannot be read twice
        with suppress(ValueError):  # the reader of texts then reads the file, or names its fault
            table = CountTable(path, kind.numbers(path, options), options, format == "parquet")
            if holds_counts(table, else_prose=plain):
                return _Source(path, format, table)
    return _Source(path, format)


def _counts(source: _Source, options: Options) -> Corpus:
    path, format, table = source
    kind = FORMATS[format]
    options.allow([*_FOR_COUNTS, *kind.options], path, f"counts, in the format {format}")
    if options.rows is not None:
        checks.choice(option("rows"), options.rows, SIDES)
    if options.index_base is not None:
        checks.whole(option("index_base"), options.index_base, 0, 1)
    if kind.counts:
        return as_corpus(path, kind.counts(path, options), options)
    assert table
    try:
        stored = read_count_table(table)
    except ValueError as error:
        how = option("text") if _has_columns(format) else option("format", "lines")
        raise ValueError(f"{error}. If it holds text and not counts, pass {how}") from None
    return as_corpus(path, stored, options)


def _texts(source: _Source, options: Options) -> Texts:
    path, format, _ = source
    kind = FORMATS[format]
    assert kind.texts
    if _has_columns(format):
        options.allow([*_ALWAYS, *kind.options], path, f"text, in the format {format}")
        return kind.texts(path, options)
    options.allow(_ALWAYS, path, f"text without columns ({option('format', format)})")
    found = kind.texts(path, options)
    n, ids, labels = len(found.texts), found.ids, found.labels
    if options.id is not None:
        ids = one_each("id", options.id, n, options.encoding)
    if options.label is not None:
        labels = one_each("label", options.label, n, options.encoding)
    return Texts(found.texts, ids, labels)
