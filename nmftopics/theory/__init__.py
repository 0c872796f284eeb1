"""Bounds, rates and identities to set beside measurements. Sizes may be arrays."""

from .dirichlet import (
    dirichlet_log_density,
    dirichlet_posterior,
    log_marginal_likelihood,
    posterior_predictive,
)
from .idealized import (
    connected_probability,
    connectivity_threshold,
    documents_needed,
    miss_probability,
    tokens_needed,
)
from .rates import B_rate, C_rate, contraction_rate

__all__ = [
    "B_rate",
    "C_rate",
    "connected_probability",
    "connectivity_threshold",
    "contraction_rate",
    "dirichlet_log_density",
    "dirichlet_posterior",
    "documents_needed",
    "log_marginal_likelihood",
    "miss_probability",
    "posterior_predictive",
    "tokens_needed",
]
