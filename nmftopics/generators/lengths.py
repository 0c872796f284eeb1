"""Ways to draw each document's length."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from ..core import MAX_SIDE, checks
from .process import checked_lengths


def fixed(n: int, m: ArrayLike) -> np.ndarray:
    """Every document has m tokens, or document j has m[j]."""
    return checked_lengths("m", m, n)


def poisson(rng: Generator, n: int, m: float, min_length: int = 1) -> np.ndarray:
    """Poisson with mean m, raised to `min_length`."""
    return _at_least(rng.poisson(_mean(m), n), min_length)


def lognormal(
    rng: Generator, n: int, m: float, length_sigma: float = 1, min_length: int = 1
) -> np.ndarray:
    """Log-normal with mean m, rounded and raised to `min_length`."""
    sigma = checks.number("length_sigma", length_sigma, 0, 10)
    return _at_least(np.rint(_mean(m) * rng.lognormal(-(sigma**2) / 2, sigma, n)), min_length)


def _mean(m: float) -> float:
    return checks.number("m", m, 1, MAX_SIDE)


def _at_least(lengths: np.ndarray, min_length: int) -> np.ndarray:
    return np.maximum(lengths, checks.whole("min_length", min_length, 0, MAX_SIDE))


LENGTHS: dict[str, Callable[..., np.ndarray]] = {
    part.__name__: part for part in (fixed, poisson, lognormal)
}
