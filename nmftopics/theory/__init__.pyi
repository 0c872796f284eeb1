# The public names. `lazy_loader` reads this file, and imports each on first use.
from .dirichlet import dirichlet_log_density as dirichlet_log_density
from .dirichlet import dirichlet_posterior as dirichlet_posterior
from .dirichlet import log_marginal_likelihood as log_marginal_likelihood
from .dirichlet import posterior_predictive as posterior_predictive
from .idealized import connected_probability as connected_probability
from .idealized import connectivity_threshold as connectivity_threshold
from .idealized import documents_needed as documents_needed
from .idealized import miss_probability as miss_probability
from .idealized import tokens_needed as tokens_needed
from .rates import B_rate as B_rate
from .rates import C_rate as C_rate
from .rates import contraction_rate as contraction_rate
