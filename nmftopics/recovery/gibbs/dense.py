"""The dense kernel: one exact Metropolis-within-Gibbs pass over a piece, a batch at a time.

A token-by-token loop waits on its own stores. Tokens of one batch share no document and no
term, so they touch one another only through the topic totals T, and can all be drawn at once.
Proposals use w = 1 / (T without the tokens of the current chunk of batches), which does not
depend on any topic being redrawn. Accepting old → new with probability
min(1, w[old] T[old] / (w[new] T[new])), T now lacking only this token, restores the posterior.
"""

import numpy as np

from ...core.jit import kernel
from ...core.random import bits
from ...core.simd import LANES, count_at_most, lane, load, prefetch, running_sum, splat, store
from .layout import BATCH, TOPIC_MASK, unpack


@kernel
def uniform(random: np.uint64) -> np.float32:
    """Return a number in [0, 1) from the top 24 bits."""
    return np.float32(np.int32(random >> np.uint64(40))) * np.float32(2.0**-24)


@kernel
def pick(partial: np.ndarray, row: int, width: int, mass: object, u: np.float32) -> np.uint64:
    """Return the position at quantile u of some weights, without a data-dependent branch.

    `partial[row, :width]` holds their running sums within each lane, and `mass` the last vector
    of those. Rounding can, very rarely, give a position of weight 0.
    """
    running = running_sum(mass)
    target = u * lane(running, LANES - 1)
    chosen = count_at_most(running, target) & np.uint64(LANES - 1)
    # Measured down from the end of the lane, which needs no second shuffle.
    left = lane(mass, chosen) - (lane(running, chosen) - target)
    position = chosen
    for k in range(0, width - LANES, LANES):
        passed = partial[np.uint64(row), np.uint64(k) + chosen] <= left
        position += np.uint64(passed) * np.uint64(LANES)
    return position


@kernel
def sweep(
    tokens: np.ndarray,
    sizes: np.ndarray,
    key: np.uint64,
    T: np.ndarray,
    N: np.ndarray,
    M: np.ndarray,
    alpha: np.ndarray,
    beta: np.ndarray,
    chunk: int,
    scratch: np.ndarray,
) -> float:
    """Redraw every token's topic; return the change in ln p(tokens, z), T's part aside.

    N and M count topics by term and by document, and T by topic, with Σβ added.
    """
    r, width = len(T), N.shape[1]
    partial, w, alpha32 = scratch[:BATCH], scratch[BATCH], scratch[BATCH + 1]
    for k in range(r):
        alpha32[k] = alpha[k]
    rest, proposed, dice = np.empty(r), np.empty(BATCH, np.uint64), np.empty(BATCH)
    t, ratio, change = np.uint64(0), 1.0, 0.0
    final = np.uint64(len(tokens) - 1)
    for first in range(0, len(sizes), chunk):
        batches = sizes[first : first + chunk]
        end = t
        for size in batches:
            end += size
        for k in range(r):
            rest[k] = T[k]
        for s in range(t, end):
            rest[tokens[s] & TOPIC_MASK] -= 1
        for k in range(r):
            w[k] = np.float32(1) / np.float32(rest[k])

        for size in batches:
            for s in range(t, t + size):
                j, i, old = unpack(tokens[s])
                M[j, old] -= 1
                N[i, old] -= 1
            for s in range(t, t + size):
                j, i, _ = unpack(tokens[s])
                ahead = unpack(tokens[min(s + np.uint64(BATCH), final)])[1]
                smoothing, mass = splat(beta[i]), splat(0)
                for k in range(0, width, LANES):
                    prefetch(N, (ahead, k))
                    document = (load(M, (j, k)) + load(alpha32, k)) * load(w, k)
                    mass = mass + document * (load(N, (i, k)) + smoothing)
                    store(partial, (s - t, k), mass)
                random = bits(key, np.int64(s))
                proposed[s - t] = pick(partial, np.int64(s - t), width, mass, uniform(random))
                dice[s - t] = np.int64(random & np.uint64(2**40 - 1)) * 2.0**-40
            for s in range(t, t + size):
                j, i, old = unpack(tokens[s])
                new = proposed[s - t]
                T[old] -= 1
                if new >= np.uint64(r) or dice[s - t] * w[new] * T[new] > w[old] * T[old]:
                    new = old
                ratio *= ((M[j, new] + alpha[new]) * (N[i, new] + beta[i])) / (
                    (M[j, old] + alpha[old]) * (N[i, old] + beta[i])
                )
                if not 1e-200 < ratio < 1e200:
                    change += np.log(ratio)
                    ratio = 1.0
                T[new] += 1
                M[j, new] += 1
                N[i, new] += 1
                tokens[s] ^= old ^ new
            t += size
    return change + np.log(ratio)


@kernel
def count(tokens: np.ndarray, T: np.ndarray, N: np.ndarray, M: np.ndarray) -> None:
    """Add tokens to the counts."""
    for token in tokens:
        j, i, k = unpack(token)
        T[k] += 1
        N[i, k] += 1
        M[j, k] += 1
