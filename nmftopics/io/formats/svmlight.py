"""SVMlight: lines of `label id:count ... # comment`, with any number of labels, as in `1,3`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from ...core import Corpus
from ..files import option
from ..types import Options, Stored
from .pairs import pair_lines, pairs_matrix, read_pairs

_BASE = re.compile(r"Column indices are (zero|one)-based")  # scikit-learn's words
_TERMS = re.compile(r"^ There are (\d{1,10}) terms$", re.MULTILINE)


def read_svmlight(path: Path, options: Options) -> Stored:
    """Return documents × terms."""
    # scikit-learn writes a document with no label and no word as one space.
    lines = read_pairs(path, options.encoding, spaces=True)
    heads, sizes = lines.heads, lines.sizes
    multilabel = any("," in h or (size and not h) for h, size in zip(heads, sizes, strict=True))
    while not multilabel and not heads[-1]:  # where each document has one label, stray spaces
        del heads[-1], sizes[-1]
    stated = int(said[1]) if (said := _TERMS.search(lines.comments)) else 0
    base = _index_base(path, lines.comments, lines.ids, options.index_base)
    matrix = pairs_matrix(path, lines, base or 0, stated)
    labels = _labels(heads)
    return Stored(matrix, "documents", open_width=not stated, open_base=base is None, labels=labels)


def svmlight_lines(corpus: Corpus) -> Iterator[str]:
    """Yield the text of an SVMlight file. Ids start at 1, which scikit-learn always guesses."""
    labels = np.zeros(len(corpus), int) if corpus.labels is None else corpus.labels
    if labels.dtype.kind not in "iuf":  # the format has only numbers, so classes are numbered
        labels = np.unique(labels.astype(str), return_inverse=True)[1]
    yield f"# Column indices are one-based\n# There are {corpus.shape[1]} terms\n"
    yield from pair_lines(corpus.counts, labels.tolist(), 1)


def _index_base(path: Path, comments: str, ids: np.ndarray, given: int | None) -> int | None:
    """Return the id of the first term, or None if neither the file nor the caller says."""
    if said := _BASE.search(comments):
        stated = int(said[1] == "one")
        if given not in (None, stated):
            raise ValueError(f"{path} says {said[0]!r}; leave out {option('index_base')}")
        return stated
    if given is not None:
        return given
    return 0 if not len(ids) or ids.min() == 0 else None


def _labels(heads: list[str]) -> np.ndarray | None:
    if set(heads) in ({"0"}, {""}):  # what writers put when there are none
        return None
    for kind in (int, float):
        with suppress(ValueError):
            return np.array(list(map(kind, heads)))
    return np.array(heads)
