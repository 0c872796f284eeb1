"""The papers' own scores, and their bounds as columns to draw beside the results."""

import numpy as np
from scipy.optimize import nnls
from scipy.spatial.distance import cdist

from ... import theory
from ...core import Corpus, checks
from ...metrics.clusters import largest_component_mass
from ...metrics.fit import Fit, Truth
from ..data import Data


def lemma_documents(
    truth: Truth, *, block: bool = False, gamma: float = 0.1, delta: float = 0.05
) -> float:
    """The n at which r equally common topics meet Lemma 9.1, with d or with the largest block."""
    d, r = truth.B.shape
    size = _block_sizes(truth).max() if block else d
    return r * theory.documents_needed(size, truth.corpus.lengths.mean(), gamma, delta)


def documents_per_topic(truth: Truth) -> float:
    """n / r."""
    return len(truth.corpus) / truth.B.shape[1]


def connected(truth: Truth) -> float:
    """The share of topics that have all their terms in one component."""
    return np.isclose(largest_component_mass(truth.B, truth.corpus), 1, 0, 1e-12).mean()


def connected_limit(truth: Truth) -> float:
    """What `connected` tends to for m = 2, with equally common topics on large uniform blocks."""
    return theory.connected_probability(_block_sizes(truth), documents_per_topic(truth)).mean()


def tang_rate(truth: Truth, *, of: str = "n") -> float:
    """√(ln n / n), or with `of="m"` √(ln m / m): one term of `theory.contraction_rate`."""
    sizes = {"n": len(truth.corpus), "m": truth.corpus.lengths.mean()}
    size = sizes[checks.choice("of", of, sizes)]
    return np.sqrt(np.log(size) / size)


def B_hausdorff(truth: Truth, fit: Fit) -> float | None:
    """The largest Euclidean distance from a topic, true or fitted, to its nearest counterpart."""
    if fit.B is None:
        return None
    distances = cdist(truth.B.T, fit.B.T)
    return max(distances.min(axis=0).max(), distances.min(axis=1).max())


def vertices_found(truth: Data, fit: Fit) -> float:
    """The share of the true vertices among the columns that a finder picked."""
    return np.isin(truth.vertices, fit.model).mean()


def reconstruction(truth: Truth, fit: Fit, least_squares: bool = False) -> float:
    """1 − Σ|BC − estimate| / Σ BC. With `least_squares`, C is fitted to A anew, unnormalised."""
    A = dense_frequencies(truth.corpus)
    left, right = fit.model if fit.B is None else (fit.B, fit.C)
    estimate = left @ (nonnegative_weights(left, A) if least_squares else right)
    return 1 - np.abs(truth.B @ truth.C - estimate).sum() / A.shape[1]


def _block_sizes(truth: Truth) -> np.ndarray:
    return np.count_nonzero(truth.B, axis=0)


def dense_frequencies(corpus: Corpus) -> np.ndarray:
    """Return A as a dense array, if there is room for it and for a few more of its size."""
    n, d = corpus.shape
    checks.fits_in_memory(f"a dense A of {d:,} × {n:,}", 32 * d * n)
    return corpus.A.toarray()


def nonnegative_weights(basis: np.ndarray, M: np.ndarray) -> np.ndarray:
    """Return the H ≥ 0 that minimises ‖M − basis H‖."""
    return np.column_stack([nnls(basis, column)[0] for column in M.T])
