"""Rates of convergence. They omit constants, so compare their slopes and not their heights."""

from typing import Any

import numpy as np

from ..core import checks
from .domains import at_least


def B_rate(d: Any, n: Any, m: Any) -> Any:
    """Return √(d / nm), the minimax L1 error of a topic, for fixed r and up to logarithms.

    For a sparse B, pass its number of nonzeros as `d` (Bing, Bunea and Wegkamp 2020).
    """
    return np.sqrt(at_least("d", d, 1) / (at_least("n", n, 1) * at_least("m", m, 1)))


def C_rate(s: Any, m: Any, kappa: Any = 1) -> Any:
    """Return κ√(s / m), the L1 error of a mixture of s known topics (Arora et al. 2016).

    κ is the largest ‖v‖₁ / ‖Bv‖₁ over v with s nonzeros: 1 for disjoint topics, else more.
    """
    return at_least("kappa", kappa, 1) * np.sqrt(at_least("s", s, 1) / at_least("m", m, 1))


def contraction_rate(n: Any, m: Any, overfitted: int | None = None) -> Any:
    """Return (ln n / n + ln m / m + ln m / n)^e, the bound of Tang et al. (2014) for LDA's topics.

    e is 1/2 if the number of topics is right. If K are fitted and that is too many, pass
    `overfitted=K`; e is then 1 / (2(K − 1)).
    """
    n, m = at_least("n", n, 2), at_least("m", m, 2)
    K = 2 if overfitted is None else checks.whole("overfitted", overfitted, 2)
    return (np.log(n) / n + np.log(m) / m + np.log(m) / n) ** (0.5 / (K - 1))
