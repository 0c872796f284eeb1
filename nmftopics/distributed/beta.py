"""Learn β from each shard's own counts, and not from the merged ones.

Tokens of one term in different shards are redrawn at once, each unaware of the others' new topics.
The merged N is then more even than the posterior's, and β learned from it comes out up to twice too
large. Within a shard, tokens are redrawn in turn, and their counts follow the Dirichlet-multinomial
of the same β. So each topic of each shard is taken as one draw. With one shard, that is as usual.
"""

import numpy as np

from ..recovery.priors import Tally
from .pool import Pool, Shard


class OwnTallies(Tally):
    """The tallies of all shards' own counts, as one. They stay on the shards; it can only learn."""

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.sizes, self.size_times = np.unique(pool.ask(_totals), return_counts=True)

    def slopes(self, prior: np.ndarray) -> np.ndarray:
        return self.pool.total(_slopes, prior)


def _totals(shard: Shard) -> np.ndarray:
    return shard.own.sum(axis=0, dtype=np.int64)[: len(shard.chain.T)]


def _slopes(shard: Shard, beta: np.ndarray) -> np.ndarray:
    if "tally" not in shard.scratch:
        shard.scratch["tally"] = Tally.of_columns(shard.own, np.zeros(0, int), shard.workers)
    layout = shard.chain.layout
    return shard.scratch["tally"].slopes(beta[layout.terms])[layout.rows]
