"""Refuse arguments for which a formula does not hold."""

import numpy as np
from numpy.typing import ArrayLike

from ..core import checks


def at_least(name: str, value: ArrayLike, low: float) -> np.ndarray:
    """Check for a number, or an array of them, of at least `low`."""
    array = checks.floats(name, value)
    checks.number(name, float(array.min(initial=low)), low)
    return array


def between(name: str, value: ArrayLike, high: float) -> np.ndarray:
    """Check for a number, or an array of them, above 0 and below `high`."""
    array = checks.floats(name, value)
    if (outside := array[(array <= 0) | (array >= high)]).size:
        raise ValueError(f"{name} must be above 0 and below {high:.4g}; got {outside[0]:g}")
    return array
