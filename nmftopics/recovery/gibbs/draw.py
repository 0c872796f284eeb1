"""Draw positions from weights that are summed a vector at a time."""

import numpy as np

from ...core import kernel
from ...core.runtime.random import bits
from ...core.runtime.simd import LANES, count_at_most, lane, load, running_sum, splat, store, total
from .layout import unpack


@kernel
def uniform(random: np.uint64) -> np.float32:
    """Return a number in [0, 1) from the top 24 bits."""
    return np.float32(np.int32(random >> np.uint64(40))) * np.float32(2.0**-24)


@kernel
def group_of(groups: np.ndarray | None, j: np.uint64) -> np.uint64:
    """Return the row of document j's prior. With None, the look-up is compiled away."""
    if groups is None:
        return np.uint64(0)
    return np.uint64(groups[j])


@kernel
def pick(partial: np.ndarray, width: np.uint64, mass: object, target: np.float32) -> np.uint64:
    """Return the position at which some weights, taken lane by lane, add up past `target`.

    `partial[:width]` holds their running sums within each lane, and `mass` the last vector of
    those. Rounding can, very rarely, give a position of weight 0.
    """
    running = running_sum(mass)
    chosen = count_at_most(running, target) & np.uint64(LANES - 1)
    left = lane(mass, chosen) - (lane(running, chosen) - target)
    lanes, span = np.uint64(LANES), width // np.uint64(LANES)
    while span > 1:
        half = span >> np.uint64(1)
        passed = partial[chosen + half * lanes - lanes] <= left
        chosen += np.uint64(passed) * half * lanes
        span -= half
    return chosen


@kernel
def draw_topics(
    tokens: np.ndarray,
    key: np.uint64,
    B: np.ndarray,
    C: np.ndarray,
    first: int,
    r: int,
    partial: np.ndarray,
) -> None:
    """Draw each token's topic with probability ∝ B[row, k] C[document - first, k]."""
    width = B.shape[1]
    for t in range(len(tokens)):
        j, i, old = unpack(tokens[t])
        mass = splat(0)
        for k in range(0, width, LANES):
            mass = mass + load(B, (i, k)) * load(C, (j - np.uint64(first), k))
            store(partial, k, mass)
        new = pick(partial, np.uint64(width), mass, total(mass) * uniform(bits(key, t)))
        tokens[t] ^= old ^ new if new < r else np.uint64(0)
