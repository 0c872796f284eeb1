"""A measure as a column of the results, whose values can be saved as JSON."""

import math
from dataclasses import dataclass

import numpy as np

from ..metrics.evaluate import Measurement
from ..metrics.fit import Fit, Truth

MAX_KEPT = 100_000  # entries of an array


@dataclass(frozen=True)
class Column(Measurement):
    """With `limits` it is a success: 1 within them, and otherwise 0."""

    limits: tuple[float, float] | None = None

    def __call__(self, truth: Truth, fit: Fit) -> float | list | bool | None:
        """Return a float, nested lists of them, a bool for a success, or None."""
        value = super().__call__(truth, fit)
        array = np.asarray(math.nan if value is None else value, dtype=float)
        if array.size > MAX_KEPT:
            raise ValueError(f"it gave {array.size:,} numbers, and at most {MAX_KEPT:,} are kept")
        if self.limits is not None:
            return self.limits[0] <= array.item() <= self.limits[1]
        if isinstance(value, bool | np.bool_):
            return bool(value)
        return None if value is None else array.tolist()
