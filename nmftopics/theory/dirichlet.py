"""The Dirichlet-multinomial identities.

The last axis holds the categories, and any others are a batch: pass C.T, not C. `alpha` is one
number for each category, or one for all.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln, xlogy

from ..core import checks
from .domains import between


def dirichlet_log_density(x: ArrayLike, alpha: ArrayLike) -> np.ndarray:
    """Return ln Dir(x | α) = Σ (α_i − 1) ln x_i − Σ ln Γ(α_i) + ln Γ(Σ α_i).

    Parameters
    ----------
    x : array of shape (..., k)
        Distributions, each summing to 1.
    alpha : number, or array of shape (k,)
        α, above 0: one number for all k categories, or one for each.

    Returns
    -------
    float, or array of shape (...)
        Where x has a 0 it may be infinite, or NaN if undefined.
    """
    x, alpha = _with_prior("x", x, alpha)
    if np.any(np.abs(x.sum(axis=-1) - 1) > checks.SUM_TOLERANCE):
        raise ValueError("x must sum to 1 along its last axis")
    with np.errstate(invalid="ignore"):
        return xlogy(alpha - 1, x).sum(axis=-1) - _log_beta(alpha)


def dirichlet_posterior(counts: ArrayLike, alpha: ArrayLike) -> np.ndarray:
    """Return α + counts: the Dirichlet that the prior becomes once the counts are seen.

    Parameters
    ----------
    counts : array of shape (..., k)
        How often each category was drawn.
    alpha : number, or array of shape (k,)
        α, above 0: one number for all k categories, or one for each.

    Returns
    -------
    array of shape (..., k)
        The posterior's parameters.
    """
    counts, alpha = _with_prior("counts", counts, alpha)
    return alpha + counts


def posterior_predictive(counts: ArrayLike, alpha: ArrayLike) -> np.ndarray:
    """Return (α + counts) / Σ (α + counts): the next draw's distribution, and the posterior mean.

    Parameters
    ----------
    counts : array of shape (..., k)
        How often each category was drawn.
    alpha : number, or array of shape (k,)
        α, above 0: one number for all k categories, or one for each.

    Returns
    -------
    array of shape (..., k)
        Distributions, each summing to 1.
    """
    posterior = dirichlet_posterior(counts, alpha)
    return posterior / posterior.sum(axis=-1, keepdims=True)


def log_marginal_likelihood(
    counts: ArrayLike, alpha: ArrayLike, ordered: bool = True
) -> np.ndarray:
    """Return G(α + counts) − G(α), where G(v) = Σ ln Γ(v_i) − ln Γ(Σ v_i).

    This is ln p of one sequence of draws with these counts, averaged over the prior.

    Parameters
    ----------
    counts : array of shape (..., k)
        How often each category was drawn.
    alpha : number, or array of shape (k,)
        α, above 0: one number for all k categories, or one for each.
    ordered : bool, default True
        False gives ln p of the counts themselves, which adds the log multinomial coefficient.

    Returns
    -------
    float, or array of shape (...)
        In nats.
    """
    counts, alpha = _with_prior("counts", counts, alpha)
    sequence = _log_beta(alpha + counts) - _log_beta(alpha)
    if ordered:
        return sequence
    return sequence + gammaln(counts.sum(axis=-1) + 1) - gammaln(counts + 1).sum(axis=-1)


def _log_beta(v: np.ndarray) -> np.ndarray:
    return gammaln(v).sum(axis=-1) - gammaln(v.sum(axis=-1))


def _with_prior(name: str, value: ArrayLike, alpha: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    array = checks.floats(name, value)
    if array.ndim == 0 or array.shape[-1] == 0:
        raise ValueError(f"{name} must hold one number for each category; got {value!r}")
    return array, between("alpha", checks.vector("alpha", alpha, array.shape[-1]), np.inf)
