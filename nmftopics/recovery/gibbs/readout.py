"""Read B and C out of a chain's counts, and average the read-outs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from ...core import even_spans, kernel
from .chain import Chain

LARGE = 2**21  # entries of B and C


@dataclass
class Average:
    """Running means of E[B | z] (d × r) and E[C | z] (n × r), and posterior variances if wanted.

    A large average under one prior is `counted`: `C` adds up the counts M, exactly and in about
    two bytes each, and `alpha` adds up the priors. The mean is their sum, normalised, in which a
    read-out weighs m + Σα: the same for all, unless α is being learned.
    """

    B: np.ndarray
    C: np.ndarray
    B_variance: np.ndarray
    C_variance: np.ndarray
    count: int = 0
    alpha: float | np.ndarray = 0.0

    @classmethod
    def empty(cls, n: int, d: int, r: int, spread: bool = False) -> "Average":
        """Return an average of no read-outs. A large one is in narrow types, to save memory."""
        large = (n + d) * r >= LARGE
        dtype = np.float32 if large else np.float64
        B, *variances = (np.zeros((rows, r), dtype) for rows in (d, d * spread, n * spread))
        C = np.zeros((n, r), np.uint16 if large and not spread else dtype)
        return cls(B, C, variances[0], variances[1])

    @classmethod
    def of(cls, chain: Chain) -> "Average":
        """Return the read-out of the chain's present state."""
        return cls.empty(*chain.corpus.shape, len(chain.T)).add(chain)

    @property
    def counted(self) -> bool:
        """Whether `C` holds sums of counts in place of means."""
        return self.C.dtype.kind == "u"

    def add(self, chain: Chain) -> "Average":
        """Blend in the chain's present state."""
        if len(chain.alphas) > 1:
            self._stop_counting()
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
        if self.counted:
            self._add_counts(M[:, :r], M.max(), chain.alphas[0])
        else:
            chain.workers.map(documents, even_spans(n, 2**18 // r))
        return self

    def merge(self, other: "Average") -> "Average":
        """Blend in another average's means, using it up."""
        if self.counted and other.counted:
            self._add_counts(other.C, other.C.max(), other.alpha)
        else:
            self._stop_counting()
            other._stop_counting()
        self.count += other.count
        self.B += (other.B - self.B) * (other.count / self.count)
        if not self.counted:
            self.C *= 1 - other.count / self.count
            other.C *= other.count / self.count  # in place: C may be most of the memory
            self.C += other.C
        return self

    def sums(self) -> tuple[np.ndarray, np.ndarray]:
        """Return what each topic and each mixture is to be divided by."""
        mixtures = self.C.sum(axis=1, dtype=np.float64) + np.sum(self.alpha)
        return self.B.sum(axis=0, dtype=np.float64), mixtures

    def topics(self) -> np.ndarray:
        """Return B in float64."""
        if self.B.dtype == np.float64:
            return self.B.copy()
        return self.B / self.B.sum(axis=0, dtype=np.float64)

    def estimate(self) -> tuple[np.ndarray, np.ndarray]:
        """Return B and C (r × n) in float64."""
        if self.C.dtype == np.float64:
            return self.topics(), self.C.copy().T
        return self.topics(), normalised(self.C, self.alpha, self.sums()[1]).T

    def restore(
        self,
        B: np.ndarray,
        C: np.ndarray,
        sums: tuple[np.ndarray, np.ndarray],
        alpha: float | np.ndarray,
    ) -> None:
        """Set the means, to the bit, from their `estimate`, `sums` and `alpha`."""
        if self.B.dtype == np.float64:
            self.B[:], self.C.T[:] = B, C
            return
        self.B[:], self.alpha = B * sums[0], alpha
        for s in even_spans(len(self.C), 2**18 // len(C)):
            block = C.T[s] * sums[1][s, None] - alpha
            if self.counted:
                self._make_room(int(np.rint(block, out=block).max()))
            self.C[s] = block

    def _add_counts(self, counts: np.ndarray, largest: int, alpha: float | np.ndarray) -> None:
        self._make_room(int(self.C.max()) + int(largest))
        np.add(self.C, counts, out=self.C, casting="unsafe")
        self.alpha = self.alpha + alpha

    def _make_room(self, largest: int) -> None:
        wide = np.promote_types(self.C.dtype, np.min_scalar_type(largest))
        self.C = self.C.astype(wide, copy=False)

    def _stop_counting(self) -> None:
        if self.counted:
            sums = self.sums()[1] if self.count else np.ones(len(self.C))
            self.C, self.alpha = normalised(self.C, self.alpha, sums, np.float32), 0.0


def normalised(
    C: np.ndarray, alpha: float | np.ndarray, sums: np.ndarray, dtype: DTypeLike = np.float64
) -> np.ndarray:
    """Return the mixtures (n × r) that an average's `C`, `alpha` and sums stand for."""
    mixtures = np.add(C, alpha, dtype=dtype)
    mixtures /= sums[:, None]
    return mixtures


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
