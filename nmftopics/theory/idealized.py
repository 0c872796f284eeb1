"""How many documents the idealized model needs (Blum, Hopcroft and Kannan, Lemma 9.1)."""

import numpy as np
from numpy.typing import ArrayLike

from .domains import at_least, between


def tokens_needed(d: ArrayLike, gamma: ArrayLike = 0.1, delta: ArrayLike = 0.05) -> np.ndarray:
    """Return the lemma's bound on one topic's tokens, n_l·m: (2/γ)(d ln 2 + ln(1/δ)).

    With that many, one connected component holds 1 − γ of the topic's mass, with probability at
    least 1 − δ. The lemma is stated for the whole vocabulary. It also holds with the size of the
    topic's block as `d`, since the topic's documents hold no other term.

    Parameters
    ----------
    d : number or array
        Terms.
    gamma : number or array, default 0.1
        γ, the mass that the component may miss; below 1/3.
    delta : number or array, default 0.05
        δ, the chance that the statement fails.

    Returns
    -------
    float or array
        The arguments' broadcast shape.
    """
    gamma, delta = between("gamma", gamma, 1 / 3), between("delta", delta, 1)
    return 2 / gamma * (at_least("d", d, 1) * np.log(2) - np.log(delta))


def documents_needed(
    d: ArrayLike, m: ArrayLike, gamma: ArrayLike = 0.1, delta: ArrayLike = 0.05
) -> np.ndarray:
    """Return ⌈(2/γ)(d ln 2 + ln(1/δ)) / m⌉: the documents of one topic that reach `tokens_needed`.

    Parameters
    ----------
    d : number or array
        Terms.
    m : number or array
        Tokens in each document; at least 2.
    gamma : number or array, default 0.1
        γ, the mass that the component may miss; below 1/3.
    delta : number or array, default 0.05
        δ, the chance that the statement fails.

    Returns
    -------
    float or array
        The arguments' broadcast shape.
    """
    return np.ceil(tokens_needed(d, gamma, delta) / at_least("m", m, 2))


def miss_probability(gamma: ArrayLike, m: ArrayLike) -> np.ndarray:
    """Return γ^m: the chance that a new document has no token in a component of mass 1 − γ.

    Parameters
    ----------
    gamma : number or array
        γ, between 0 and 1.
    m : number or array
        Tokens in each document.

    Returns
    -------
    float or array
        The arguments' broadcast shape.
    """
    return between("gamma", gamma, 1) ** at_least("m", m, 1)


def connectivity_threshold(s: ArrayLike) -> np.ndarray:
    """Return (s/2) ln s: about this many documents of m = 2 connect s equally likely terms.

    Parameters
    ----------
    s : number or array
        Terms of the topic; at least 2.

    Returns
    -------
    float or array
        The shape of `s`.
    """
    s = at_least("s", s, 2)
    return s / 2 * np.log(s)


def connected_probability(s: ArrayLike, n: ArrayLike) -> np.ndarray:
    """Return exp(−s e^(−2n/s)), the chance that n documents of m = 2 connect s terms.

    The terms are equally likely, and s is large. At n = (s/2)(ln s + c) it is exp(−exp(−c)).

    Parameters
    ----------
    s : number or array
        Terms of the topic; at least 2.
    n : number or array
        Documents.

    Returns
    -------
    float or array
        The arguments' broadcast shape.
    """
    s = at_least("s", s, 2)
    return np.exp(-s * np.exp(-2 * at_least("n", n, 0) / s))
