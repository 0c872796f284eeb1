"""Vertex finders as methods, and the two baselines of the heavy-noise experiment."""

from collections.abc import Callable

import numpy as np

from ...core import Corpus
from ...recovery.adapter import Fit
from ...recovery.spectral.columns import spa
from .measures import dense_frequencies, nonnegative_weights


def columns_by(
    finder: Callable[..., np.ndarray], matrix: Corpus | np.ndarray, r: int, seed: int
) -> Fit:
    """The positions of the r columns that `finder` picks, of a matrix or of a corpus's A."""
    return Fit(model=finder(getattr(matrix, "A", matrix), r))


def spa_rows(corpus: Corpus, r: int, seed: int) -> Fit:
    """The factors of A ≈ WH, where H is the r rows of A that SPA picks. They are not normalised."""
    A = dense_frequencies(corpus)
    H = A[spa(A.T, r)]
    return Fit(model=(nonnegative_weights(H.T, A.T).T, H))


def mean_document(corpus: Corpus, r: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """One topic, the corpus's term frequencies, for every document."""
    totals = corpus.counts.sum(axis=0)
    return totals[:, None] / totals.sum(), np.ones((1, len(corpus)))
