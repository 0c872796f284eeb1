"""Express points as convex combinations of vertices."""

import numpy as np

from ..core.jit import kernel
from ..core.threads import Workers, even_spans


def nearest_weights(points: np.ndarray, vertices: np.ndarray, workers: Workers) -> np.ndarray:
    """Return, for each row of `points`, the y on the simplex that minimises ‖point - y S‖."""
    centre = vertices.mean(axis=0)
    S = vertices - centre
    G, r = S @ S.T, len(S)
    inverse = np.linalg.pinv(G, rcond=1e-13, hermitian=True)
    weights = np.empty((len(points), r))

    def solve(s: slice) -> None:
        b = points[s] @ S.T - S @ centre
        # The affine solution, which is the answer already for a point inside the simplex.
        y = np.maximum(b @ inverse + 1 / r, 0)
        y /= y.sum(axis=1, keepdims=True)
        _trade(G, y @ G - b, y)
        weights[s] = y

    workers.map(solve, even_spans(len(points), 2**21 // (r * r + 1024)))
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


def likeliest_weights(rows: np.ndarray, vertices: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Return, for each distribution in `rows`, the y on the simplex that minimises KL(row ‖ y S).

    EM, squared (SQUAREM), from `start`, until the duality gap is under 1e-4 nats.
    """
    covered = vertices.any(axis=0)
    # Where every vertex is 0, no choice of y matters.
    S, rows = vertices[:, covered], rows[:, covered]
    rows = rows / np.maximum(rows.sum(axis=1, keepdims=True), 1e-300)

    def gain(y: np.ndarray, q: np.ndarray) -> np.ndarray:
        return (q / np.maximum(y @ S, 1e-100)) @ S.T

    weights = start.copy()
    active = np.flatnonzero(gain(start, rows).max(axis=1) > 1 + 1e-4)
    weights[active] = 0.9 * start[active] + 0.1 / len(S)  # EM never leaves a zero
    for _ in range(100):
        if not len(active):
            break
        y, q = weights[active], rows[active]
        first = y * gain(y, q)
        slope = gain(first, q)
        step, bend = first - y, first * slope - 2 * first + y
        length = np.sqrt((step**2).sum(axis=1) / np.maximum((bend**2).sum(axis=1), 1e-300))
        length = np.clip(length, 1, 30)[:, None]
        leap = np.maximum(y + 2 * length * step + length**2 * bend, 0.01 * first)
        done = slope.max(axis=1) <= 1 + 1e-4
        weights[active] = np.where(done[:, None], first, leap * gain(leap, q))
        active = active[~done]
    return weights
