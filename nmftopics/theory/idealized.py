"""How many documents the idealized model needs (Blum, Hopcroft and Kannan, Lemma 9.1)."""

from typing import Any

import numpy as np

from .domains import at_least, between


def tokens_needed(d: Any, gamma: Any = 0.1, delta: Any = 0.05) -> Any:
    """Return the lemma's bound on one topic's tokens, n_l·m: (2/γ)(d ln 2 + ln(1/δ)).

    With that many, one connected component holds 1 − γ of the topic's mass, with probability at
    least 1 − δ. The lemma is stated for the whole vocabulary. It also holds with the size of the
    topic's block as `d`, since the topic's documents hold no other term.
    """
    gamma, delta = between("gamma", gamma, 1 / 3), between("delta", delta, 1)
    return 2 / gamma * (at_least("d", d, 1) * np.log(2) - np.log(delta))


def documents_needed(d: Any, m: Any, gamma: Any = 0.1, delta: Any = 0.05) -> Any:
    """Return n_l, the documents of m ≥ 2 tokens on one topic that reach `tokens_needed`."""
    return np.ceil(tokens_needed(d, gamma, delta) / at_least("m", m, 2))


def miss_probability(gamma: Any, m: Any) -> Any:
    """Return γ^m: the chance that a new document has no token in a component of mass 1 − γ."""
    return between("gamma", gamma, 1) ** at_least("m", m, 1)


def connectivity_threshold(s: Any) -> Any:
    """Return (s/2) ln s: about this many documents of m = 2 connect s equally likely terms."""
    s = at_least("s", s, 2)
    return s / 2 * np.log(s)


def connected_probability(s: Any, n: Any) -> Any:
    """Return the chance that n documents of m = 2 connect s equally likely terms, for large s.

    It is exp(−exp(−c)) at n = (s/2)(ln s + c).
    """
    s = at_least("s", s, 2)
    return np.exp(-s * np.exp(-2 * at_least("n", n, 0) / s))
