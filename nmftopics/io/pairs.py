"""LDA-C and SVMlight: a document a line, as one leading field and then `id:count` pairs."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..core.corpus import Corpus
from ..core.counts import MAX_COUNT, MAX_SIDE
from .files import damaged, open_text, option
from .numbers import NUMBER, blocks, plain_pairs, whole_numbers
from .stored import Hints, Stored
from .triplets import check_sizes

_LIMITS = (MAX_SIDE - 1, MAX_COUNT)
_BASE = re.compile(r"Column indices are (zero|one)-based")  # scikit-learn's words
_TERMS = re.compile(r"^ There are (\d{1,10}) terms$", re.MULTILINE)


class _Lines(NamedTuple):
    numbers: list[int]
    heads: list[str]
    sizes: list[int]
    ids: np.ndarray
    counts: np.ndarray
    comments: str


def read_ldac(path: Path, hints: Hints) -> Stored:
    """Read lines of `M id:count ...`, with M pairs and ids from 0."""
    lines = _read(path, hints.encoding)
    for number, head, size in zip(lines.numbers, lines.heads, lines.sizes, strict=True):
        if head != str(size):
            raise damaged(path, number, head, f"expected the line's number of pairs, {size}, first")
    return Stored(_matrix(path, lines, hints.index_base or 0, hints.terms), "documents")


def read_svmlight(path: Path, hints: Hints) -> Stored:
    """Read lines of `label id:count ... # comment`."""
    lines = _read(path, hints.encoding)
    terms, base = hints.terms, hints.index_base
    if terms is None and (said := _TERMS.search(lines.comments)):
        terms = int(said[1])
    if said := _BASE.search(lines.comments):
        stated = int(said[1] == "one")
        if base not in (None, stated):
            raise ValueError(f"{path} says {said[0]!r}; leave out {option('index_base')}")
        base = stated
    elif base is None:
        if not len(lines.ids) or lines.ids.min() == 0:
            base = 0
        elif lines.ids.max() == terms:
            base = 1
        else:
            raise ValueError(
                f"{path} does not say whether its ids start at 0, as scikit-learn's do, or at 1, "
                f"as gensim's do, and id 0 never occurs; pass {option('index_base', 0, 1)}"
            )
    return Stored(_matrix(path, lines, base, terms), "documents", labels=_labels(lines.heads))


def ldac_lines(corpus: Corpus) -> Iterator[str]:
    """Yield the text of an LDA-C file."""
    return _lines(corpus.counts, np.diff(corpus.counts.indptr).tolist(), 0)


def svmlight_lines(corpus: Corpus) -> Iterator[str]:
    """Yield the text of an SVMlight file. Ids start at 1, which scikit-learn always guesses."""
    labels = np.zeros(len(corpus), int) if corpus.labels is None else corpus.labels
    if labels.dtype.kind not in "iuf":  # the format has only numbers, so classes are numbered
        labels = np.unique(labels.astype(str), return_inverse=True)[1]
    yield f"# Column indices are one-based\n# There are {corpus.shape[1]} terms\n"
    yield from _lines(corpus.counts, labels.tolist(), 1)


def _lines(X: sparse.csr_array, heads: Iterable[Any], base: int) -> Iterator[str]:
    for head, (start, stop) in zip(heads, pairwise(X.indptr.tolist()), strict=True):
        pairs = np.column_stack([X.indices[start:stop] + base, X.data[start:stop]])
        yield f"{head}{' %d:%d' * len(pairs)}\n" % tuple(pairs.ravel().tolist())


def _read(path: Path, encoding: str | None) -> _Lines:
    numbers, heads, sizes, comments = [], [], [], []
    parts = [np.empty((2, 0), np.int32)]
    with open_text(path, encoding) as file:
        for first, block in blocks(file, 1):
            bodies = {}
            for number, line in enumerate(block.split("\n"), first):
                line, _, comment = line.partition("#")
                if not (fields := line.split(None, 1)):
                    comments.append(comment)
                    continue
                if ":" in fields[0]:
                    raise damaged(path, number, line, "expected a number before the pairs")
                body = fields[1].rstrip() if len(fields) > 1 else ""
                if body.startswith("qid:"):
                    body = "".join(body.split(None, 1)[1:])
                if body:
                    bodies[number] = body
                numbers.append(number)
                heads.append(fields[0])
                sizes.append(body.count(":"))
            parts.append(_parse(path, bodies))
    if not heads:
        raise ValueError(f"{path} is empty")
    ids, counts = np.concatenate(parts, axis=1)
    return _Lines(numbers, heads, sizes, ids, counts, "\n".join(comments))


def _parse(path: Path, bodies: dict[int, str]) -> np.ndarray:
    """Return the ids and the counts of some lines: all at once if they are plain, else in turn."""
    values = plain_pairs(" ".join(bodies.values()) + " ")
    if values is not None and (whole := whole_numbers(values, (0, 0), _LIMITS)) is not None:
        return whole
    found = []
    for number, body in bodies.items():
        for pair in body.split():
            fields = pair.split(":")
            if len(fields) != 2 or not all(map(NUMBER.fullmatch, fields)):
                raise damaged(path, number, pair, "expected id:count")
            for name, field, high in zip(("id", "count"), fields, _LIMITS, strict=True):
                value = float(field)
                if not (value.is_integer() and 0 <= value <= high):
                    cause = f"the {name} must be a whole number from 0 to {high:,}"
                    raise damaged(path, number, pair, cause)
                found.append(value)
    return np.array(found, np.int64).reshape(-1, 2).T


def _matrix(path: Path, lines: _Lines, base: int, terms: int | None) -> sparse.csr_array:
    """Return documents × terms, with room for every id even if that is more than `terms`."""
    starts = np.cumsum([0, *lines.sizes])
    if lines.ids.min(initial=base) < base:
        number = lines.numbers[np.searchsorted(starts, lines.ids.argmin(), side="right") - 1]
        raise damaged(path, number, "0", f"with {option('index_base', 1)}, ids start at 1")
    shape = len(lines.heads), max(terms or 0, int(lines.ids.max(initial=-1)) + 1 - base)
    check_sizes(path, shape, len(lines.ids))
    starts = starts.astype(np.int32 if starts[-1] <= MAX_SIDE else np.int64)
    return sparse.csr_array((lines.counts, lines.ids - base, starts), shape=shape)


def _labels(heads: list[str]) -> np.ndarray | None:
    if set(heads) == {"0"}:  # what writers put when there are none
        return None
    for kind in (int, float):
        try:
            return np.array(list(map(kind, heads)))
        except ValueError:
            continue
    return np.array(heads)
