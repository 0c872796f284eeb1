"""Lay tokens out for sampling: in blocks for the threads, and in batches for the kernel.

Documents and terms are each cut into P blocks, so that P threads can work on pairs of blocks
that share no row of counts. A token is one 64-bit word: document, term's row, topic.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from ...core import Corpus, Workers, checks, kernel, spans

MAX_TOKENS = 2**31 - 1  # counts are 32-bit integers
MAX_DOCUMENTS, MAX_TERMS, MAX_TOPICS = 2**26, 2**24, 2**14
DOCUMENT_SHIFT, ROW_SHIFT = np.uint64(38), np.uint64(14)
ROW_MASK, TOPIC_MASK = np.uint64(MAX_TERMS - 1), np.uint64(MAX_TOPICS - 1)
BATCH = 16


@dataclass
class Piece:
    """The tokens that a run of documents has in one term block: one kernel call."""

    name: int
    tokens: np.ndarray
    sizes: np.ndarray  # of successive batches, each with distinct documents and distinct terms
    listed: np.ndarray  # the tokens left to the sparse kernel, by document


def check_limits(corpus: Corpus) -> None:
    """Refuse a corpus that the token format cannot hold."""
    sizes = (int(corpus.lengths.sum()), *corpus.shape)
    limits = {"tokens": MAX_TOKENS, "documents": MAX_DOCUMENTS, "terms": MAX_TERMS}
    for size, (what, limit) in zip(sizes, limits.items(), strict=True):
        if size > limit:
            raise ValueError(f"X has {size:,} {what}, past the sampler's limit of {limit:,}")
    checks.fits_in_memory(f"X with {sizes[0]:,} tokens", 11 * sizes[0])


def block_count(corpus: Corpus) -> int:
    """Choose P from the corpus alone: 1 for a small one, and more as the work allows."""
    tokens = corpus.lengths.sum()
    blocks = 2 ** int(np.searchsorted([1e5, 1e6, 8e6, 64e6], tokens, side="right"))
    # A block ruled by one term or one document could not fill its batches.
    heaviest = max(corpus.frequencies.max(), corpus.lengths.max())
    while blocks > 2 and 8 * blocks * heaviest > tokens:
        blocks //= 2
    return min(blocks, *corpus.shape)


class Layout:
    """A corpus's tokens with their topics.

    Each of `rounds` has one piece for each term block, and no two of them share a document.
    """

    def __init__(
        self,
        corpus: Corpus,
        z: np.ndarray,
        blocks: int,
        batch: int,
        r: int,
        listed: np.ndarray,
        workers: Workers,
    ) -> None:
        self._X = corpus.counts
        self._before = np.concatenate([[0], np.cumsum(corpus.lengths)])
        # Deal terms out by falling frequency, back and forth, so that blocks are alike.
        by_frequency = np.argsort(-corpus.frequencies, kind="stable")
        turn = np.arange(len(by_frequency)) % (2 * blocks)
        block = np.empty_like(turn)
        block[by_frequency] = np.minimum(turn, 2 * blocks - 1 - turn)
        part = 2 * block + listed
        self.terms = by_frequency[np.argsort(part[by_frequency], kind="stable")]
        self.rows = np.argsort(self.terms)  # term i's counts are in row rows[i]

        # Pieces are short enough for Ctrl-C to be felt at once, and for copies to be small.
        most = min(2**19, blocks * 2**28 // r)
        self._strips: list[slice] = []
        owners = []
        for a, span in enumerate(spans(self._before, blocks)):
            before = self._before[span.start : span.stop + 1]
            for strip in spans(before, 1 + (before[-1] - before[0]) // most):
                self._strips.append(slice(span.start + strip.start, span.start + strip.stop))
                owners.append(a)

        all_tokens = np.empty(len(z), np.uint64)  # in one allocation, which is freed whole

        def lay_out(s: int) -> list[Piece]:
            first, last = self._strips[s].start, self._strips[s].stop
            at = slice(self._before[first], self._before[last])
            topics, tokens = z[at], all_tokens[at]
            ends = _deal(*self._entries(), first, last, self.rows, part, 2 * blocks, topics, tokens)
            runs = np.split(tokens, ends[:-1])
            return [
                Piece(s * blocks + b, run, _schedule(run, batch, len(block)), runs[2 * b + 1])
                for b, run in enumerate(runs[::2])
            ]

        self._pieces = workers.map(lay_out, range(len(owners)))
        cells: list[list[list[Piece]]] = [[[] for _ in range(blocks)] for _ in range(blocks)]
        for a, pieces in zip(owners, self._pieces, strict=True):
            for b, piece in enumerate(pieces):
                cells[a][b].append(piece)
        idle = Piece(-1, np.empty(0, np.uint64), np.empty(0, np.uint8), np.empty(0, np.uint64))
        self.rounds: list[tuple[Piece, ...]] = []
        for shift in range(blocks):
            lanes = (cells[(b + shift) % blocks][b] for b in range(blocks))
            self.rounds += zip_longest(*lanes, fillvalue=idle)

    def strips(self) -> Iterator[tuple[slice, list[Piece]]]:
        """Yield runs of documents, each with the pieces that hold its tokens."""
        return zip(self._strips, self._pieces, strict=True)

    def assignments(self, workers: Workers) -> np.ndarray:
        """Return each token's topic: by document, then by term."""
        z = np.empty(self._before[-1], np.uint16)

        def collect(s: int) -> None:
            first, last = self._strips[s].start, self._strips[s].stop
            before = self._before[first : last + 1]
            grouped, cursor = np.empty(before[-1] - before[0], np.uint64), before - before[0]
            for piece in self._pieces[s]:
                _group(piece.tokens, first, cursor, grouped)
                _group(piece.listed, first, cursor, grouped)
            _collect(*self._entries(), first, last, self.rows, grouped, z[before[0] : before[-1]])

        workers.map(collect, range(len(self._strips)))
        return z

    def _entries(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self._X.indptr, self._X.indices, self._X.data


@kernel
def unpack(token: np.uint64) -> tuple[np.uint64, np.uint64, np.uint64]:
    """Return a token's document, row and topic."""
    return token >> DOCUMENT_SHIFT, (token >> ROW_SHIFT) & ROW_MASK, token & TOPIC_MASK


@kernel
def _deal(
    indptr: np.ndarray,
    indices: np.ndarray,
    counts: np.ndarray,
    first: int,
    last: int,
    rows: np.ndarray,
    block: np.ndarray,
    blocks: int,
    z: np.ndarray,
    tokens: np.ndarray,
) -> np.ndarray:
    """Write the tokens of documents first..last, grouped by term block; return each end."""
    cursor = np.zeros(blocks + 1, np.int64)
    for e in range(indptr[first], indptr[last]):
        cursor[block[indices[e]] + 1] += counts[e]
    for b in range(blocks):
        cursor[b + 1] += cursor[b]
    t = np.uint64(0)
    for j in range(first, last):
        entry, end, written = np.uint64(indptr[j]), np.uint64(indptr[j + 1]), 0
        while entry < end:  # one loop, since a loop over each count would be mispredicted
            i = np.uint32(indices[entry])
            at = np.uint64(block[i])
            word = np.uint64(j) << DOCUMENT_SHIFT | np.uint64(rows[i]) << ROW_SHIFT
            tokens[np.uint64(cursor[at])] = word | np.uint64(z[t])
            cursor[at] += 1
            t += np.uint64(1)
            more = written + 1 < counts[entry]
            written, entry = (written + 1) * more, entry + np.uint64(not more)
    return cursor[:blocks]


@kernel
def _schedule(tokens: np.ndarray, batch: int, d: int) -> np.ndarray:
    """Reorder tokens, given by document, into batches; return the batches' sizes.

    A window of documents stays open, which keeps their counts in the cache. Each gives its next
    token to the batch, unless the batch has that term already.
    """
    source, sizes = tokens.copy(), np.empty(len(tokens), np.uint8)
    taken_by = np.zeros(d, np.int32)
    window = 2 * batch - 1
    head, end = np.zeros(window, np.int64), np.zeros(window, np.int64)
    opened = written = batches = 0
    while written < len(source):
        batches += 1
        size = 0
        for slot in range(window):
            if head[slot] == end[slot]:
                if opened == len(source):
                    continue
                head[slot] = opened
                j = source[opened] >> DOCUMENT_SHIFT
                while opened < len(source) and source[opened] >> DOCUMENT_SHIFT == j:
                    opened += 1
                end[slot] = opened
            token = source[head[slot]]
            row = unpack(token)[1]
            free = int(taken_by[row] != batches)
            taken_by[row] = batches
            tokens[written + size] = token
            head[slot] += free
            size += free
            if size == batch or written + size == len(source):
                break
        sizes[batches - 1] = size
        written += size
    return sizes[:batches].copy()


@kernel
def _group(tokens: np.ndarray, first: int, cursor: np.ndarray, grouped: np.ndarray) -> None:
    """Append each token to its document's run in `grouped`."""
    for token in tokens:
        j = np.int64(token >> DOCUMENT_SHIFT) - first
        grouped[cursor[j]] = token
        cursor[j] += 1


@kernel
def _collect(
    indptr: np.ndarray,
    indices: np.ndarray,
    counts: np.ndarray,
    first: int,
    last: int,
    rows: np.ndarray,
    grouped: np.ndarray,
    z: np.ndarray,
) -> None:
    """Write the topics of tokens that are grouped by document in the order of the counts."""
    place = np.empty(len(rows), np.int64)
    t = 0
    for j in range(first, last):
        start = t
        for e in range(indptr[j], indptr[j + 1]):
            place[rows[indices[e]]] = t
            t += counts[e]
        for s in range(start, t):
            _, row, k = unpack(grouped[s])
            z[place[row]] = k
            place[row] += 1
