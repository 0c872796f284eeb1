"""Dirichlet priors: their evidence, and how they are learned from tallies of counts."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from ..core import Prior, Workers, checks, even_spans, kernel

SMALLEST, LARGEST = 1e-9, 1e6  # priors that the kernels can multiply safely
_POOLED = 1024  # larger counts seldom repeat


@dataclass
class Tally:
    """Draws from Dirichlet-multinomials with one prior, reduced to what the evidence needs.

    Coordinate `index[e]` has the count `value[e]` in `times[e]` draws; zeros are left out.
    `sizes` are the draws' distinct totals, and `size_times` how often each occurs.
    """

    index: np.ndarray
    value: np.ndarray
    times: np.ndarray
    sizes: np.ndarray
    size_times: np.ndarray

    @classmethod
    def of_columns(cls, counts: np.ndarray, sizes: np.ndarray, workers: Workers) -> "Tally":
        """Tally int32 counts with one draw in each column, such as term-topic counts."""
        blocks = even_spans(len(counts), min(4096, 2**17 // counts.shape[1]))
        parts = workers.map(lambda rows: _tally(counts[rows], rows.start).copy(), blocks)
        index, value, times = np.concatenate(parts, axis=1)
        return cls(index, value, times, *np.unique(sizes, return_counts=True))

    @classmethod
    def of_rows(cls, counts: np.ndarray, sizes: np.ndarray, workers: Workers) -> "Tally":
        """Tally counts with one draw in each row, such as document-topic counts."""

        def tally(rows: slice) -> np.ndarray:
            return _tally(counts[rows].T.astype(np.int32, order="C"), 0).copy()

        blocks = even_spans(len(counts), 2**17 // counts.shape[1])
        pooled = np.zeros((3, 0), np.int64)
        for wave in even_spans(len(blocks), 16):  # all blocks' tallies would take memory in n r²
            pooled = np.array(add_alike(*np.hstack([pooled, *workers.map(tally, blocks[wave])])))
        return cls(pooled[0], pooled[1], pooled[2], *np.unique(sizes, return_counts=True))

    def evidence(self, prior: np.ndarray) -> float:
        """Return ln p of the draws' token sequences."""
        cells = gammaln(prior[self.index] + self.value) - gammaln(prior)[self.index]
        totals = gammaln(prior.sum() + self.sizes) - gammaln(prior.sum())
        return float(self.times @ cells - self.size_times @ totals)

    def learn(self, prior: np.ndarray, steps: int) -> np.ndarray:
        """Return the prior after some steps of Minka's fixed point.

        0.1 is added to each numerator, so that an unused coordinate keeps a little mass.
        """
        first = np.zeros_like(self.sizes)
        for _ in range(steps):
            below = _slopes(first, self.sizes, self.size_times, prior.sum(keepdims=True))
            above = prior * self.slopes(prior) + 0.1
            prior = np.minimum(np.maximum(above / below, SMALLEST), LARGEST)
        return prior

    def slopes(self, prior: np.ndarray) -> np.ndarray:
        """Return, for each coordinate, the sum of ψ(prior + count) - ψ(prior) over the draws."""
        return _slopes(self.index, self.value, self.times, prior)


def add_alike(
    index: np.ndarray, value: np.ndarray, times: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return a tally's entries with one for each (index, value), their times added up."""
    pairs, which = np.unique(index << 32 | value, return_inverse=True)
    return pairs >> 32, pairs & 0xFFFFFFFF, np.bincount(which, times).astype(np.int64)


@kernel
def _tally(counts: np.ndarray, offset: int) -> np.ndarray:
    """Return the rows index, value and times for each row's nonzero counts.

    They are a view of a far larger array, so copy them to keep them.
    """
    nonzero = 0
    for i in range(len(counts)):
        for k in range(counts.shape[1]):
            nonzero += counts[i, k] != 0
    out = np.empty((nonzero + 1, 3), np.int64)
    values, seen = np.empty(counts.shape[1] + 1, np.uint32), np.zeros(_POOLED + 1, np.int64)
    e = 0
    for i in range(len(counts)):
        size, first = np.uint64(0), e
        for k in range(counts.shape[1]):
            values[size] = counts[i, k]
            size += np.uint64(counts[i, k] != 0)
        for value in values[:size]:
            slot = min(value, np.uint32(_POOLED))
            out[e, 1] = value
            e += (seen[slot] == 0) | (slot == _POOLED)
            seen[slot] += 1
        for f in range(first, e):
            slot = min(out[f, 1], _POOLED)
            out[f, 0], out[f, 2] = offset + i, seen[slot] if slot < _POOLED else 1
            seen[slot] = 0
    return out[:e].T


@kernel
def _slopes(
    index: np.ndarray, value: np.ndarray, times: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    """Return, for each coordinate, the sum of ψ(prior + count) - ψ(prior)."""
    sums = np.zeros(len(prior))
    for e in range(len(index)):
        a, steps = prior[index[e]], min(value[e], 6)
        top, bottom = 0.0, 1.0  # 1/a + 1/(a + 1) + ... as one fraction
        for t in range(steps):
            top, bottom = top * (a + t) + bottom, bottom * (a + t)
        slope = top / bottom
        if value[e] > steps:  # ψ(x + 1/2) = ln x + 1/(24 x²) - 7/(960 x⁴) + ...
            x, y = a + value[e] - 0.5, a + steps - 0.5
            u, v = 1 / (x * x), 1 / (y * y)
            slope += math.log(x / y) + (u - v) * (1 / 24 - 7 / 960 * (u + v))
        sums[index[e]] += times[e] * slope
    return sums


def matching_prior(shares: np.ndarray, purity: float) -> np.ndarray:
    """Return the Dirichlet prior with these mean shares and with E‖c‖² = `purity`."""
    excess = max(purity - shares @ shares, 1e-9)
    return shares * np.clip((1 - purity) / excess, 0.05, len(shares))


def checked_prior(name: str, value: Prior, size: int, auto: ArrayLike) -> np.ndarray:
    """Return a prior's `size` entries: the setting's, or `auto` where that is to be learned."""
    value = auto if checks.is_auto(name, value) else value
    return checks.vector(name, value, size, SMALLEST, LARGEST)
