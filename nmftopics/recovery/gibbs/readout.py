"""Read B and C out of a chain's counts, and average the read-outs."""

from dataclasses import dataclass

import numpy as np

from ...core.jit import kernel
from ...core.threads import even_spans
from .chain import Chain


@dataclass
class Average:
    """Running means of E[B | z] (d × r) and E[C | z] (n × r), and posterior variances if wanted."""

    B: np.ndarray
    C: np.ndarray
    B_variance: np.ndarray
    C_variance: np.ndarray
    count: int = 0

    @classmethod
    def empty(cls, n: int, d: int, r: int, spread: bool = False) -> "Average":
        """Return an average of no read-outs. A large one is in float32, to save memory."""
        dtype = np.float64 if (n + d) * r < 2**21 else np.float32
        B, C, *variances = (np.zeros((rows, r), dtype) for rows in (d, n, d * spread, n * spread))
        return cls(B, C, variances[0], variances[1])

    @classmethod
    def of(cls, chain: Chain) -> "Average":
        """Return the read-out of the chain's present state."""
        return cls.empty(*chain.corpus.shape, len(chain.T)).add(chain)

    def add(self, chain: Chain) -> "Average":
        """Blend in the chain's present state."""
        self.count += 1
        (n, d), r, share = chain.corpus.shape, len(chain.T), 1 / self.count
        by_topic, ones = 1 / (chain.T + chain.beta.sum()), np.ones(max(d, r))
        by_document = 1 / (chain.corpus.lengths + chain.alphas.sum(axis=1)[chain.groups])
        N, M, rows, nothing = chain.N, chain.M, chain.layout.rows, np.zeros((1, r))

        def topics(s: slice) -> None:
            priors = chain.beta[s], nothing, np.zeros(s.stop - s.start, np.uint32)
            _blend(self.B[s], self.B_variance[s], share, N, rows[s], *priors, ones[s], by_topic)

        def documents(s: slice) -> None:
            at = np.arange(s.start, s.stop)
            priors = np.zeros(len(at)), chain.alphas, chain.groups[s]
            _blend(self.C[s], self.C_variance[s], share, M, at, *priors, by_document[s], ones)

        chain.workers.map(topics, even_spans(d, 2**18 // r))
        chain.workers.map(documents, even_spans(n, 2**18 // r))
        return self

    def merge(self, other: "Average") -> "Average":
        """Blend in another average's means, using it up."""
        self.count += other.count
        self.B += (other.B - self.B) * (other.count / self.count)
        self.C *= 1 - other.count / self.count
        other.C *= other.count / self.count  # in place: C may be most of the memory
        self.C += other.C
        return self

    def sums(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the sum of each topic and each mixture: 1, but for rounding."""
        return self.B.sum(axis=0, dtype=np.float64), self.C.sum(axis=1, dtype=np.float64)

    def estimate(self) -> tuple[np.ndarray, np.ndarray]:
        """Return B and C (r × n) in float64."""
        topics, mixtures = self.sums()
        if self.B.dtype == np.float64:
            return self.B.copy(), self.C.copy().T
        return self.B / topics, self.C.T / mixtures

    def restore(self, B: np.ndarray, C: np.ndarray, sums: tuple[np.ndarray, np.ndarray]) -> None:
        """Set the means, to the bit, from their `estimate` and `sums`."""
        exact = self.B.dtype == np.float64
        self.B[:], self.C.T[:] = (B, C) if exact else (B * sums[0], C * sums[1])


@dataclass
class Readout:
    """What a callback sees: the state after `sweep` sweeps, and the means so far."""

    sweep: int
    log_likelihood: float
    B: np.ndarray
    C: np.ndarray
    mean_B: np.ndarray
    mean_C: np.ndarray


@kernel
def _blend(
    mean: np.ndarray,
    variance: np.ndarray,
    share: float,
    counts: np.ndarray,
    rows: np.ndarray,
    row_prior: np.ndarray,
    column_priors: np.ndarray,
    groups: np.ndarray,
    row_scale: np.ndarray,
    column_scale: np.ndarray,
) -> None:
    """Move `mean` by `share` toward (counts + priors) × scales; update `variance` unless empty."""
    keep = 1 - share
    for i in range(len(mean)):
        row, g, prior, factor = np.uint64(rows[i]), groups[i], row_prior[i], row_scale[i]
        for k in range(mean.shape[1] if len(variance) else 0):
            scale = factor * column_scale[k]
            p = (counts[row, k] + prior + column_priors[g, k]) * scale
            given_z = max(p * (1 - p), 0) * scale / (1 + scale)  # the variance of a Beta
            between = keep * (p - mean[i, k]) ** 2
            variance[i, k] = keep * variance[i, k] + share * (given_z + between)
        for k in range(mean.shape[1]):
            p = (counts[row, k] + prior + column_priors[g, k]) * (factor * column_scale[k])
            mean[i, k] = keep * mean[i, k] + share * p
