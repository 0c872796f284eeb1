"""TopicModel's search, with each step that reads documents done over the shards."""

from typing import Any

import numpy as np
from tqdm import tqdm

from ..core import Workers
from ..core.runtime.random import key, stream
from ..recovery.priors import Tally
from ..recovery.search.mixture_prior import (
    DOCUMENTS_PER_GROUP,
    GROUPS,
    MIN_Z_SCORE,
    Documents,
    mixture_gain,
)
from ..recovery.search.moves import document_gram
from ..recovery.search.residuals import Residual
from ..recovery.search.search import Search
from .chain import ShardedChain, no_documents, pooled
from .pool import Pool, Shard
from .residuals import residuals

SAMPLE = 6000  # rows of M, by which the prior on mixtures is chosen


class ShardedSearch(Search):
    """A search whose chain is sharded."""

    chain: ShardedChain

    def __init__(self, pool: Pool, B: np.ndarray, seed: int, workers: Workers, bar: tqdm) -> None:
        self.pool = pool
        super().__init__(no_documents(len(B)), B, seed, workers, bar)

    def test(self) -> list[Residual]:
        tests = residuals(self.chain)
        self.excess = np.array([test.excess for test in tests])
        return tests

    def _cluster_counts(self, topics: np.ndarray) -> None:
        """Offer no second start: k-means would need documents' words in one place."""

    def _document_gram(self) -> np.ndarray:
        return self.pool.total(_gram)

    def _restart(self, B: np.ndarray, alpha: np.ndarray, beta: np.ndarray) -> None:
        seed = int(key(self.seed, "chain", self.sweeps, len(alpha)))
        self.chain = ShardedChain(self.pool, B, alpha, beta, seed, self.workers)

    @staticmethod
    def _wants_mixture(chain: Any, rng: np.random.Generator) -> bool:
        return mixture_gain(*_sample(chain, rng), chain.alphas[0], rng) > MIN_Z_SCORE

    @staticmethod
    def _adopt_mixture(chain: Any, rng: np.random.Generator) -> None:
        M, lengths = _sample(chain, rng)
        groups = min(GROUPS, len(M) // DOCUMENTS_PER_GROUP)
        alphas = Documents(M, lengths).fit(chain.alphas[0], groups, rng)[0]
        chain.set_priors(alphas, chain.groups, chain.beta)
        ShardedSearch._relearn_mixture(chain, rng)

    @staticmethod
    def _relearn_mixture(chain: Any, rng: np.random.Generator) -> None:
        alphas = chain.alphas.copy()
        by_shard = chain.pool.apply(_regroup, chain.alphas, int(rng.integers(2**63)))
        for g in set().union(*by_shard):
            tally = pooled(tallies[g] for tallies in by_shard if g in tallies)
            alphas[g] = tally.learn(alphas[g], 10)
        chain.set_priors(alphas, chain.groups, chain.beta)


def _sample(chain: ShardedChain, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return some rows of M from each shard, and their sums."""
    most = -(-SAMPLE // len(chain.pool))
    M = np.vstack(chain.pool.ask(_some_rows, most, int(rng.integers(2**63))))
    return M, M.sum(axis=1, dtype=np.int64)


def _some_rows(shard: Shard, most: int, seed: int) -> np.ndarray:
    rows = stream(seed, shard.number).permutation(np.flatnonzero(shard.corpus.lengths > 1))
    return shard.chain.M[rows[:most], : len(shard.chain.T)]


def _gram(shard: Shard) -> np.ndarray:
    return document_gram(shard.chain)


def _regroup(shard: Shard, alphas: np.ndarray, seed: int) -> dict[int, Tally]:
    """Draw each document's group afresh; return the tally of each group that has tokens here."""
    chain, lengths = shard.chain, shard.corpus.lengths
    # The groups of a new mixture start out equally likely.
    groups = chain.groups if len(chain.alphas) > 1 else np.arange(len(alphas))
    documents = Documents(chain.M[:, : len(chain.T)], lengths)
    groups = documents.regroup(alphas, groups, stream(seed, shard.number))[0]
    chain.set_priors(alphas, groups, chain.beta)
    return {
        g: Tally.of_rows(chain.M[groups == g], lengths[groups == g], shard.workers)
        for g in np.unique(groups[lengths > 0]).tolist()
    }
