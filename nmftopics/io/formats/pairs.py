"""The lines that LDA-C and SVMlight share: one leading field, then `id:count` pairs."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...core import MAX_SIDE
from ..files import damaged, open_text, option
from ..numbers import COUNT, Field, blocks, joined, narrowed, parse
from .triplets import check_sizes

_FIELDS = (Field("id", 0, MAX_SIDE - 1), COUNT)


class Lines(NamedTuple):
    """Each document's line, leading field and number of pairs; all pairs; and the comments."""

    numbers: list[int]
    heads: list[str]
    sizes: list[int]
    ids: np.ndarray
    counts: np.ndarray
    comments: str


def read_pairs(path: Path, encoding: str | None, spaces: bool = False) -> Lines:
    """Read a document a line. With `spaces`, a line of one space is an empty document."""
    numbers: list[int] = []
    heads, sizes, parts, comments = [], [], [], []
    with open_text(path, encoding) as file:
        for first, block in blocks(file, 1):
            in_block: list[str] = []
            start = len(numbers)
            for number, line in enumerate(block.split("\n"), first):
                content, _, comment = line.partition("#")
                if not content.strip() and not (spaces and line == " "):
                    comments.append(comment)
                    continue
                head, pairs = _split(content)
                numbers.append(number)
                heads.append(head)
                sizes.append(len(pairs))
                in_block += pairs
            their_lines = chain.from_iterable(map(repeat, numbers[start:], sizes[start:]))
            parts.append(parse(path, "\n".join(in_block), their_lines, _FIELDS, "id:count", ":"))
    if not any(heads) and not any(sizes):
        raise ValueError(f"{path} is empty")
    ids, counts = joined(parts, _FIELDS)
    return Lines(numbers, heads, sizes, ids, counts, "\n".join(comments))


def pairs_matrix(path: Path, lines: Lines, base: int, terms: int = 0) -> sparse.csr_array:
    """Return documents × terms, with room for every id even if that is more than `terms`."""
    starts = np.cumsum([0, *lines.sizes])
    if lines.ids.min(initial=base) < base:
        number = lines.numbers[np.searchsorted(starts, lines.ids.argmin(), side="right") - 1]
        raise damaged(path, number, "0", f"with {option('index_base', 1)}, ids start at 1")
    shape = len(lines.heads), max(terms, int(lines.ids.max(initial=0)) + 1 - base, 1)
    check_sizes(path, shape, len(lines.ids))
    return sparse.csr_array((lines.counts, lines.ids - base, narrowed(starts)), shape=shape)


def pair_lines(X: sparse.csr_array, heads: Iterable[object], base: int) -> Iterator[str]:
    """Yield a line for each row, with ids from `base`."""
    for head, (start, stop) in zip(heads, pairwise(X.indptr.tolist()), strict=True):
        pairs = np.column_stack([X.indices[start:stop] + base, X.data[start:stop]])
        yield f"{head}{' %d:%d' * len(pairs)}\n" % tuple(pairs.ravel().tolist())


def _split(line: str) -> tuple[str, list[str]]:
    """Return a line's leading field, which may be missing, and its pairs, without a query id."""
    pairs = line.split()
    head = pairs.pop(0) if pairs and ":" not in pairs[0] else ""
    return head, pairs[1:] if pairs and pairs[0].startswith("qid:") else pairs
