"""`read_corpus` and `read_texts`: any file of counts or text, with the files beside it."""

import os
from collections.abc import Iterable
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from ..core import checks
from ..core.corpus import Corpus
from .files import composed_words, one_each, option
from .filters import filtered, stop_words_of
from .formats import COUNTS, TEXTS, locate
from .notes import notes_path, read_notes
from .stored import Hints, Stored
from .synthetic import is_synthetic, load_synthetic
from .tables import as_documents, read_json_lines, read_table
from .texts import Texts, files_in, read_folder, read_mallet, read_plain
from .vocabulary import find_barcodes, find_genes, find_vocabulary, own_vocabulary, read_vocabulary

File = str | PathLike[str]
_SIDES = ("documents", "terms")
_UNTABLED = {"lines": read_plain, "mallet": read_mallet, "folder": read_folder}


def read_corpus(
    path: File,
    *,
    format: str | None = None,
    vocabulary: File | Literal[False] | None = None,
    rows: str | None = None,
    index_base: int | None = None,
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
        "uci", "ldac", "matrix_market", "10x", "svmlight" or "npz" for counts; "lines", "mallet",
        "folder", "csv", "tsv" or "jsonl" for text. By default the name decides.
    vocabulary : path or False, optional
        A file of one word a line. By default it is looked for beside `path`; False reads none.
    rows : "documents" or "terms", optional
        What a matrix's rows are, if neither the file nor the vocabulary's length says.
    index_base : 0 or 1, optional
        The id of the first term in SVMlight, if the file does not show it.
    text, id, label, group_by : column names, optional
        `text` is "text" by default. A file with no header takes numbers, from 1. Records with the
        same `group_by` make one document. Where there are no columns, `id` and `label` are
        files of one value a line.
    separator : str, optional
        By default a tab for TSV, and for CSV whichever of `,` `;` `|` and tab the header holds.
    encoding : str, optional
        UTF-8 by default.
    stop_words, min_df, max_df
        As for `Corpus.from_texts`; `stop_words` may also be a file of words. Counts are filtered
        only by those that are given.
    """
    path = Path(path).expanduser()
    layout = {"vocabulary": vocabulary, "rows": rows, "index_base": index_base}
    columns = {"text": text, "group_by": group_by, "separator": separator}
    filters = {"stop_words": stop_words, "min_df": min_df, "max_df": max_df}
    filters = {name: v for name, v in filters.items() if not (isinstance(v, str) and v == "auto")}
    if _is_generated(path):
        _refuse(path, "a generated corpus", **layout, **columns, **filters, id=id, label=label)
        return load_synthetic(path).corpus
    path, format = locate(path, format)
    if format in COUNTS:
        _refuse(path, "counts", **columns)
        if format not in ("ldac", "svmlight"):
            _refuse(path, f"in the format {format}", index_base=index_base)
        corpus = _read_counts(path, format, vocabulary, rows, index_base, encoding)
        if id is not None or label is not None:
            ids = _from_file("id", id, len(corpus), encoding, corpus.ids)
            labels = _from_file("label", label, len(corpus), encoding, corpus.labels)
            corpus = Corpus(corpus.counts, corpus.vocabulary, ids, labels)
        return filtered(path, corpus, **filters) if filters else corpus

    options: dict[str, Any] = layout | columns
    found = read_texts(path, format=format, id=id, label=label, encoding=encoding, **options)
    words = stop_words_of(stop_words)
    try:
        return Corpus.from_texts(found.texts, found.ids, words, min_df, found.labels, max_df=max_df)
    except ValueError as error:
        raise ValueError(f"{path}, read as text ({option('format', format)}): {error}") from None


def read_texts(
    path: File,
    *,
    format: str | None = None,
    text: str | int | None = None,
    id: File | int | None = None,
    label: File | int | None = None,
    group_by: str | int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    vocabulary: File | Literal[False] | None = None,
    rows: str | None = None,
    index_base: int | None = None,
) -> Texts:
    """Return the `texts`, `ids` and `labels` of the documents that `read_corpus` would count.

    It takes the same options but for the filters, and refuses those that are for counts.
    """
    path = Path(path).expanduser()
    if not holds_text(path, format):
        raise ValueError(f"{path} holds counts, not text; if not, pass {option('format')}")
    path, format = locate(path, format)
    _refuse(path, "text", vocabulary=vocabulary, rows=rows, index_base=index_base)
    if format in _UNTABLED:
        what = f"text without columns ({option('format', format)})"
        _refuse(path, what, text=text, group_by=group_by, separator=separator)
        found = _UNTABLED[format](path, encoding)
        n = len(found.texts)
        ids = _from_file("id", id, n, encoding, found.ids)
        return Texts(found.texts, ids, _from_file("label", label, n, encoding, found.labels))

    if group_by is not None and id not in (None, group_by):
        raise ValueError(f"{option('group_by')} names the documents; leave out {option('id')}")
    wanted = {"text": text, "id": id, "label": label, "group_by": group_by}
    wanted = {name: column for name, column in wanted.items() if column is not None}
    if format == "jsonl":
        _refuse(path, "JSON Lines", separator=separator)
        return as_documents(path, read_json_lines(path, wanted, encoding))
    return as_documents(path, read_table(path, wanted, format, separator, encoding))


def holds_text(path: File, format: str | None = None) -> bool:
    """Tell whether `read_corpus` would read this as text, and not as counts."""
    path = Path(path).expanduser()
    return not _is_generated(path) and locate(path, format)[1] in TEXTS


def files_read(path: File, **options: Any) -> list[Path]:
    """Return every file that `read_corpus(path, **options)` would read, without parsing counts."""
    path = Path(path).expanduser()
    named = [options.get(name) for name in ("vocabulary", "id", "label", "stop_words")]
    found = [path, *(Path(v).expanduser() for v in named if isinstance(v, str | PathLike))]
    with suppress(ValueError, OSError):
        path, format = locate(path, options.get("format"))
        found += files_in(path) if format == "folder" else [path, notes_path(path)]
        if format in COUNTS:
            near = [find_vocabulary(path), own_vocabulary(path), find_barcodes(path)]
            found += filter(None, near)
    return list(dict.fromkeys(filter(os.path.isfile, found)))


def _is_generated(path: Path) -> bool:
    return path.is_file() and is_synthetic(path)


def _read_counts(
    path: Path,
    format: str,
    vocabulary: File | Literal[False] | None,
    rows: str | None,
    index_base: int | None,
    encoding: str | None,
) -> Corpus:
    if rows is not None:
        checks.choice(option("rows"), rows, _SIDES)
    if index_base is not None:
        index_base = checks.whole(option("index_base"), index_base, 0, 1)
    notes, genes = read_notes(path), find_genes(path)
    source = Path(vocabulary).expanduser() if vocabulary else None
    if vocabulary is None and notes is None:
        source = find_vocabulary(path)
    elif vocabulary is None and notes and notes.has_vocabulary:  # and no stranger's lying near
        own = genes if notes.format == "10x" else own_vocabulary(path)
        source = own if own and own.is_file() else find_vocabulary(path)
    words = read_vocabulary(source, encoding) if source else None
    words = composed_words(words) if words and not notes else words  # ours come back as written

    terms = notes.terms if notes else len(words) if words and rows != "terms" else None
    stored = COUNTS[format].read(path, Hints(encoding, index_base, terms))
    said = stored.rows or ("terms" if genes or format == "10x" else None)
    side = _orientation(path, stored, rows or said, source, words)
    X = stored.matrix if side == "documents" else stored.matrix.T
    if notes and side == (stored.rows or stored.likely_rows):
        if _checked(path, X).fingerprint != notes.checksum:
            raise ValueError(
                f"{path} is cut off or has changed since {notes_path(path).name} was written "
                "beside it; if the change is meant, delete that file and check the vocabulary"
            )
        return Corpus(X, words, notes.ids, notes.labels)
    cells = find_barcodes(path) if side == "terms" else None
    ids = one_each(cells, X.shape[0], encoding) if cells else None
    return _checked(path, X, words, ids, stored.labels if side == "documents" else None)


def _checked(path: Path, *parts: Any) -> Corpus:
    try:
        return Corpus(*parts)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _orientation(
    path: Path, stored: Stored, rows: str | None, source: Path | None, words: list[str] | None
) -> str:
    """Return what the rows are: as was said, else by the vocabulary's length, else by custom."""
    height, width = stored.matrix.shape
    terms = {"documents": width, "terms": height}
    possible = [side for side in _SIDES if rows in (None, side)]
    if words is not None:
        fitting = [side for side in possible if terms[side] == len(words)]
        if not fitting:
            sizes = " or ".join(f"{terms[side]:,}" for side in possible)
            raise ValueError(
                f"{source} has {len(words):,} words, but {path} has {sizes} terms; "
                f"name the right file with {option('vocabulary')}"
            )
        possible = fitting
    if len(possible) == 1:
        return possible[0]
    if stored.likely_rows is None:
        raise ValueError(
            f"{path} does not say whether its {height:,} rows or its {width:,} columns are the "
            f"documents, and no vocabulary settles it; pass {option('rows', *_SIDES)}"
        )
    return stored.likely_rows


def _from_file(name: str, source: Any, n: int, encoding: str | None, default: Any) -> Any:
    if source is None:
        return default
    if isinstance(source, int) or not (file := Path(source).expanduser()).is_file():
        raise ValueError(
            f"this format has no columns, so {option(name)} must be a file of one value a line; "
            f"there is no file {source}"
        )
    return one_each(file, n, encoding)


def _refuse(path: Path, what: str, **options: Any) -> None:
    """Refuse options that would have no effect, which may mean that the format is mistaken."""
    for name, value in options.items():
        if value is not None and value is not False:
            raise ValueError(f"{option(name)} does not apply to {path}, which is {what}")
