"""From Q's leading eigenvectors to anchor words, and from each term's place among them to B."""

import numpy as np

from ...core import Workers
from .cooccurrence import AnyCooccurrence, Spectrum
from .simplex import nearest_weights
from .vertices import greedy

HALF_WEIGHT = 50  # a term seen in this many documents counts as half as far out as it looks


def row_points(Q: AnyCooccurrence, top: Spectrum) -> np.ndarray:
    """Return Q's rows, scaled to sum to 1, in the r coordinates of its leading eigenvectors."""
    return top.vectors * top.values**0.5 / np.where(Q.p > 0, top.scale * Q.p, np.inf)[:, None]


def anchor_weights(support: np.ndarray) -> np.ndarray:
    """Discount squared distances by `support`: a rare term is mostly noise, which looks extreme."""
    return (1 + HALF_WEIGHT / np.maximum(support, 1e-3)) ** -2.0


def low_rank_anchors(
    Q: AnyCooccurrence, top: Spectrum, workers: Workers
) -> tuple[np.ndarray, np.ndarray]:
    """Return the anchors and each term's p(topic | term), from Q's leading eigenvectors."""
    points = row_points(Q, top)
    anchors = greedy(points, len(top.values), anchor_weights(Q.support))
    return anchors, nearest_weights(points, points[anchors], workers)


def topic_topic(B: np.ndarray, Q: AnyCooccurrence) -> np.ndarray:
    """Return B⁺ Q B⁺ᵀ, the estimate of C Cᵀ / n."""
    inverse = np.linalg.pinv(B.T @ B, hermitian=True)
    return inverse @ (B.T @ (Q @ B)) @ inverse


def by_bayes(weights: np.ndarray, p: np.ndarray) -> np.ndarray:
    """Return B from p(topic | term) and p(term)."""
    B = weights * p[:, None]
    B /= B.sum(axis=0)
    return B
