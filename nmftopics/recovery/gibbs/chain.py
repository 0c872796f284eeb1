"""The state of a collapsed Gibbs chain, and its sweep."""

from collections.abc import Callable

import numpy as np
from scipy.special import gammaln

from ...core.corpus import Corpus
from ...core.random import key
from ...core.simd import padded
from ...core.threads import Workers
from ..dirichlet import Tally
from . import dense
from .layout import BATCH, Layout, Piece, block_count

Visit = Callable[[Piece, int, np.ndarray], float | None]  # a piece, its term block, and T


class Chain:
    """Token topics z with their counts: N by term (in the layout's rows), M by document, and T.

    With one block, a sweep leaves the collapsed posterior exactly invariant. With several, a
    thread sees the others' changes to T only between rounds.
    """

    def __init__(
        self,
        corpus: Corpus,
        z: np.ndarray,
        alpha: np.ndarray,
        beta: np.ndarray,
        seed: int,
        workers: Workers,
        blocks: int | None = None,
        chunk: int | None = None,
    ) -> None:
        (n, d), r = corpus.shape, len(alpha)
        self.corpus, self.seed, self.workers, self.sweeps = corpus, seed, workers, 0
        self.blocks = blocks or block_count(corpus)
        # Proposals ignore one chunk of tokens, so they are good while it is a small part.
        chunk = chunk or max(1, min(len(z) // 64, max(256, 2 * r)))
        batch = min(chunk, BATCH)
        self._batches_per_chunk = chunk // batch
        self.layout = Layout(corpus, z, self.blocks, batch, r, workers)
        self.T = np.zeros(r)
        self.N = padded(d, r, np.int32)
        self.M = padded(n, r, np.uint16 if corpus.lengths.max() < 2**16 else np.int32)
        self._scratch = [padded(BATCH + 2, r) for _ in range(self.blocks)]
        self.alpha, self._beta = alpha, beta[self.layout.terms]
        self._beta_sum = self._beta.sum()
        self._evidence: float | None = None
        self._rounds(lambda piece, b, T: dense.count(piece.tokens, T, self.N, self.M))

    @property
    def beta(self) -> np.ndarray:
        """The prior on topics, by term."""
        return self._beta[self.layout.rows]

    def sweep(self) -> None:
        """Redraw every token's topic once."""
        change = self._rounds(self._redraw)
        if self._evidence is not None:
            self._evidence += change
        self.sweeps += 1

    def log_likelihood(self) -> float:
        """Return ln p(tokens, z). Sweeps keep it current at almost no cost."""
        if self._evidence is None:
            self.learn(0, 0)
        assert self._evidence is not None
        return self._evidence - self._totals_part()

    def learn(self, alpha_steps: int, beta_steps: int) -> None:
        """Move each prior by that many steps of Minka's fixed point."""
        documents = Tally.of_rows(self.M, self.corpus.lengths, self.workers)
        topics = Tally.of_columns(self.N, self.T.astype(np.int64), self.workers)
        self.alpha = documents.learn(self.alpha, alpha_steps)
        self._beta = topics.learn(self._beta, beta_steps)
        self._beta_sum = self._beta.sum()
        evidence = documents.evidence(self.alpha) + topics.evidence(self._beta)
        self._evidence = evidence + self._totals_part()

    def _totals_part(self) -> float:
        return float(gammaln(self.T + self._beta_sum).sum())

    def _redraw(self, piece: Piece, b: int, T: np.ndarray) -> float:
        return dense.sweep(
            piece.tokens,
            piece.sizes,
            key(self.seed, "sweep", self.sweeps, piece.name),
            T,
            self.N,
            self.M,
            self.alpha,
            self._beta,
            self._batches_per_chunk,
            self._scratch[b],
        )

    def _rounds(self, visit: Visit) -> float:
        """Visit every piece, P at a time, each thread with its own copy of T; add up results."""

        def work(task: tuple[Piece, int]) -> tuple[np.ndarray, float]:
            T = self.T + self._beta_sum
            result = visit(*task, T)
            return np.rint(T - self._beta_sum) - self.T, result or 0.0

        total = 0.0
        for pieces in self.layout.rounds:
            for moved, result in self.workers.map(
                work, zip(pieces, range(self.blocks), strict=True)
            ):
                self.T += moved
                total += result
        return total
