"""Find the rows of a matrix that are the vertices of the simplex that holds the rest."""

from typing import TypeAlias

import numpy as np
from scipy import sparse
from scipy.optimize import nnls
from sklearn.utils.extmath import row_norms

from ...core import Workers, even_spans
from .simplex import nearest_weights

Points: TypeAlias = np.ndarray | sparse.sparray  # one in each row
ROUNDING = 1e-14  # a squared distance below this share of a row's squared length is 0


def spa(points: Points, r: int, discount: np.ndarray | float = 1) -> np.ndarray:
    """Successive projection: take the row farthest from the span of those taken, r times.

    Each row's squared distance is multiplied by its `discount`.
    """
    distances = row_norms(points, squared=True)
    floor = ROUNDING * distances
    basis, chosen = np.zeros((r, points.shape[1])), np.zeros(r, np.int64)
    for k in range(r):
        scores = np.where(distances > floor, distances * discount, 0)
        chosen[k] = scores.argmax()
        if scores[chosen[k]] == 0:
            raise ValueError(f"r={r} is more than these data support: they have rank {k}")
        basis[k] = _outside(_row(points, chosen[k]), basis[:k])
        distances -= (points @ basis[k]) ** 2
        distances[chosen[k]] = 0
    return chosen


def clean_up(
    points: np.ndarray, chosen: np.ndarray, discount: np.ndarray | float = 1
) -> np.ndarray:
    """Replace each chosen row in turn by the row farthest from the span of the others."""
    chosen = chosen.copy()
    basis = np.linalg.qr(points[chosen].T)[0].T
    distances = np.einsum("ij,ij->i", points, points) - ((points @ basis.T) ** 2).sum(axis=1)
    for k in range(len(chosen)):
        # The one direction of the span that the others do not need.
        spare = np.linalg.solve(points[chosen] @ basis.T, np.eye(len(chosen))[k])
        spare /= np.linalg.norm(spare)
        direction = spare @ basis
        distances += (points @ direction) ** 2
        scores = distances * discount
        scores[np.delete(chosen, k)] = -np.inf
        chosen[k] = scores.argmax()
        basis -= np.outer(spare, direction)
        direction = _outside(points[chosen[k]], basis)
        basis += np.outer(spare, direction)
        distances -= (points @ direction) ** 2
    return chosen


def greedy(points: np.ndarray, r: int, discount: np.ndarray | float = 1) -> np.ndarray:
    """Arora et al.'s FastAnchorWords: `spa`, then `clean_up`."""
    return clean_up(points, spa(points, r, discount), discount)


def snpa(points: Points, r: int, discount: np.ndarray | float = 1) -> np.ndarray:
    """As `spa`, but measure to the convex hull of the origin and the rows taken.

    The hull only grows, so an old distance bounds the new one, and few rows are measured again.
    """
    lengths = row_norms(points, squared=True)
    discount = np.broadcast_to(discount, lengths.shape)
    bounds, floor = lengths * discount, ROUNDING * lengths * discount
    hull, chosen = np.zeros((r + 1, points.shape[1])), np.zeros(r, np.int64)
    for k in range(r):
        S, farthest = hull[: k + 1], 0.0
        order = np.argsort(-bounds, kind="stable")
        for span in even_spans(len(order), 256):
            rows = order[span][bounds[order[span]] > farthest]
            if not len(rows):
                break
            # The quick solver is inexact on thin hulls, so it only tightens the bounds.
            block = points[rows]
            y = nearest_weights(block, S, Workers())
            quick = lengths[rows] + np.einsum("ij,ij->i", y, y @ (S @ S.T) - 2 * (block @ S.T))
            bounds[rows] = np.minimum(bounds[rows], quick * discount[rows])
            for i in rows[np.argsort(-bounds[rows], kind="stable")]:
                if bounds[i] > max(farthest, floor[i]):
                    bounds[i] = discount[i] * _distance_to_hull(_row(points, i), S)
                    if bounds[i] > max(farthest, floor[i]):
                        chosen[k], farthest = i, bounds[i]
        if farthest == 0:
            raise ValueError(f"r={r} is more than these data support: they have {k} vertices")
        hull[k + 1], bounds[chosen[k]] = _row(points, chosen[k]), 0
    return chosen


FINDERS = {"greedy": greedy, "spa": spa, "snpa": snpa}


def _distance_to_hull(point: np.ndarray, S: np.ndarray) -> float:
    """Return the squared distance to the convex hull of S's rows, exactly.

    The u ≥ 0 that minimises ‖u (S - point)‖² + (Σu - 1)² is a multiple of the best weights.
    """
    edges = (S - point)[:, S.any(axis=0) | (point != 0)]
    system = np.vstack([edges.T / np.linalg.norm(point), np.ones(len(S))])
    u = nnls(system, np.append(np.zeros(edges.shape[1]), 1), maxiter=100 * len(S))[0]
    return float(np.sum((u @ edges) ** 2) / u.sum() ** 2)


def _row(points: Points, i: int) -> np.ndarray:
    return points[i] if isinstance(points, np.ndarray) else points[[i]].toarray()[0]


def _outside(point: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """Return the unit vector along what the basis leaves of a point."""
    for _ in range(2):  # once is not orthogonal enough for a nearly dependent point
        point = point - (basis @ point) @ basis
    return point / np.linalg.norm(point)
