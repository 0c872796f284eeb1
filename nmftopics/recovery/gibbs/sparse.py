"""The sparse kernel, for rare terms under many topics: exact Gibbs steps, a token at a time.

With c_k = (M_kj + α_k) / T_k, a token's weights are N_ik c_k + β_i c_k. The first part needs only
the few topics that term i has, and the second, whose sum is kept, is seldom the one drawn.
"""

import numpy as np
from numpy import uint64

from ...core import Workers, even_spans, kernel
from ...core.runtime.random import bits
from ...core.runtime.simd import (
    LANES,
    count_below,
    load,
    padded,
    prefetch,
    sparse_products,
    splat,
    store,
    total,
)
from .draw import group_of, pick, uniform
from .layout import MAX_TOPICS, unpack

_LANES, _ONE = uint64(LANES), uint64(1)
_END = MAX_TOPICS << 16  # pads a list: past every topic, with no count


def worth_listing(frequencies: np.ndarray, r: int) -> np.ndarray:
    """Choose the terms that this kernel samples faster than the dense one."""
    mostly_rare = frequencies[frequencies < r].sum() > frequencies.sum() / 2
    return (frequencies <= min(4 * r, 2**16 - 1)) & (r > (256 if mostly_rare else 512))


class TermLists:
    """The nonzeros of some rows of N, as entries `topic << 16 | count`.

    Lists are sorted, so that a chain's next step depends on its topics and not on its history.
    """

    def __init__(self, N: np.ndarray, frequencies: np.ndarray, r: int, workers: Workers) -> None:
        """List the rows of N whose frequency is given as positive."""
        room = np.where(frequencies > 0, np.minimum(frequencies, r) // LANES + 1, 0) * LANES
        self.starts = np.concatenate([[0], np.cumsum(room)]).astype(uint64)
        self.sizes = np.zeros(len(N), uint64)
        self.entries = padded(1, int(self.starts[-1]) + LANES, np.int32)[0]
        self.entries[:] = _END
        self._N, self._workers = N, workers
        self._copy(to_lists=True)

    def write_back(self) -> None:
        """Bring the listed rows of N up to date."""
        self._copy(to_lists=False)

    def _copy(self, to_lists: bool) -> None:
        N, lists = self._N, (self.entries, self.starts, self.sizes)
        rows = even_spans(len(N), 2**20 // N.shape[1])
        self._workers.map(lambda s: _copy(N, s.start, s.stop, *lists, to_lists), rows)


def workspace() -> np.ndarray:
    """Return one thread's scratch space for `sweep`."""
    return padded(3, MAX_TOPICS + 1)


@kernel
def _copy(
    N: np.ndarray,
    first: int,
    last: int,
    entries: np.ndarray,
    starts: np.ndarray,
    sizes: np.ndarray,
    to_lists: bool,
) -> None:
    for i in range(first, last):
        at = starts[i]
        if at == starts[i + 1]:
            continue
        if to_lists:
            for k in range(0, N.shape[1], LANES):
                if count_below(N, (i, k), 1) < _LANES:
                    for topic in range(k, k + LANES):
                        entries[at] = topic << 16 | N[i, topic]
                        at += uint64(N[i, topic] > 0)
            entries[at], sizes[i] = _END, at - starts[i]
        else:
            for k in range(N.shape[1]):
                N[i, k] = 0
            for e in range(at, at + sizes[i]):
                N[i, entries[e] >> 16] = entries[e] & 0xFFFF


@kernel
def sweep(
    tokens: np.ndarray,
    key: np.uint64,
    T: np.ndarray,
    entries: np.ndarray,
    starts: np.ndarray,
    sizes: np.ndarray,
    M: np.ndarray,
    alpha: np.ndarray,
    alpha32: np.ndarray,
    groups: np.ndarray | None,
    beta: np.ndarray,
    scratch: np.ndarray,
) -> float:
    """Do as `dense.sweep` does, for tokens whose terms are listed."""
    r = uint64(len(T))
    width = (r + _LANES - _ONE) // _LANES * _LANES
    c, w, partial = scratch[0], scratch[1], scratch[2]
    for k in range(r):
        w[k] = 1 / T[k]
    current, document, prior, c_sum = ~uint64(0), uint64(0), uint64(0), 0.0
    final, ratio, change = uint64(len(tokens) - 1), 1.0, 0.0

    for t in range(uint64(len(tokens))):
        j, i, old = unpack(tokens[t])
        prefetch(entries, starts[unpack(tokens[min(t + uint64(4), final)])[1]])
        if j != current:
            current, document, prior, mass = j, j * width, group_of(groups, j) * width, splat(0)
            for k in range(uint64(0), width, _LANES):
                weights = (load(M, document + k) + load(alpha32, prior + k)) * load(w, k)
                store(c, k, weights)
                mass = mass + weights
            c_sum = float(total(mass))

        held = c[old]
        lost = M[document + old] - 1 + alpha[prior + old]
        c[old] = lost / (T[old] - 1)
        start, size, mass = starts[i], sizes[i], splat(0)
        for e in range(uint64(0), size, _LANES):
            mass = mass + sparse_products(entries, start + e, c, old)
            store(partial, e, mass)
        listed, smoothing = total(mass), beta[i] * (c_sum - held + c[old])
        random = bits(key, np.int64(t))
        target = uniform(random) * (listed + smoothing)
        if target < listed:
            e = pick(partial, (size + _LANES - _ONE) // _LANES * _LANES, mass, np.float32(target))
            new = uint64(entries[start + e] >> 16)
        else:
            mass = splat(0)
            for k in range(uint64(0), width, _LANES):
                mass = mass + load(c, k)
                store(partial, k, mass)
            new = pick(partial, width, mass, total(mass) * uniform(random << uint64(24)))
        if new == old or new >= r:
            c[old] = held
            continue

        leaves = enters = start
        for e in range(start, start + size, _LANES):
            leaves += count_below(entries, e, old << _LANES)
            enters += count_below(entries, e, new << _LANES)
        remaining = (entries[leaves] & 0xFFFF) - 1
        present = entries[enters] & 0xFFFF if entries[enters] >> 16 == np.int64(new) else 0
        entries[leaves] -= 1
        if remaining == 0:
            for e in range(leaves, start + size):
                entries[e] = entries[e + _ONE]
            size -= _ONE
            enters -= uint64(enters > leaves)
        if present == 0:
            for e in range(start + size - enters):
                entries[start + size - e] = entries[start + size - e - _ONE]
            size += _ONE
        entries[enters], sizes[i] = np.int64(new) << 16 | present + 1, size

        gained = M[document + new] + alpha[prior + new]
        ratio *= gained * (present + beta[i]) / (lost * (remaining + beta[i]))
        if not 1e-200 < ratio < 1e200:
            change += np.log(ratio)
            ratio = 1.0
        M[document + old] -= 1
        M[document + new] += 1
        T[old] -= 1
        T[new] += 1
        w[old], w[new] = 1 / T[old], 1 / T[new]
        before = c[new]
        c[new] = (gained + 1) * w[new]
        c_sum += (float(c[old]) - held) + (float(c[new]) - before)
        tokens[t] ^= old ^ new
    return change + np.log(ratio)
