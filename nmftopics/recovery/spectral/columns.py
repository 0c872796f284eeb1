"""Separable NMF of any matrix: pick the columns that the others are mixtures of."""

import numpy as np
from scipy import sparse
from sklearn import preprocessing
from sklearn.utils import check_array

from ...core import Matrix, checks
from ...core.counts import as_weights
from . import vertices


def spa(M: Matrix, r: int, *, normalize: bool = False) -> np.ndarray:
    """Return the positions of r columns of M, by the successive projection algorithm.

    Each is the column farthest from the span of those before it. If M = W H, where W has rank r
    and H ≥ 0 holds the identity and has column sums of at most 1, they are the columns of W.

    Parameters
    ----------
    M : array or sparse matrix, d × n
        Nonnegative, except that noise may have made a dense one negative in places.
    r : int
    normalize : bool, default False
        First scale each column to unit L1 norm, which gives H column sums of 1.

    Returns
    -------
    ndarray of r ints
        The positions of the columns, in the order in which they were picked.
    """
    return vertices.spa(*_points(M, r, normalize))


def snpa(M: Matrix, r: int, *, normalize: bool = False) -> np.ndarray:
    """Return the positions of r columns of M, by successive nonnegative projection.

    As `spa`, but each is the column farthest from the convex hull of the origin and those before
    it. This is slower, and W need not have rank r.

    Parameters
    ----------
    M : array or sparse matrix, d × n
        Nonnegative, except that noise may have made a dense one negative in places.
    r : int
    normalize : bool, default False
        First scale each column to unit L1 norm, which gives H column sums of 1.

    Returns
    -------
    ndarray of r ints
        The positions of the columns, in the order in which they were picked.
    """
    return vertices.snpa(*_points(M, r, normalize))


def _points(M: Matrix, r: int, normalize: bool) -> tuple[vertices.Points, int]:
    """Return M's columns as rows, scaled so that their squares cannot overflow."""
    if sparse.issparse(M):
        M = as_weights("M", M)
    M = check_array(M, accept_sparse="csc", dtype=np.float64, input_name="M")
    r = checks.whole("r", r, high=M.shape[1])
    checks.fits_in_memory(f"r={r:,} columns of {M.shape[0]:,} rows", 32 * r * M.shape[0])
    points = M.T / (max(M.max(), -M.min()) or 1)
    return preprocessing.normalize(points, "l1", copy=False) if normalize else points, r
