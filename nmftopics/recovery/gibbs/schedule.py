"""When a run ends its burn-in, reads out and stops. It depends on the trace alone."""

from dataclasses import dataclass

import numpy as np

SHORTEST_BURN_IN, LONGEST_BURN_IN = 100, 800
FEWEST_READOUTS = 15
LEARN_EVERY = 10
# Learning at once from random topics would settle on priors that make all topics alike.
LEARN_FROM_RANDOM = 50


@dataclass
class Schedule:
    """`burn_in` is None until a level trace ends it. `tolerance` is in nats."""

    burn_in: int | None
    thin: int
    tolerance: float

    def reads_out(self, trace: list[float]) -> bool:
        """Tell whether the sweep that ends the trace is read out."""
        t = len(trace)
        if self.burn_in is None:
            if t >= LONGEST_BURN_IN or (t >= SHORTEST_BURN_IN and self._level(trace)):
                self.burn_in = t
            return False
        return t > self.burn_in and (t - self.burn_in) % self.thin == 0

    def is_done(self, trace: list[float], readouts: int) -> bool:
        """Tell whether enough read-outs are in and the trace is level."""
        return readouts >= FEWEST_READOUTS and self._level(trace)

    def _level(self, trace: list[float]) -> bool:
        quarter = len(trace) // 4
        if len(trace) < SHORTEST_BURN_IN:
            return False
        before, last = np.reshape(trace[-2 * quarter :], (2, quarter))
        return abs(last.mean() - before.mean()) <= max(self.tolerance, last.std())
