"""Express points as convex combinations of vertices."""

import numpy as np
from scipy import sparse

from ...core import Workers, even_spans, kernel
from ...core.fold_in import unit_rows
from ...core.runtime.simd import LANES, load, pad, splat, store, total

GAP = 1e-4  # nats by which a KL placement may miss the optimum


def nearest_weights(
    points: np.ndarray | sparse.csr_array, vertices: np.ndarray, workers: Workers
) -> np.ndarray:
    """Return, for each row of `points`, the y on the simplex that minimises ‖point - y S‖."""
    centre = vertices.mean(axis=0)
    S = vertices - centre
    G, r = S @ S.T, len(S)
    inverse = np.linalg.pinv(G, rcond=1e-13, hermitian=True)
    weights = np.empty((points.shape[0], r))

    def solve(s: slice) -> None:
        b = points[s] @ S.T - S @ centre
        # The affine solution, which is the answer already for a point inside the simplex.
        y = np.maximum(b @ inverse + 1 / r, 0)
        y /= y.sum(axis=1, keepdims=True)
        _trade(G, y @ G - b, y)
        weights[s] = y

    workers.map(solve, even_spans(points.shape[0], 2**21 // (r * r + 1024)))
    return weights


@kernel
def _trade(G: np.ndarray, gradients: np.ndarray, weights: np.ndarray) -> None:
    """Move weight from the worst vertex in use to the best, by exact line search, until level."""
    r, size = len(G), 0.0
    for k in range(r):
        size += G[k, k] / r
    for i in range(len(weights)):
        y, g = weights[i], gradients[i]
        for _ in range(100 * r):
            best = worst = 0
            low, high = np.inf, -np.inf
            for k in range(r):
                if g[k] < low:
                    best, low = k, g[k]
                used = g[k] if y[k] > 0 else -np.inf
                if used > high:
                    worst, high = k, used
            if high - low <= 1e-7 * size:
                break
            step = min(
                y[worst], (high - low) / (G[best, best] + G[worst, worst] - 2 * G[best, worst])
            )
            y[best] += step
            y[worst] -= step
            for k in range(r):
                g[k] += step * (G[best, k] - G[worst, k])


class LikeliestWeights:
    """Finds the y on the simplex that minimises KL(row ‖ y S), in time linear in the nonzeros."""

    def __init__(self, vertices: np.ndarray) -> None:
        # Scaling a column of S leaves the best y as it is.
        self._columns = unit_rows(vertices.T)
        self._columns[self._columns < 1e-12] = 0  # subnormal products would be slow
        self._covered = vertices.max(axis=0) > 0  # where every vertex is 0, no choice of y matters

    def __call__(self, rows: np.ndarray | sparse.csr_array, start: np.ndarray) -> np.ndarray:
        """Return the weights of each row, dense or sparse. An optimal `start` is kept as it is."""
        rows = sparse.csr_array(rows)
        q = rows.data * self._covered[rows.indices]
        weights, r = pad(start), start.shape[1]
        indptr, terms = rows.indptr.astype(np.int64), rows.indices.astype(np.int32)
        moved = _squarem(indptr, terms, q, self._columns, weights, r)
        found = weights[:, :r].astype(np.float64)
        return np.where(moved[:, None], found / found.sum(axis=1, keepdims=True), start)


@kernel
def _squarem(
    indptr: np.ndarray,
    terms: np.ndarray,
    values: np.ndarray,
    S: np.ndarray,
    weights: np.ndarray,
    r: int,
) -> np.ndarray:
    """Run EM, squared (SQUAREM), until the duality gap is under GAP. Return which rows moved."""
    moved = np.zeros(len(weights), np.bool_)
    first, gain = np.zeros(S.shape[1], np.float32), np.zeros(S.shape[1], np.float32)
    for i in range(len(weights)):
        at, row, y = terms[indptr[i] : indptr[i + 1]], values[indptr[i] : indptr[i + 1]], weights[i]
        mass = row.sum()
        if mass <= 0:
            continue
        q = np.empty(len(row), np.float32)
        for e in range(len(row)):
            q[e] = row[e] / mass
        if _gain(at, q, S, y, gain) <= 1 + GAP:
            continue
        moved[i] = True
        for k in range(r):
            y[k] = 0.9 * y[k] + 0.1 / r  # EM never leaves a zero
        for _ in range(200):
            _gain(at, q, S, y, gain)
            for k in range(r):
                y[k] = max(y[k] * gain[k], 1e-12)
            if _gain(at, q, S, y, gain) <= 1 + GAP:
                break
            for k in range(r):
                first[k] = max(y[k] * gain[k], 1e-12)
            _gain(at, q, S, first, gain)
            steps, bends = 0.0, 1e-30
            for k in range(r):
                gain[k] = first[k] * gain[k] - 2 * first[k] + y[k]
                steps += (first[k] - y[k]) ** 2
                bends += gain[k] ** 2
            length = min(max(np.sqrt(steps / bends), 1), 30)
            for k in range(r):
                beyond = y[k] + 2 * length * (first[k] - y[k]) + length**2 * gain[k]
                y[k] = max(beyond, 0.01 * first[k])
    return moved


@kernel
def _gain(at: np.ndarray, q: np.ndarray, S: np.ndarray, y: np.ndarray, out: np.ndarray) -> float:
    """Write the gradient of Σ q ln(S y) to `out`, and return its largest entry."""
    for k in range(len(out)):
        out[k] = 0
    for e in range(len(at)):
        fitted = splat(0)
        for k in range(0, len(y), LANES):
            fitted = fitted + load(S, (at[e], k)) * load(y, k)
        ratio = splat(q[e] / max(total(fitted), np.float32(1e-20)))
        for k in range(0, len(y), LANES):
            store(out, k, load(out, k) + ratio * load(S, (at[e], k)))
    return out.max()
