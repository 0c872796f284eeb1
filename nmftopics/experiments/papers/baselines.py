"""Vertex finders as methods, and the two yardsticks of the heavy-noise table."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import nnls

from ...core import checks
from ...core.corpus import Corpus
from ...recovery.adapter import Fit
from ...recovery.columns import spa


def columns_by(finder: Callable[..., np.ndarray], matrix: Any, r: int, seed: int) -> Fit:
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


def dense_frequencies(corpus: Corpus) -> np.ndarray:
    """Return A as a dense array, if there is room for it and for a few more of its size."""
    n, d = corpus.shape
    checks.fits_in_memory(f"a dense A of {d:,} × {n:,}", 32 * d * n)
    return corpus.A.toarray()


def nonnegative_weights(basis: np.ndarray, M: np.ndarray) -> np.ndarray:
    """Return the H ≥ 0 that minimises ‖M − basis H‖."""
    return np.column_stack([nnls(basis, column)[0] for column in M.T])
