"""Find the rows of a matrix that are the vertices of the simplex that holds the rest."""

import numpy as np


def spa(points: np.ndarray, r: int, trust: np.ndarray | float = 1) -> np.ndarray:
    """Successive projection: take the row farthest from the span of those taken, r times.

    Each row's squared distance is multiplied by its `trust`.
    """
    distances = np.einsum("ij,ij->i", points, points)
    floor = 1e-14 * distances
    basis, chosen = np.zeros((r, points.shape[1])), np.zeros(r, np.int64)
    for k in range(r):
        scores = np.where(distances > floor, distances * trust, 0)
        chosen[k] = scores.argmax()
        if scores[chosen[k]] == 0:
            raise ValueError(f"r={r} is more than these data support: they have rank {k}")
        basis[k] = _outside(points[chosen[k]], basis[:k])
        distances -= (points @ basis[k]) ** 2
        distances[chosen[k]] = 0
    return chosen


def clean_up(points: np.ndarray, chosen: np.ndarray, trust: np.ndarray | float = 1) -> np.ndarray:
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
        scores = distances * trust
        scores[np.delete(chosen, k)] = -np.inf
        chosen[k] = scores.argmax()
        basis -= np.outer(spare, direction)
        direction = _outside(points[chosen[k]], basis)
        basis += np.outer(spare, direction)
        distances -= (points @ direction) ** 2
    return chosen


def _outside(point: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """Return the unit vector along what the basis leaves of a point."""
    for _ in range(2):  # once is not orthogonal enough for a nearly dependent point
        point = point - (basis @ point) @ basis
    return point / np.linalg.norm(point)
