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
    numbers: np.ndarray
    heads: np.ndarray  # integers, or else strings
    sizes: np.ndarray
    ids: np.ndarray
    counts: np.ndarray


def read_ldac(path: Path, hints: Hints) -> Stored:
    """Read lines of `M id:count ...`, with M pairs and ids from 0."""
    lines, _ = _read(path, hints.encoding)
    sizes = lines.sizes if lines.heads.dtype.kind == "i" else lines.sizes.astype(str)
    if (wrong := lines.heads != sizes).any():
        j = wrong.argmax()
        cause = f"expected the line's number of pairs, {sizes[j]}, first"
        raise damaged(path, lines.numbers[j], str(lines.heads[j]), cause)
    return Stored(_matrix(path, lines, hints.index_base or 0, hints.terms), "documents")


def read_svmlight(path: Path, hints: Hints) -> Stored:
    """Read lines of `label id:count ... # comment`."""
    lines, comments = _read(path, hints.encoding)
    terms, base = hints.terms, hints.index_base
    if terms is None and (said := _TERMS.search(comments)):
        terms = int(said[1])
    if said := _BASE.search(comments):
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


def _read(path: Path, encoding: str | None) -> tuple[_Lines, str]:
    """Return the documents' lines, and the comments that stand on lines of their own."""
    parts: list[_Lines] = []
    comments: list[str] = []
    with open_text(path, encoding) as file:
        for first, block in blocks(file, 1):
            if (plain := _plain(block)) is None:
                parts.append(_by_line(path, first, block, comments))
            else:
                parts.append(_Lines(first + np.arange(len(plain[0])), *plain))
    parts = [part for part in parts if len(part.heads)]
    if not parts:
        raise ValueError(f"{path} is empty")
    if any(part.heads.dtype == object for part in parts):
        parts = [p._replace(heads=np.array([*map(str, p.heads)], object)) for p in parts]
    return _Lines(*map(np.concatenate, zip(*parts, strict=True))), "\n".join(comments)


def _plain(block: str) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray] | None:
    """Return the heads, sizes, ids and counts of a block that holds nothing else."""
    if (found := plain_pairs(block)) is None:
        return None
    whole = whole_numbers(found[2], (0, 0), _LIMITS)
    return None if whole is None else (found[0], found[1], whole[0], whole[1])


def _by_line(path: Path, first: int, block: str, comments: list[str]) -> _Lines:
    """Take comments, labels and query ids off the lines, then parse the rest."""
    heads, bodies = [], {}
    for number, line in enumerate(block.split("\n"), first):
        line, _, comment = line.partition("#")
        if not (fields := line.split(None, 1)):
            comments.append(comment)
            continue
        if ":" in fields[0]:
            raise damaged(path, number, line, "expected a number before the pairs")
        body = fields[1].rstrip() if len(fields) > 1 else ""
        bodies[number] = "".join(body.split(None, 1)[1:]) if body.startswith("qid:") else body
        heads.append(fields[0])
    sizes = np.array([body.count(":") for body in bodies.values()], int)
    plain = _plain("".join(f"0 {body}\n" for body in bodies.values()))
    ids, counts = plain[2:] if plain else _by_pair(path, bodies)
    return _Lines(np.array(list(bodies), int), np.array(heads, object), sizes, ids, counts)


def _by_pair(path: Path, bodies: dict[int, str]) -> np.ndarray:
    """Return ids and counts in any spacing and notation, or say which pair is bad."""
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
    starts = np.append(0, lines.sizes.cumsum())
    if lines.ids.min(initial=base) < base:
        number = lines.numbers[np.searchsorted(starts, lines.ids.argmin(), side="right") - 1]
        raise damaged(path, number, "0", f"with {option('index_base', 1)}, ids start at 1")
    shape = len(lines.heads), max(terms or 0, int(lines.ids.max(initial=-1)) + 1 - base)
    check_sizes(path, shape, len(lines.ids))
    starts = starts.astype(np.int32 if starts[-1] <= MAX_SIDE else np.int64)
    return sparse.csr_array((lines.counts, lines.ids - base, starts), shape=shape)


def _labels(heads: np.ndarray) -> np.ndarray | None:
    if set(heads.tolist()) <= {0, "0"}:  # what writers put when there are none
        return None
    if heads.dtype != object:
        return heads
    for kind in (int, float):
        try:
            return np.array(list(map(kind, heads)))
        except ValueError:
            continue
    return heads.astype(str)
