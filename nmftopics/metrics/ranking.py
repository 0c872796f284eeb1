"""How well scores put the relevant documents first."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import ArrayLike

RECALLS = np.arange(11) / 10


def mean_average_precision(scores: ArrayLike, relevant: Sequence[Collection[int]]) -> float:
    """Return the mean, over queries, of the mean precision at each relevant document.

    Parameters
    ----------
    scores : array, queries × documents
        Higher is better, and -inf is never retrieved. Tied documents are retrieved together.
    relevant : list of lists of int
        The rows of each query's relevant documents. A query with none is left out.

    Returns
    -------
    float
        From 0 to 1.
    """
    return float(np.mean([precisions.mean() for precisions in _precisions(scores, relevant)]))


def precision_recall(scores: ArrayLike, relevant: Sequence[Collection[int]]) -> np.ndarray:
    """Return the mean interpolated precision at recall 0, 0.1, ..., 1.

    A query's interpolated precision is its best at that recall or any higher one.

    Parameters
    ----------
    scores : array, queries × documents
        Higher is better, and -inf is never retrieved. Tied documents are retrieved together.
    relevant : list of lists of int
        The rows of each query's relevant documents. A query with none is left out.

    Returns
    -------
    ndarray of 11 floats
        One for each level of recall.
    """
    curves = []
    for precisions in _precisions(scores, relevant):
        recalls = np.arange(1, len(precisions) + 1) / len(precisions)
        best = np.maximum.accumulate(precisions[::-1])[::-1]
        curves.append(best[np.searchsorted(recalls, RECALLS)])
    return np.mean(curves, axis=0)


def _precisions(scores: ArrayLike, relevant: Sequence[Collection[int]]) -> list[np.ndarray]:
    """Return, for each judged query, the precision at its relevant documents, best first."""
    scores = np.asarray(scores, float)
    if scores.ndim != 2 or len(scores) != len(relevant):
        raise ValueError(
            f"scores must have a row for each of the {len(relevant):,} queries in relevant; "
            f"got shape {scores.shape}"
        )
    if np.isnan(scores).any():
        raise ValueError("scores contains NaN; use -inf for a document that is not retrieved")
    n, found = scores.shape[1], []
    for q, (row, judged) in enumerate(zip(scores, relevant, strict=True)):
        rows = np.asarray(list(judged) if isinstance(judged, set) else judged)
        if rows.size == 0:
            continue
        if rows.ndim != 1 or rows.dtype.kind not in "iu" or not 0 <= rows.min() <= rows.max() < n:
            raise ValueError(f"relevant[{q}] must list rows of documents, from 0 to {n - 1:,}")
        if len(np.unique(rows)) < len(rows):
            raise ValueError(f"relevant[{q}] repeats a row; it must list rows, and not be a mask")
        own = np.sort(row[rows])
        hits, retrieved = len(own) - np.searchsorted(own, own), n - np.sort(row).searchsorted(own)
        found.append(np.where(own > -np.inf, hits / retrieved, 0)[::-1])
    if not found:
        raise ValueError("nothing to score: no query has a relevant document")
    return found
