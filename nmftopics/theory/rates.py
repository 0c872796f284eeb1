"""Rates of convergence. They omit constants, so compare their slopes and not their heights."""

import numpy as np
from numpy.typing import ArrayLike

from ..core import checks
from .domains import at_least


def B_rate(d: ArrayLike, n: ArrayLike, m: ArrayLike) -> np.ndarray:
    """Return √(d / nm), the minimax L1 error of a topic, for fixed r and up to logarithms.

    Parameters
    ----------
    d : number or array
        Terms. For a sparse B, its number of nonzeros (Bing, Bunea and Wegkamp 2020).
    n : number or array
        Documents.
    m : number or array
        Tokens in each document.

    Returns
    -------
    float or array
        The arguments' broadcast shape.
    """
    return np.sqrt(at_least("d", d, 1) / (at_least("n", n, 1) * at_least("m", m, 1)))


def C_rate(s: ArrayLike, m: ArrayLike, kappa: ArrayLike = 1) -> np.ndarray:
    """Return κ√(s / m), the L1 error of a mixture of s known topics (Arora et al. 2016).

    Parameters
    ----------
    s : number or array
        Topics in each document.
    m : number or array
        Tokens in each document.
    kappa : number or array, default 1
        κ, the largest ‖v‖₁ / ‖Bv‖₁ over v with s nonzeros: 1 for disjoint topics, else more.

    Returns
    -------
    float or array
        The arguments' broadcast shape.
    """
    return at_least("kappa", kappa, 1) * np.sqrt(at_least("s", s, 1) / at_least("m", m, 1))


def contraction_rate(n: ArrayLike, m: ArrayLike, overfitted: int | None = None) -> np.ndarray:
    """Return (ln n / n + ln m / m + ln m / n)^e, the bound of Tang et al. (2014) for LDA's topics.

    Parameters
    ----------
    n : number or array
        Documents; at least 2.
    m : number or array
        Tokens in each document; at least 2.
    overfitted : int, optional
        K, the number of topics fitted, if that is too many; e is then 1 / (2(K − 1)). By default
        the number is right, and e is 1/2.

    Returns
    -------
    float or array
        The arguments' broadcast shape.
    """
    n, m = at_least("n", n, 2), at_least("m", m, 2)
    K = 2 if overfitted is None else checks.whole("overfitted", overfitted, 2)
    return (np.log(n) / n + np.log(m) / m + np.log(m) / n) ** (0.5 / (K - 1))
