"""TopicModel's test for topics that hide two, with the tokens left on their shards.

The walk from a token to another of its topic and document is a sum over documents, so over shards.
All topics are iterated at once, on a vector with an entry for each nonzero of N: a cell. A second
copy of the cells carries noise: the same documents, with terms drawn afresh from their topic.
Shuffling within a shard would not do, since a shard may hold one side of the split.
"""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from ..core.runtime.random import stream
from ..recovery.search.moves import topic_counts
from ..recovery.search.residuals import (
    DAMPING,
    EVEN_LENGTH,
    FEWEST_TOKENS,
    MOST_TOKENS,
    ROUNDS,
    Residual,
    excess_of,
    tokens_by_topic,
)
from .chain import ShardedChain
from .pool import Shard


def residuals(chain: ShardedChain) -> list[Residual]:
    """Test every topic."""
    walks, r = Walks(chain), len(chain.T)
    start = stream(chain.seed, "residual").standard_normal(len(walks.terms))
    v, values, growths = walks.power(np.tile(start, 2))
    upper, tests = walks.cut(v), []
    for k in range(r):
        cells = walks.edges[k] + np.flatnonzero(walks.seen[walks.edges[k] : walks.edges[k + 1]])
        counts, few = walks.seen[cells], chain.T[k] < FEWEST_TOKENS
        excess = 0 if few else excess_of(values[k], growths[r + k], counts)
        share = np.full(len(cells), 0.5) if few else upper[cells] / counts
        tests.append(Residual(excess, walks.terms[cells], share))
    return tests


class Walks:
    """The walks of the r topics, then those of their noise. Topic k's cells start at `edges[k]`."""

    def __init__(self, chain: ShardedChain) -> None:
        N, self.pool, self.r = topic_counts(chain).T, chain.pool, len(chain.T)
        topics, self.terms = np.nonzero(N)
        self.edges = np.searchsorted(topics, np.arange(self.r + 1))
        self._walk = np.concatenate([topics, topics + self.r])
        cells = self.edges, self.terms.astype(np.int32), N[topics, self.terms].astype(np.int32)
        self._cells, *sums = zip(*self.pool.apply(_lay_out, *cells), strict=True)
        self.seen, self._degree, self._own = map(self._added, sums)

    def power(self, v: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Iterate v, constants removed; return it, and each walk's Rayleigh quotient and growth."""
        walk, degree, total = self._walk, self._degree, self._total
        whole = total(degree)
        v = v * (whole > 0)[walk]  # a topic with no pair has no walk
        whole[whole == 0] = 1
        damped = degree + (DAMPING * whole / np.maximum(total(self.seen), 1))[walk]
        for _ in range(ROUNDS):
            v = v - (total(degree * v) / whole)[walk]
            norms = np.sqrt(total(v * v * damped))
            v = (v / np.where(norms > 1e-6, norms, np.inf)[walk]).astype(np.float32)
            image = self._added(self.pool.ask(_step, v)) - self._own * v
            values, v = total(v * image), image / damped
        return v, values, np.sqrt(total(v * image))

    def cut(self, v: np.ndarray) -> np.ndarray:
        """Return each cell's tokens in the upper of two clusters of its topic's documents."""
        v, thresholds = v.astype(np.float32), np.zeros(self.r)
        for _ in range(5):
            sums, sizes = self.pool.total(_sides, v, thresholds)
            middles = (sums / np.maximum(sizes, 1)).mean(axis=1)
            thresholds = np.where(sizes.all(axis=1), middles, thresholds)
        return self._added(self.pool.ask(_upper, v, thresholds))

    def _added(self, parts: Iterable[np.ndarray]) -> np.ndarray:
        """Add up vectors that each shard gives for its own cells."""
        whole = np.zeros(len(self._walk))
        for cells, part in zip(self._cells, parts, strict=True):
            whole[cells] += part
        return whole

    def _total(self, x: np.ndarray) -> np.ndarray:
        return np.bincount(self._walk, x, 2 * self.r)


class _Tokens:
    """A shard's share of each topic's sample: Y has a row for each walk and document."""

    def __init__(
        self, shard: Shard, edges: np.ndarray, terms: np.ndarray, counts: np.ndarray
    ) -> None:
        chain, r = shard.chain, len(edges) - 1
        T = np.diff(np.append(0, np.cumsum(counts))[edges])
        wanted = np.ceil(chain.M.sum(axis=0)[:r] * np.minimum(1, MOST_TOKENS / np.maximum(T, 1)))
        tokens = tokens_by_topic(shard.corpus, chain.layout.assignments(shard.workers), wanted)
        rng, cell_of = stream(chain.seed, "noise"), np.empty(shard.corpus.shape[1], np.int32)
        real, noise, sizes = [], [], []
        for k, (documents, used) in enumerate(tokens):
            cells = np.arange(edges[k], edges[k + 1], dtype=np.int32)
            cell_of[terms[cells]] = cells
            drawn = rng.multinomial(len(used), counts[cells] / T[k]) if len(used) else 0
            real.append(cell_of[used])
            noise.append(len(terms) + rng.permutation(np.repeat(cells, drawn)))
            sizes.append(np.unique(documents, return_counts=True)[1])
        self.walk = np.repeat(np.arange(2 * r), [len(runs) for runs in sizes * 2])
        self.sizes, columns = np.concatenate(sizes * 2), np.concatenate(real + noise)
        self.weights = (1 / (self.sizes + EVEN_LENGTH)).astype(np.float32)
        present = np.bincount(columns, minlength=2 * len(terms)) > 0
        self.cells = np.flatnonzero(present).astype(np.int32)
        columns = (np.cumsum(present, dtype=np.int32) - 1)[columns]
        indptr = np.append(0, np.cumsum(self.sizes)).astype(np.int32)
        self.Y = sparse.csr_array(
            (np.ones(len(columns), np.float32), columns, indptr), (len(self.sizes), len(self.cells))
        )

    def scores(self, v: np.ndarray) -> np.ndarray:
        return self.Y @ v[self.cells] * self.weights

    def by_cell(self, x: np.ndarray) -> np.ndarray:
        return self.Y.T @ x.astype(np.float32, copy=False)


def _lay_out(shard: Shard, *cells: np.ndarray) -> tuple[np.ndarray, ...]:
    own = shard.scratch["tokens"] = _Tokens(shard, *cells)
    sums = np.ones(len(own.sizes)), own.weights * (own.sizes - 1), own.weights
    return own.cells, *map(own.by_cell, sums)


def _step(shard: Shard, v: np.ndarray) -> np.ndarray:
    own = shard.scratch["tokens"]
    return own.by_cell(own.scores(v))


def _sides(shard: Shard, v: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    """Return the sum of the tokens' scores, and their number, on each side of each threshold."""
    own, r = shard.scratch["tokens"], len(thresholds)
    scores = own.scores(v)
    side = 2 * own.walk + (scores > np.tile(thresholds, 2)[own.walk])
    sums = [np.bincount(side, x, 4 * r) for x in (own.sizes * scores, own.sizes)]
    return np.reshape(sums, (2, 2 * r, 2))[:, :r]


def _upper(shard: Shard, v: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    own = shard.scratch["tokens"]
    return own.by_cell(own.scores(v) > np.tile(thresholds, 2)[own.walk])
