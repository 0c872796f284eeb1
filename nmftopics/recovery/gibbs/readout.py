"""Read B and C out of a chain's counts, and average the read-outs."""

from dataclasses import dataclass

import numpy as np

from ...core.jit import kernel
from ...core.threads import even_spans
from .chain import Chain


@dataclass
class Average:
    """Running means of E[B | z] (d × r) and E[C | z] (n × r), and of the squares if wanted."""

    B: np.ndarray
    C: np.ndarray
    B_squared: np.ndarray
    C_squared: np.ndarray
    count: int = 0

    @classmethod
    def empty(cls, n: int, d: int, r: int, spread: bool = False) -> "Average":
        """Return an average of no read-outs."""
        B, C, B_squared, C_squared = (np.zeros((k, r)) for k in (d, n, d * spread, n * spread))
        return cls(B, C, B_squared, C_squared)

    @classmethod
    def of(cls, chain: Chain) -> "Average":
        """Return the read-out of the chain's present state."""
        return cls.empty(*chain.corpus.shape, len(chain.T)).add(chain)

    def add(self, chain: Chain) -> "Average":
        """Blend in the chain's present state."""
        self.count += 1
        (n, d), r, share = chain.corpus.shape, len(chain.T), 1 / self.count
        beta, zeros, ones = chain.beta, np.zeros(r), np.ones(max(d, r))
        by_topic = 1 / (chain.T + beta.sum())
        by_document = 1 / (chain.corpus.lengths + chain.alpha.sum())
        N, M, rows = chain.N, chain.M, chain.layout.rows

        def topics(s: slice) -> None:
            mean, square = self.B[s], self.B_squared[s]
            _blend(mean, square, share, N, rows[s], beta[s], zeros, ones[s], by_topic)

        def documents(s: slice) -> None:
            mean, square, at = self.C[s], self.C_squared[s], np.arange(s.start, s.stop)
            _blend(mean, square, share, M, at, np.zeros(len(at)), chain.alpha, by_document[s], ones)

        chain.workers.map(topics, even_spans(d, 2**18 // r))
        chain.workers.map(documents, even_spans(n, 2**18 // r))
        return self

    def spread(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the posterior standard deviations of B and of C (r × n)."""
        B, C = self.B_squared - self.B**2, self.C_squared - self.C**2
        return np.sqrt(np.maximum(B, 0)), np.sqrt(np.maximum(C, 0)).T


@kernel
def _blend(
    mean: np.ndarray,
    square: np.ndarray,
    share: float,
    counts: np.ndarray,
    rows: np.ndarray,
    row_prior: np.ndarray,
    column_prior: np.ndarray,
    row_scale: np.ndarray,
    column_scale: np.ndarray,
) -> None:
    """Move `mean` by `share` toward (counts + priors) × scales, and `square` likewise."""
    keep = 1 - share
    for i in range(len(mean)):
        row, prior, factor = np.uint64(rows[i]), row_prior[i], row_scale[i]
        for k in range(mean.shape[1]):
            p = (counts[row, k] + prior + column_prior[k]) * (factor * column_scale[k])
            mean[i, k] = keep * mean[i, k] + share * p
        for k in range(mean.shape[1] if len(square) else 0):
            scale = factor * column_scale[k]
            p = (counts[row, k] + prior + column_prior[k]) * scale
            # Given z, the entry is Beta distributed with mean p.
            square[i, k] = keep * square[i, k] + share * p * (p + scale) / (1 + scale)
