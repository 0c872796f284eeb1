"""The dense kernel: one exact Metropolis-within-Gibbs pass over a piece, a batch at a time.

A token-by-token loop waits on its own stores. Tokens of one batch share no document and no
term, so they touch one another only through the topic totals T, and can all be drawn at once.
Proposals use w = 1 / (T without the tokens of the current chunk of batches), which does not
depend on any topic being redrawn. Accepting old → new with probability
min(1, w[old] T[old] / (w[new] T[new])), T now lacking only this token, restores the posterior.
"""

import numpy as np
from numpy import uint64

from ...core import kernel
from ...core.runtime.random import bits
from ...core.runtime.simd import LANES, at_most, load, padded, prefetch, splat, store, transpose
from .draw import group_of, uniform
from .layout import BATCH, TOPIC_MASK, unpack

_LANES, _SQUARE = uint64(LANES), uint64(LANES * BATCH)
_AHEAD = uint64(40)  # tokens between asking for a row and reading it


def workspace(r: int) -> np.ndarray:
    """Return one thread's scratch space for `sweep`."""
    return padded(1, (BATCH + 1) * (r + LANES) + 3 * LANES * BATCH)[0]


def vectors(r: int) -> tuple[int, ...]:
    """Return a tuple as long as a short row has vectors, else an empty one.

    A tuple's length is part of its type, so Numba unrolls the loops over short rows.
    """
    return (0,) * -(-r // LANES) if r <= 2 * LANES else ()


@kernel
def sweep(
    tokens: np.ndarray,
    sizes: np.ndarray,
    key: np.uint64,
    T: np.ndarray,
    N: np.ndarray,
    M: np.ndarray,
    alpha: np.ndarray,
    alpha32: np.ndarray,
    groups: np.ndarray | None,
    beta: np.ndarray,
    chunk: int,
    scratch: np.ndarray,
    vectors: tuple[int, ...],
) -> float:
    """Redraw every token's topic; return the change in ln p(tokens, z), T's part aside.

    N and M count topics by term and by document, and T by topic, with Σβ added. Document j's
    prior is row `groups[j]` of `alpha`. All four matrices come flat, in rows of one padded width.
    """
    r = uint64(len(T))
    width = (uint64(len(vectors)) or (r + _LANES - uint64(1)) // _LANES) * _LANES
    # `partial` has a 16 × 16 square for each vector of topics: each token's running sums.
    end = width * _LANES + _SQUARE
    partial, turned = scratch[:end], scratch[end : end + _SQUARE]
    lanes, left, w = turned[:LANES], turned[LANES:], scratch[end + _SQUARE :]
    rest, place = np.empty(r), np.empty(BATCH, uint64)
    us, dice = np.zeros((chunk + 1) * BATCH, np.float32), np.empty(chunk * BATCH, np.float32)
    t, final, ratio, change = uint64(0), uint64(len(tokens) - 1), 1.0, 0.0

    for first in range(0, len(sizes), chunk):
        batches = sizes[first : first + chunk]
        start = stop = t
        for size in batches:
            stop += size
        for k in range(r):
            rest[k] = T[k]
        for s in range(start, stop):
            rest[tokens[s] & TOPIC_MASK] -= 1
        for k in range(r):
            w[k] = np.float32(1) / np.float32(rest[k])
        for s in range(stop - start):
            random = bits(key, np.int64(start + s))
            us[s], dice[s] = uniform(random), uniform(random << uint64(24))

        for size in batches:
            for s in range(t, t + size):
                j, i, old = unpack(tokens[s])
                M[j * width + old] -= 1
                N[i * width + old] -= 1
            for s in range(uint64(size)):
                j, i, _ = unpack(tokens[t + s])
                ahead = unpack(tokens[min(t + s + _AHEAD, final)])[1]
                prefetch(beta, ahead)
                prior, smoothing, mass = group_of(groups, j) * width, splat(beta[i]), splat(0)
                for k in range(uint64(0), width, _LANES):
                    prefetch(N, ahead * width + k)
                    document = (load(M, j * width + k) + load(alpha32, prior + k)) * load(w, k)
                    mass = mass + document * (load(N, i * width + k) + smoothing)
                    store(partial, (k + s) * _LANES + _SQUARE, mass)

            # With one token in each lane, the whole batch chooses its lanes at once.
            transpose(partial, width * _LANES, turned)
            running = splat(0)
            for at in range(0, LANES * BATCH, BATCH):
                running = running + load(turned, at)
            target = running * load(us, t - start)
            running = chosen = below = splat(0)
            for at in range(0, (LANES - 1) * BATCH, BATCH):
                running = running + load(turned, at)
                passed = at_most(running, target)
                chosen, below = chosen + passed, below + passed * load(turned, at)
            store(lanes, 0, chosen)
            store(left, 0, target - below)
            for s in range(uint64(BATCH)):
                place[s] = s * _LANES + uint64(np.int32(lanes[s]))
            span = width // _LANES
            while span > 1:  # then each bisects its lane
                half = span >> uint64(1)
                for s in range(uint64(size)):
                    further = place[s] + half * _SQUARE
                    place[s] = further if partial[further] <= left[s] else place[s]
                span -= half

            gained = lost = 1.0  # 16 factors from 1e-18 to 1e18 cannot overflow
            for s in range(uint64(size)):
                token = tokens[t]
                j, i, old = unpack(token)
                new = place[s] // _SQUARE * _LANES + place[s] % _LANES
                T[old] -= 1
                if new >= r or dice[t - start] * w[new] * T[new] > w[old] * T[old]:
                    new = old
                document, term, prior = j * width, i * width, group_of(groups, j) * width
                in_document, in_term = M[document + new], N[term + new]
                gained *= (in_document + alpha[prior + new]) * (in_term + beta[i])
                lost *= (M[document + old] + alpha[prior + old]) * (N[term + old] + beta[i])
                T[new] += 1
                M[document + new], N[term + new] = in_document + 1, in_term + 1
                tokens[t] = token ^ old ^ new
                t += uint64(1)
            if 1e-200 < ratio * (gained / lost) < 1e200:
                ratio *= gained / lost
            else:
                ratio, change = 1.0, change + np.log(ratio) + np.log(gained) - np.log(lost)
    return change + np.log(ratio)


@kernel
def count(tokens: np.ndarray, T: np.ndarray, N: np.ndarray, M: np.ndarray) -> None:
    """Add tokens to the counts."""
    for token in tokens:
        j, i, k = unpack(token)
        T[k] += 1
        N[i, k] += 1
        M[j, k] += 1
