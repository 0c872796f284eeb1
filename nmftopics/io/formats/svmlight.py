"""SVMlight: lines of `label id:count ... # comment`, with any number of labels, as in `1,3`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from ...core.corpus import Corpus
from ..files import option
from ..options import Options
from ..stored import Stored
from .pairs import pair_lines, pairs_matrix, read_pairs

_BASE = re.compile(r"Column indices are (zero|one)-based")  # scikit-learn's words
_TERMS = re.compile(r"^ There are (\d{1,10}) terms$", re.MULTILINE)


def read_svmlight(path: Path, options: Options, terms: int | None) -> Stored:
    """Return documents × terms. `terms`, the vocabulary's length, may show the index base."""
    # scikit-learn writes a document with no label and no word as one space.
    lines = read_pairs(path, options.encoding, spaces=True)
    heads, sizes = lines.heads, lines.sizes
    if not any("," in head or (size and not head) for head, size in zip(heads, sizes, strict=True)):
        while not heads[-1]:  # where every document has one label, these are stray spaces
            del heads[-1], sizes[-1]
    stated = int(said[1]) if (said := _TERMS.search(lines.comments)) else 0
    base = _index_base(path, lines.comments, lines.ids, options.index_base, stated or terms)
    matrix = pairs_matrix(path, lines, base, stated)
    return Stored(matrix, "documents", open_width=not stated, labels=_labels(heads))


def svmlight_lines(corpus: Corpus) -> Iterator[str]:
    """Yield the text of an SVMlight file. Ids start at 1, which scikit-learn always guesses."""
    labels = np.zeros(len(corpus), int) if corpus.labels is None else corpus.labels
    if labels.dtype.kind not in "iuf":  # the format has only numbers, so classes are numbered
        labels = np.unique(labels.astype(str), return_inverse=True)[1]
    yield f"# Column indices are one-based\n# There are {corpus.shape[1]} terms\n"
    yield from pair_lines(corpus.counts, labels.tolist(), 1)


def _index_base(
    path: Path, comments: str, ids: np.ndarray, given: int | None, terms: int | None
) -> int:
    if said := _BASE.search(comments):
        stated = int(said[1] == "one")
        if given not in (None, stated):
            raise ValueError(f"{path} says {said[0]!r}; leave out {option('index_base')}")
        return stated
    if given is not None:
        return given
    if not len(ids) or ids.min() == 0:
        return 0
    if ids.max() == terms:
        return 1
    raise ValueError(
        f"{path} does not say whether its ids start at 0, as scikit-learn's do, or at 1, "
        f"as gensim's do, and id 0 never occurs; pass {option('index_base', 0, 1)}"
    )


def _labels(heads: list[str]) -> np.ndarray | None:
    if set(heads) in ({"0"}, {""}):  # what writers put when there are none
        return None
    for kind in (int, float):
        with suppress(ValueError):
            return np.array(list(map(kind, heads)))
    return np.array(heads)
