"""Make a corpus of stored counts: turn them, and name their terms and documents."""

from collections.abc import Callable
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..core import checks
from ..core.corpus import Corpus
from .features import distinct_symbols, is_gene_file, kept_features, read_features
from .files import composed_words, option
from .lists import Header, Listing, one_each
from .notes import Notes, notes_path, read_notes
from .options import SIDES, Options
from .stored import Stored
from .vocabulary import (
    check_words,
    find_barcodes,
    find_genes,
    find_vocabulary,
    own_vocabulary,
    read_vocabulary,
)


class Beside(NamedTuple):
    """The files that say what a file of counts leaves out."""

    vocabulary: Path | None
    features: Path | None
    barcodes: Path | None


def files_beside(path: Path, options: Options, notes: Notes | None) -> Beside:
    """Return the files of words, of feature types and of cells that go with `path`."""
    genes = find_genes(path)
    source = Path(options.vocabulary).expanduser() if options.vocabulary else None
    if options.vocabulary is None and notes is None:
        source = find_vocabulary(path)
    elif options.vocabulary is None and notes and notes.has_vocabulary:  # and no stranger's
        own = genes if notes.format == "10x" else own_vocabulary(path)
        source = own if own and own.is_file() else find_vocabulary(path)
    features = source if source and is_gene_file(source) else genes
    return Beside(source, features, None if notes else find_barcodes(path))


def read_counts(
    path: Path, format: str, options: Options, read: Callable[[int | None], Stored]
) -> Corpus:
    """Return the corpus in what `read` gives, which is told the number of terms if known."""
    if options.rows is not None:
        checks.choice(option("rows"), options.rows, SIDES)
    if options.index_base is not None:
        checks.whole(option("index_base"), options.index_base, 0, 1)
    notes = read_notes(path)
    beside = files_beside(path, options, notes)
    exact = notes is not None and options.vocabulary is None

    def listing() -> Listing | None:
        source = beside.vocabulary
        return read_vocabulary(source, options.encoding, exact) if source else None

    listed = listing() if format == "svmlight" else None  # whose index base its length may show
    stored = read(listed and len(listed.values) - (listed.header == Header.LIKELY))
    rows = options.rows or stored.rows or ("terms" if find_genes(path) or format == "10x" else None)
    words = stored.row_names if rows == "terms" else stored.column_names
    if words and options.vocabulary:
        raise ValueError(f"{path} names its own terms; leave out {option('vocabulary')}")
    listed = None if words else listed or listing()
    if notes and stored.open_width and notes.terms > stored.matrix.shape[1]:
        stored.matrix.resize(stored.matrix.shape[0], notes.terms)
    side, listed = _orientation(path, stored, rows, listed, stored.open_width and not notes)

    if listed:
        words = listed.values
        if stored.open_width and side == "documents":
            stored.matrix.resize(stored.matrix.shape[0], len(words))
    X = stored.matrix if side == "documents" else stored.matrix.T
    ids: Any = stored.row_names if side == "documents" else stored.column_names
    labels: Any = stored.labels if side == "documents" else None
    if notes and side == (stored.rows or stored.likely_rows):
        _check_unchanged(path, X, notes)
        ids, labels = notes.ids, notes.labels
    elif side == "terms" and beside.barcodes:
        ids = one_each("id", beside.barcodes, X.shape[0], options.encoding)
    if options.id is not None and "id" not in stored.from_columns:
        ids = one_each("id", options.id, X.shape[0], options.encoding)
    if options.label is not None and "label" not in stored.from_columns:
        labels = one_each("label", options.label, X.shape[0], options.encoding)

    types = stored.feature_types if side == "documents" else None
    if beside.features:
        types = _types(path, beside.features, options.encoding, X.shape[1])
    if types or options.feature_types is not None:
        keep = kept_features(path, types or [""], options.feature_types)
        X = X if keep.all() else sparse.csr_array(X)[:, np.flatnonzero(keep)]
        words = words and distinct_symbols(compress(words, keep))
    if options.vocabulary is False:
        words = None
    return _checked(path, X, words if exact or not words else composed_words(words), ids, labels)


def _orientation(
    path: Path, stored: Stored, rows: str | None, listed: Listing | None, open_width: bool
) -> tuple[str, Listing | None]:
    """Return what the rows are, and the words without any header.

    The rows are as was said, else as the vocabulary's length shows, else as is the custom.
    """
    height, width = stored.matrix.shape
    terms = {"documents": width, "terms": height}
    possible = [side for side in SIDES if rows in (None, side)]

    def fitting(size: int) -> list[str]:
        longer = open_width and size > width
        return [s for s in possible if terms[s] == size or (longer and s == "documents")]

    if listed is not None:
        if open_width or listed.header > Header.MAYBE:  # else the length settles a slight doubt
            listed = listed.below_header(lambda size: bool(fitting(size)))
        check_words(listed)
        if not fitting(len(listed.values)):
            sizes = " or ".join(f"{terms[side]:,}" for side in possible)
            advice = f"name the right file with {option('vocabulary')}"
            raise listed.misfit("words", f"{path} has {sizes} terms; {advice}")
        possible = fitting(len(listed.values))
    if len(possible) == 1:
        return possible[0], listed
    if stored.likely_rows is None:
        raise ValueError(
            f"{path} does not say whether its {height:,} rows or its {width:,} columns are the "
            f"documents, and no vocabulary settles it; pass {option('rows', *SIDES)}"
        )
    return stored.likely_rows, listed


def _types(path: Path, features: Path, encoding: str | None, d: int) -> list[str]:
    types = read_features(features, encoding)[1]
    types = types[1:] if len(types) == d + 1 else types  # a header
    if len(types) != d and len(set(types)) > 1:
        raise ValueError(f"{features} has {len(types):,} features, but {path} has {d:,} terms")
    return types if len(types) == d else []


def _check_unchanged(path: Path, X: sparse.sparray, notes: Notes) -> None:
    if _checked(path, X).fingerprint != notes.checksum:
        raise ValueError(
            f"{path} is cut off or has changed since {notes_path(path).name} was written "
            "beside it; if the change is meant, delete that file and check the vocabulary"
        )


def _checked(path: Path, *parts: Any) -> Corpus:
    try:
        return Corpus(*parts)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
