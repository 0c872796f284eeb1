"""Steps that improve a factorisation A ≈ BC, for `PLSA`.

The factors are one array: B's d rows, then Cᵀ's n. A step returns the objective of the factors
that it was given, which is higher if better, and the next factors.
"""

import numpy as np
from scipy import sparse

from ....core import Workers, kernel, spans
from ....core.runtime.simd import LANES, load, padded, splat, store, total
from ...spectral.simplex import nearest_weights

FLOOR = 1e-12  # EM never leaves a zero, and subnormal products would be slow


class EM:
    """Raises Σ X ln Σ_k (B C)^β / β, on padded float32 factors.

    With `alternate`, B's update sees the new C, as in Lee and Seung's KL-NMF. Either half is an
    EM step with the other factor fixed, so neither can lose.
    """

    def __init__(
        self, X: sparse.csr_array, r: int, workers: Workers, beta: float, alternate: bool
    ) -> None:
        self.d, self.r, self.beta, self.alternate = X.shape[1], r, beta, alternate
        self.workers, self.unit = workers, float(X.data.mean())
        weights = np.maximum(X.data / self.unit, FLOOR).astype(np.float32)
        # One copy by document and one by term, so that no two threads add to the same row.
        self.documents = sparse.csr_array((weights, X.indices, X.indptr), X.shape)
        self.terms = self.documents.T.tocsr()

    def __call__(self, F: np.ndarray) -> tuple[float, np.ndarray]:
        d, new, F = self.d, padded(*F.shape), self._tempered(F)
        value = self._expect(self.documents, F[d:], F[:d], new[d:], scored=True)
        normalise_rows(new[d:], self.r)
        C = self._tempered(new[d:]) if self.alternate else F[d:]
        self._expect(self.terms, F[:d], C, new[:d], scored=False)
        normalise_columns(new[:d], self.r)
        return value * self.unit / self.beta, new

    def extrapolate(self, old: np.ndarray, new: np.ndarray, momentum: float) -> np.ndarray:
        """Return the factors past `new`, on the line from `old` in logarithms."""
        F = padded(*new.shape)
        _extrapolate(old.ravel(), new.ravel(), np.float32(momentum), F.ravel())
        normalise_columns(F[: self.d], self.r)
        normalise_rows(F[self.d :], self.r)
        return F

    def _tempered(self, F: np.ndarray) -> np.ndarray:
        return F if self.beta == 1 else F ** np.float32(self.beta)

    def _expect(
        self, X: sparse.csr_array, own: np.ndarray, other: np.ndarray, out: np.ndarray, scored: bool
    ) -> float:
        """Write each row's expected weight by topic to `out`; return Σ X ln(fit) if `scored`."""

        def part(s: slice) -> float:
            indptr = X.indptr[s.start : s.stop + 1]
            at = slice(indptr[0], indptr[-1])
            weights, fitted = X.data[at], np.empty(at.stop - at.start, np.float32)
            _expected(indptr - indptr[0], X.indices[at], weights, own[s], other, fitted, out[s])
            return float(np.sum(weights * np.log(fitted), dtype=np.float64)) if scored else 0.0

        return sum(self.workers.map(part, spans(X.indptr, 1 + X.nnz * own.shape[1] // 2**21)))


class LeastSquares:
    """Lowers ‖A - BC‖² by exact steps: in each column of B, then in C. A has no empty column."""

    def __init__(self, A: sparse.csc_array, workers: Workers) -> None:
        self.A, self.workers, self.size = A, workers, float(A.data @ A.data)

    def __call__(self, F: np.ndarray) -> tuple[float, np.ndarray]:
        B, mixtures = np.split(F.copy(), [self.A.shape[0]])
        cross, gram = self.A @ mixtures, mixtures.T @ mixtures
        error = self.size - 2 * np.vdot(B, cross) + np.vdot(B.T @ B, gram)
        for k in np.flatnonzero(gram.diagonal() > FLOOR):
            B[:, k] = _nearest_distribution(B[:, k] + (cross[:, k] - B @ gram[k]) / gram[k, k])
        mixtures = nearest_weights(self.A.T, B.T, self.workers)
        return -max(float(error), 0), np.vstack([B, mixtures])


def _nearest_distribution(v: np.ndarray) -> np.ndarray:
    """Project onto the simplex."""
    shift = np.max((np.cumsum(np.sort(v)[::-1]) - 1) / np.arange(1, len(v) + 1))
    return np.maximum(v - shift, 0)


@kernel
def _expected(
    indptr: np.ndarray,
    indices: np.ndarray,
    weights: np.ndarray,
    own: np.ndarray,
    other: np.ndarray,
    fitted: np.ndarray,
    out: np.ndarray,
) -> None:
    """Write own otherᵀ at X's nonzeros to `fitted`, and own * ((X / fitted) other) to `out`."""
    width = own.shape[1]
    for j in range(len(own)):
        first, last = np.uint64(indptr[j]), np.uint64(indptr[j + 1])
        head, gain = load(own, (j, 0)), splat(0)
        for e in range(first, last):
            row = load(other, (indices[e], 0))
            products = head * row
            for k in range(LANES, width, LANES):
                products = products + load(own, (j, k)) * load(other, (indices[e], k))
            fitted[e] = p = total(products)
            gain = gain + splat(weights[e] / p) * row
        store(out, (j, 0), gain * head)
        for k in range(LANES, width, LANES):
            gain = splat(0)
            for e in range(first, last):
                gain = gain + splat(weights[e] / fitted[e]) * load(other, (indices[e], k))
            store(out, (j, k), gain * load(own, (j, k)))


@kernel
def normalise_rows(M: np.ndarray, r: int) -> None:
    """Scale each padded row to sum to 1, and lift its r entries by FLOOR. Zeros become uniform."""
    floor = np.zeros(M.shape[1], np.float32)
    floor[:r] = FLOOR
    for j in range(len(M)):
        sums = splat(0)
        for k in range(0, M.shape[1], LANES):
            sums = sums + load(M, (j, k))
        mass = total(sums)
        scale, lift = (1 / mass, 1.0) if mass > 0 else (0.0, 1 / (r * FLOOR))
        for k in range(0, M.shape[1], LANES):
            store(M, (j, k), load(M, (j, k)) * splat(scale) + load(floor, k) * splat(lift))


@kernel
def normalise_columns(M: np.ndarray, r: int) -> None:
    """Scale each of a padded matrix's r columns to sum to 1, and lift its entries by FLOOR."""
    sums = np.zeros(M.shape[1])  # in float32, the error would show in the likelihood
    for i in range(len(M)):
        for k in range(r):
            sums[k] += M[i, k]
    scale, floor = np.zeros(len(sums), np.float32), np.zeros(len(sums), np.float32)
    for k in range(r):
        scale[k], floor[k] = 1 / sums[k], FLOOR
    for i in range(len(M)):
        for k in range(0, M.shape[1], LANES):
            store(M, (i, k), load(M, (i, k)) * load(scale, k) + load(floor, k))


@kernel
def _extrapolate(old: np.ndarray, new: np.ndarray, b: np.float32, out: np.ndarray) -> None:
    """Write new (new / old)^b, with the power's Padé form: it is quick, and bounded for b < 1."""
    more, less, tiny = np.float32(1 + b), np.float32(1 - b), np.float32(1e-30)
    for e in range(len(out)):
        out[e] = new[e] * ((more * new[e] + less * old[e]) / (less * new[e] + more * old[e] + tiny))
