"""The spectral start over shards: Q is a weighted mean of theirs, and so is a product with it."""

import numpy as np

from ..core import Workers, even_spans
from ..recovery.spectral.cooccurrence import Cooccurrence, spectrum
from ..recovery.spectral.start import MOST_DIRECTIONS, with_spares
from .pool import Pool, Shard

MOST_ENTRIES = 2**26  # in all shards' replies to one call


class ShardedCooccurrence(Cooccurrence):
    """The Q of all shards' documents: what `spectrum` and `low_rank_anchors` need of it."""

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        frequency, squares = pool.total(_term_sums)
        self.tokens = round(frequency.sum())
        self.p = frequency / max(self.tokens, 1)
        self.support = frequency**2 / np.maximum(squares, 1)

    def __matmul__(self, V: np.ndarray) -> np.ndarray:
        product = np.zeros(V.shape)
        width = max(16, MOST_ENTRIES // (len(V) * len(self.pool)) // 16 * 16)
        for columns in even_spans(V.shape[1], width):
            for part in self.pool.ask(_product, V[:, columns].astype(np.float32)):
                product[:, columns] += part
        product /= self.tokens
        return product


def spectral_start(
    pool: Pool, frequencies: np.ndarray, r: int, seed: int, workers: Workers, *, test: bool = True
) -> np.ndarray:
    """Do as `recovery.spectral.spectral_start` does, with a test that needs no held-out half."""
    if r == 1 or not (Q := ShardedCooccurrence(pool)).tokens:
        return frequencies[:, None] / frequencies.sum()
    top = spectrum(Q, min(r, MOST_DIRECTIONS), seed)
    k = min(r, MOST_DIRECTIONS, top.rank)
    # Those that do not stand clear of the first direction left out.
    spare = np.sum(top.values[:k] < 1.2 * top.values[k]) if test and k < len(top.values) else 0
    return with_spares(Q, top, k, int(spare), workers)


def _own(shard: Shard) -> Cooccurrence | None:
    if "Q" not in shard.scratch and shard.corpus.lengths.max() > 1:
        shard.scratch["Q"] = Cooccurrence(shard.corpus, shard.workers)
    return shard.scratch.get("Q")


def _term_sums(shard: Shard) -> np.ndarray:
    """Return each term's Σ x and Σ x², over the documents that hold a pair."""
    if (Q := _own(shard)) is None:
        return np.zeros((2, shard.corpus.shape[1]))
    frequency = Q.p * Q.tokens
    return np.rint([frequency, frequency**2 / np.where(Q.support > 0, Q.support, 1)])


def _product(shard: Shard, V: np.ndarray) -> np.ndarray | float:
    if (Q := _own(shard)) is None:
        return 0.0
    return ((Q @ V) * Q.tokens).astype(np.float32)
