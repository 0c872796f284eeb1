"""The Dirichlet-multinomial identities.

The last axis holds the categories, and any others are a batch: pass C.T, not C. `alpha` is one
number for each category, or one for all.
"""

from typing import Any

import numpy as np
from scipy.special import gammaln, xlogy

from ..core import checks
from .domains import between


def dirichlet_log_density(x: Any, alpha: Any) -> Any:
    """Return ln Dir(x | α). On the simplex's boundary it may be infinite, or NaN if undefined."""
    x, alpha = _with_prior("x", x, alpha)
    if np.any(np.abs(x.sum(axis=-1) - 1) > checks.SUM_TOLERANCE):
        raise ValueError("x must sum to 1 along its last axis")
    with np.errstate(invalid="ignore"):
        return xlogy(alpha - 1, x).sum(axis=-1) - _log_beta(alpha)


def dirichlet_posterior(counts: Any, alpha: Any) -> np.ndarray:
    """Return α + counts: the Dirichlet that the prior becomes once the counts are seen."""
    counts, alpha = _with_prior("counts", counts, alpha)
    return alpha + counts


def posterior_predictive(counts: Any, alpha: Any) -> np.ndarray:
    """Return the distribution of the next draw, which is also the posterior mean."""
    posterior = dirichlet_posterior(counts, alpha)
    return posterior / posterior.sum(axis=-1, keepdims=True)


def log_marginal_likelihood(counts: Any, alpha: Any, ordered: bool = True) -> Any:
    """Return ln p of one sequence of draws with these counts, averaged over the prior.

    `ordered=False` gives ln p of the counts themselves, which adds the multinomial coefficient.
    """
    counts, alpha = _with_prior("counts", counts, alpha)
    sequence = _log_beta(alpha + counts) - _log_beta(alpha)
    if ordered:
        return sequence
    return sequence + gammaln(counts.sum(axis=-1) + 1) - gammaln(counts + 1).sum(axis=-1)


def _log_beta(v: np.ndarray) -> Any:
    return gammaln(v).sum(axis=-1) - gammaln(v.sum(axis=-1))


def _with_prior(name: str, value: Any, alpha: Any) -> tuple[np.ndarray, np.ndarray]:
    array = checks.floats(name, value)
    if array.ndim == 0 or array.shape[-1] == 0:
        raise ValueError(f"{name} must hold one number for each category; got {value!r}")
    return array, between("alpha", checks.vector("alpha", alpha, array.shape[-1]), np.inf)
