"""AD-LDA (Newman et al. 2009): each shard sweeps its own copy of N, and the changes are added up.

Between sweeps a shard's N is the merged one of the sweep before, without its own last change: it
gets that back, with everyone else's, at the start of the next.
"""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from ..core import Corpus, Start, Workers
from ..core.runtime.random import key
from ..recovery.gibbs.chain import Chain
from ..recovery.gibbs.start import start_chain
from ..recovery.priors import Tally, add_alike
from .beta import OwnTallies
from .changes import Change
from .pool import Pool, Shard

Priors = tuple[np.ndarray, np.ndarray]  # `alphas` and `beta`


class ShardedChain(Chain):
    """A chain with no tokens of its own, whose N and T count those of all the shards.

    So whatever needs only N, T and tallies of M works on it as on any chain: learning α, the
    likelihood and averaging B. `init` is "random" or a B.
    """

    dense = False  # the shards read their own copies

    def __init__(
        self,
        pool: Pool,
        init: Start,
        alpha: np.ndarray,
        beta: np.ndarray,
        seed: int,
        workers: Workers,
    ) -> None:
        d, self.pool = len(beta), pool
        z, listed = np.zeros(0, np.uint16), np.zeros(d, bool)
        super().__init__(no_documents(d), z, alpha, beta, seed, workers, listed=listed)
        self._sent = np.zeros_like(self.N)  # N as the shards have it
        self._merge(pool.apply(_start, init, alpha, beta, seed))

    def set_priors(self, alphas: np.ndarray, groups: np.ndarray, beta: np.ndarray) -> None:
        """Set the priors, which the next sweep takes to the shards. These keep their own groups."""
        super().set_priors(alphas, groups, beta)
        self._unsent: Priors | None = alphas, beta

    def sweep(self, shuffle: bool = False) -> None:
        """Sweep every shard once, and merge."""
        news = Change.take(self._sent, self.N, self.layout.rows).reversed()
        changes = self.pool.apply(_sweep, news, self.T, self._unsent, shuffle)
        self._unsent = None
        self.sweeps += 1
        state = self.N, self.layout.rows, self.alphas, self.beta, self.seed, self.sweeps
        self.pool.checkpoint(_save, _resume, *state)
        self._merge(changes)

    def learn(self, alpha_steps: int, beta_steps: int) -> None:
        """Move each prior by that many steps of Minka's fixed point."""
        super().learn(alpha_steps, 0)
        if beta_steps:
            beta = OwnTallies(self.pool).learn(self.beta, beta_steps)
            self.set_priors(self.alphas, self.groups, beta)

    def document_tally(self) -> Tally:
        """Return the tally of all shards' M."""
        return pooled(self.pool.ask(_tally))

    def _merge(self, changes: list[Change]) -> None:
        for change in changes:
            change.add_to(self.N, self.layout.rows)
        self.T[:], self.evidence = self.N.sum(axis=0, dtype=np.int64)[: len(self.T)], None


def no_documents(d: int) -> Corpus:
    """Return the least corpus of d terms: one document, and that one empty."""
    return Corpus(sparse.csr_array((1, d), dtype=np.int32))


def pooled(tallies: Iterable[Tally]) -> Tally:
    """Return the tally of all these tallies' draws."""
    index, value, times, sizes, size_times = map(
        np.concatenate, zip(*(vars(tally).values() for tally in tallies), strict=True)
    )
    sizes, size_of = np.unique(sizes, return_inverse=True)
    size_times = np.bincount(size_of, size_times).astype(np.int64)
    return Tally(*add_alike(index, value, times), sizes, size_times)


def _begin(shard: Shard, init: Start, alpha: np.ndarray, beta: np.ndarray, seed: int) -> Chain:
    vars(shard).pop("chain", None)
    corpus = shard.corpus
    # The first shard keeps the seed, so that one shard alone is the plain chain, bit for bit.
    seed = int(key(seed, "shard", shard.number)) if shard.number else seed
    listed = np.zeros(len(beta), bool)  # the sparse kernel's lists have no room for others' counts
    init = init if corpus.counts.nnz else "random"
    shard.chain = start_chain(init, corpus, alpha, beta, seed, shard.workers, listed=listed)
    shard.own, shard.scratch = shard.chain.N.copy(), {}
    return shard.chain


def _rows(chain: Chain) -> np.ndarray:
    """Return the rows of the shard's own terms. It never reads the others, and lets them lapse."""
    return np.where(chain.corpus.frequencies > 0, chain.layout.rows, -1)


def _start(shard: Shard, init: Start, alpha: np.ndarray, beta: np.ndarray, seed: int) -> Change:
    chain = _begin(shard, init, alpha, beta, seed)
    return Change.take(chain.N, np.zeros_like(chain.N), _rows(chain))


def _sweep(
    shard: Shard, merged: Change, T: np.ndarray, priors: Priors | None, shuffle: bool
) -> Change:
    chain, rows, shard.scratch = shard.chain, _rows(shard.chain), {}
    merged.add_to(chain.N, rows)
    chain.T[:] = T
    if priors:
        chain.set_priors(priors[0], chain.groups, priors[1])
    before = chain.N.copy()
    chain.sweep(shuffle)
    change = Change.take(chain.N, before, rows)
    change.add_to(shard.own, rows)
    return change


def _tally(shard: Shard) -> Tally:
    return shard.chain.document_tally()


def _save(shard: Shard) -> tuple[np.ndarray, np.ndarray]:
    chain = shard.chain
    z = chain.layout.assignments(shard.workers).astype(np.min_scalar_type(len(chain.T) - 1))
    return z, chain.groups.astype(np.uint8)


def _resume(
    shard: Shard,
    N: np.ndarray,
    rows: np.ndarray,
    alphas: np.ndarray,
    beta: np.ndarray,
    seed: int,
    sweeps: int,
) -> None:
    (z, groups), shard.saved = shard.saved, None
    chain = _begin(shard, z, alphas[0], beta, seed)
    chain.N[chain.layout.rows], chain.sweeps = N[rows], sweeps
    chain.set_priors(alphas, groups.astype(np.uint32), beta)
