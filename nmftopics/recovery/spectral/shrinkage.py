"""Shrink the noise out of the terms' points, by as much as the corpus itself calls for."""

import numpy as np
from sklearn.utils.extmath import row_norms

from ...core import even_spans, row_blocks
from .cooccurrence import Cooccurrence, Spectrum, embed


def sampling_noise(Q: Cooccurrence, top: Spectrum) -> np.ndarray:
    """Return the expected squared error of each term's point, which is a mean of documents."""
    sums, squares = np.zeros(top.vectors.shape), np.zeros(len(Q.p))
    for _, X in row_blocks(Q.X, len(top.values)):
        lengths = X.sum(axis=1)
        documents = embed(X, top) / top.values**0.5 / np.maximum(lengths, 1)[:, None]
        documents[lengths < 2] = 0
        sums += X.T @ documents
        squares += X.T @ row_norms(documents, squared=True)
    tokens = np.maximum(Q.p * Q.tokens, 1)
    spread = np.maximum(squares / tokens - row_norms(sums, squared=True) / tokens**2, 0)
    # One more document of the usual spread, since a single one shows none.
    support = np.maximum(Q.support, 1)
    return (spread + Q.p @ spread / support) / support


def shrink(points: np.ndarray, vertices: np.ndarray, p: np.ndarray, noise: np.ndarray) -> None:
    """Move each point, in place, toward a blend of its main topic and the corpus mean.

    Those blends form a line. The step is James and Stein's, times the share of tokens whose terms
    are on their lines: twice the share within their noise of it, as half of such terms would be.
    So where terms do belong to several topics, hardly anything moves.
    """
    centre = p @ points
    lines = vertices - centre
    lines /= np.maximum(row_norms(lines), 1e-300)[:, None]
    blocks = even_spans(len(points), 4096)

    def off_line(s: slice) -> np.ndarray:
        offsets = points[s] - centre
        along = offsets @ lines.T
        return offsets - along.max(axis=1, keepdims=True) * lines[along.argmax(axis=1)]

    distances = np.concatenate([row_norms(off_line(s), squared=True) for s in blocks])
    on_line = min(1, 2 * p @ (distances < noise))
    step = on_line * noise / np.maximum(np.maximum(distances, noise), 1e-300)
    for s in blocks:
        points[s] -= step[s, None] * off_line(s)
