"""Make a corpus of stored counts: turn them, and name their terms and documents."""

from itertools import compress
from pathlib import Path

import numpy as np
from scipy import sparse

from ...core import Corpus
from ..files import composed_words, errors_in, option
from ..tables.lists import Header, Listing, one_each
from ..types import SIDES, Options, Stored
from .features import distinct_symbols, feature_types, kept_features
from .notes import check_unchanged, read_notes
from .vocabulary import check_words, files_beside, find_genes, read_vocabulary


def as_corpus(path: Path, stored: Stored, options: Options) -> Corpus:
    """Return the corpus that a file's matrix and the files beside it make together."""
    notes = read_notes(path)
    beside = files_beside(path, options, notes)
    ours = notes is not None and options.vocabulary is None  # the words are as we wrote them
    rows = options.rows or stored.rows or ("terms" if find_genes(path) else None)
    words, listed = stored.row_names if rows == "terms" else stored.column_names, None
    if words and options.vocabulary:
        raise ValueError(f"{path} names its own terms; leave out {option('vocabulary')}")
    if not words and beside.vocabulary:
        listed = read_vocabulary(beside.vocabulary, options.encoding, ours)
    if stored.open_base:
        stored = _from_one(path, stored, listed)
    if notes and stored.open_width:
        _widen(stored.matrix, notes.terms)
    side, listed = _orientation(path, stored, rows, listed, stored.open_width and not notes)

    words = listed.values if listed else words
    labels: np.ndarray | list[str] | None
    if side == "documents":
        X, ids, labels, types = stored.matrix, stored.row_names, stored.labels, stored.feature_types
        _widen(X, len(words or ()))
    else:
        X, ids, labels, types = stored.matrix.T, stored.column_names, None, None
    if notes and side == (stored.rows or stored.likely_rows):
        check_unchanged(path, X, notes)
        ids, labels = notes.ids, notes.labels
    elif side == "terms" and beside.barcodes:
        ids = one_each("id", beside.barcodes, X.shape[0], options.encoding)
    if options.id is not None and "id" not in stored.from_columns:
        ids = one_each("id", options.id, X.shape[0], options.encoding)
    if options.label is not None and "label" not in stored.from_columns:
        labels = one_each("label", options.label, X.shape[0], options.encoding)

    if beside.features:
        types = feature_types(beside.features, options.encoding, path, X.shape[1])
    if types or options.feature_types is not None:
        keep = kept_features(path, types or [""], options.feature_types)
        X = X if keep.all() else sparse.csr_array(X)[:, np.flatnonzero(keep)]
        words = words and distinct_symbols(compress(words, keep))
    if options.vocabulary is False:
        words = None
    with errors_in(path):
        return Corpus(X, composed_words(words) if words and not ours else words, ids, labels)


def _widen(X: sparse.sparray, terms: int) -> None:
    """Add columns for the unused terms that follow the last one in the file."""
    if terms > X.shape[1]:
        X.resize(X.shape[0], terms)


def _from_one(path: Path, stored: Stored, listed: Listing | None) -> Stored:
    """Number the terms from 1, if from 0 the last would have no word. Else refuse to guess."""
    terms = listed and len(listed.values) - (listed.header == Header.LIKELY)
    if terms != stored.matrix.shape[1] - 1:
        raise ValueError(
            f"{path} does not say whether its ids start at 0, as scikit-learn's do, or at 1, "
            f"as gensim's do, and id 0 never occurs; pass {option('index_base', 0, 1)}"
        )
    return stored._replace(matrix=stored.matrix[:, 1:])


def _orientation(
    path: Path, stored: Stored, rows: str | None, listed: Listing | None, open_width: bool
) -> tuple[str, Listing | None]:
    """Return what the rows are, and the words without any header.

    The rows are as was said, else as the vocabulary's length shows, else as is the custom.
    """
    height, width = stored.matrix.shape
    terms = {"documents": width, "terms": height}
    possible = [rows] if rows else list(SIDES)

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
    side = possible[0] if len(possible) == 1 else stored.likely_rows
    if side is None:
        raise ValueError(
            f"{path} does not say whether its {height:,} rows or its {width:,} columns are the "
            f"documents, and no vocabulary settles it; pass {option('rows', *SIDES)}"
        )
    return side, listed
