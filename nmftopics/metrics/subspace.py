"""The score of a method that finds a subspace and not the topics in it."""

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg

from ..core import checks

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator


def subspace_angle(B: ArrayLike, found: "BaseEstimator | ArrayLike") -> float:
    """Return the largest angle, in radians, from a direction of B's span to the found subspace.

    It is 0 if that holds every true topic, and π/2 if it misses a direction, as it must with too
    few dimensions. Spare dimensions cost nothing, so compare methods at the same number.

    Parameters
    ----------
    B : array, d × r
        The true topics.
    found : a fitted model with `components_`, or a d × k array whose columns span the subspace
        `LSI` works on weighted terms, so B's rows are given the same `weights_`.

    Returns
    -------
    float
        From 0 to π/2.
    """
    B, weights = checks.stochastic("B", B), getattr(found, "weights_", None)
    components = getattr(found, "components_", None)
    if components is None and hasattr(found, "fit"):
        raise ValueError(f"this {type(found).__name__} has no subspace: it lacks components_")
    basis = np.asarray(found if components is None else components.T, float)
    if basis.ndim != 2 or len(basis) != len(B):
        raise ValueError(
            f"found must have {len(B):,} rows, one for each term of B, but has shape {basis.shape}"
        )
    true = linalg.orth(B if weights is None else weights[:, None] * B)
    basis = linalg.orth(basis)
    if not 0 < true.shape[1] <= basis.shape[1]:
        return math.pi / 2
    return float(linalg.subspace_angles(true, basis).max())
