"""The mean-field posterior of LDA: its E-step, its bound, and the priors that raise the bound.

Token i of document j has φ_k ∝ W[i, k] U[j, k]. Summing φ gives the soft counts N (d × r) and
M (n × r), and the best Dirichlets for a given φ are λ = β + N and γ = α + M.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import digamma, gammaln

from ....core import Workers, even_spans, kernel, spans
from ....core.runtime.simd import LANES, load, padded, splat, store, total
from ...priors import LARGEST, SMALLEST

TOLERANCE = 1e-3  # L1 change of a document's soft counts in one pass, over its length
MAX_PASSES = 100
FLOOR = 1e-15  # of W and U, whose rows peak at 1: no product is 0 or a slow subnormal


class SoftCounts(NamedTuple):
    """All that the bound needs of φ."""

    N: np.ndarray
    M: np.ndarray
    entropy: float


def term_weights(
    N: np.ndarray, beta: float, workers: Workers, terms: np.ndarray | None = None
) -> np.ndarray:
    """Return W ∝ exp E[ln B] under λ = β + N, padded: every row, or those of `terms`."""
    sizes = digamma(np.einsum("ik->k", N) + len(N) * beta)
    N = N if terms is None else N[terms]
    W = padded(*N.shape)
    workers.map(
        lambda s: _term_weights(N[s], beta, sizes, W[s]), even_spans(len(N), 2**16 // len(sizes))
    )
    return W


def e_step(
    X: sparse.csr_array,
    W: np.ndarray,
    alpha: np.ndarray,
    workers: Workers,
    before: np.ndarray | None = None,
) -> SoftCounts:
    """Fit each document's φ from an even mixture, and from its row of `before` if that is better.

    The even start lets a document take up a topic that it had dropped. The other, the last M,
    is what keeps the bound from falling.
    """
    (n, d), r = X.shape, len(alpha)
    indptr, terms = X.indptr.astype(np.int64), X.indices.astype(np.int32, copy=False)
    counts, ratios = X.data.astype(np.float32), np.empty(X.nnz, np.float32)
    U, M, N = padded(n, r), np.zeros((n, r)) if before is None else before.copy(), np.zeros((d, r))

    def documents(s: slice) -> float:
        rows = indptr[s.start : s.stop + 1]
        return _documents(rows, terms, counts, W, alpha, U[s], M[s], ratios)

    entropy = sum(workers.map(documents, spans(indptr, 2 + X.nnz * (r + 16) // 2**19)))
    # Each thread owns some terms and adds their documents in order, so the cuts change no bit.
    work = np.append(0, np.bincount(terms, minlength=d).cumsum())
    owned = spans(work, workers.count * (1 + X.nnz * r // 2**28))
    workers.map(lambda s: _scatter(indptr, terms, ratios, U, s.start, s.stop, N), owned)
    logs = workers.map(lambda s: _weigh(N[s], W[s]), even_spans(d, 2**16 // r))
    return SoftCounts(N, M, entropy - sum(logs))


def evidence(counts: np.ndarray, prior: np.ndarray) -> float:
    """Return the Dirichlet-multinomial's ln p for soft counts with one draw in each row.

    A prior of one number is that of every column.
    """
    strength = prior.mean() * counts.shape[1]
    cells = gammaln(counts + prior) - gammaln(prior)
    return float(cells.sum() - np.sum(gammaln(counts.sum(axis=1) + strength) - gammaln(strength)))


def minka_step(counts: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """Return the prior after one step of Minka's fixed point for `evidence`."""
    strength = prior.mean() * counts.shape[1]
    above = (digamma(counts + prior) - digamma(prior)).sum(axis=0)
    below = np.sum(digamma(counts.sum(axis=1) + strength) - digamma(strength))
    slope = above if len(prior) > 1 else above.mean()
    return np.clip(prior * slope / max(below, 1e-300), SMALLEST, LARGEST)


def raise_evidence(counts: np.ndarray, prior: np.ndarray, steps: int) -> tuple[np.ndarray, float]:
    """Return the prior after some steps, and its evidence.

    Minka's proof of ascent needs counts of 0 or at least 1, so a loss is checked for and refused.
    """
    old, learned = evidence(counts, prior), prior
    for _ in range(steps):
        learned = minka_step(counts, learned)
    new = evidence(counts, learned) if steps else old
    return (learned, new) if new > old else (prior, old)


@kernel
def _digamma(x: float) -> float:
    """Return ψ(x) to 1e-8: four steps of its recurrence as one fraction, then its series."""
    a, b, y = x * (x + 3), (x + 1) * (x + 2), x + 3.5
    v = 1 / (y * y)
    series = v * (1 / 24 - v * (7 / 960 - v * (31 / 8064 - v * 127 / 30720)))
    return math.log(y) + series - (2 * x + 3) * (a + b) / (a * b)


@kernel
def _exponentiate(logs: np.ndarray, out: np.ndarray) -> None:
    peak = -math.inf
    for k in range(len(logs)):
        peak = max(peak, logs[k])
    for k in range(len(logs)):
        out[k] = math.exp(np.float32(max(logs[k] - peak, math.log(FLOOR))))


@kernel
def _term_weights(N: np.ndarray, beta: float, sizes: np.ndarray, W: np.ndarray) -> None:
    logs = np.empty(len(sizes))
    for i in range(len(N)):
        for k in range(len(sizes)):
            logs[k] = _digamma(N[i, k] + beta) - sizes[k]
        _exponentiate(logs, W[i])


@kernel
def _pass(
    terms: np.ndarray, x: np.ndarray, W: np.ndarray, u: np.ndarray, z: np.ndarray, sums: np.ndarray
) -> None:
    """Set z = x / (W u) and sums = Wᵀ z over one document's terms."""
    width = len(u)
    for e in range(len(terms)):
        i, mass = np.uint32(terms[e]), splat(0)
        for k in range(0, width, LANES):
            mass = mass + load(W, (i, k)) * load(u, k)
        z[e] = x[e] / total(mass)
    for k in range(0, width, LANES):
        mass = splat(0)
        for e in range(len(terms)):
            mass = mass + load(W, (np.uint32(terms[e]), k)) * splat(z[e])
        store(sums, k, mass)


@kernel
def _ascend(
    terms: np.ndarray,
    x: np.ndarray,
    W: np.ndarray,
    alpha: np.ndarray,
    u: np.ndarray,
    m: np.ndarray,
    z: np.ndarray,
) -> tuple[float, float]:
    """Alternate φ and γ from the soft counts m, or from an even mixture if they are all 0.

    Return the document's part of the bound, up to a constant, and its Σ x φ ln(W / φ).
    """
    logs, sums, even = np.zeros(len(m)), np.empty_like(u), not m.any()
    for step in range(MAX_PASSES):
        if step or not even:
            for k in range(len(m)):
                logs[k] = _digamma(alpha[k] + m[k])
        _exponentiate(logs, u)
        _pass(terms, x, W, u, z, sums)
        change = length = 0.0
        for k in range(len(m)):
            new = np.float64(u[k]) * sums[k]
            change, length, m[k] = change + abs(new - m[k]), length + new, new
        if change <= TOLERANCE * length:
            break
    spread = gammas = 0.0
    for e in range(len(x)):
        spread += np.float64(x[e]) * math.log(x[e] / z[e])
    for k in range(len(m)):
        spread -= m[k] * math.log(np.float64(u[k]))
        gammas += math.lgamma(alpha[k] + m[k])
    return spread + gammas, spread


@kernel
def _documents(
    indptr: np.ndarray,
    terms: np.ndarray,
    counts: np.ndarray,
    W: np.ndarray,
    alpha: np.ndarray,
    U: np.ndarray,
    M: np.ndarray,
    ratios: np.ndarray,
) -> float:
    spreads = 0.0
    for j in range(len(M)):
        a, b = indptr[j], indptr[j + 1]
        u, m, z = np.zeros_like(U[j]), M[j].copy(), np.empty(b - a, np.float32)
        for k in range(len(m)):
            M[j, k] = 0
        bound, spread = _ascend(terms[a:b], counts[a:b], W, alpha, U[j], M[j], ratios[a:b])
        if m.any():
            resumed, other = _ascend(terms[a:b], counts[a:b], W, alpha, u, m, z)
            if resumed > bound:
                spread = other
                for k in range(len(m)):
                    U[j, k], M[j, k] = u[k], m[k]
                for e in range(b - a):
                    ratios[a + e] = z[e]
        spreads += spread
    return spreads


@kernel
def _scatter(
    indptr: np.ndarray,
    terms: np.ndarray,
    ratios: np.ndarray,
    U: np.ndarray,
    first: int,
    stop: int,
    N: np.ndarray,
) -> None:
    """Add Zᵀ U to the rows of N from `first` to `stop`, where Z holds the ratios."""
    for j in range(len(U)):
        for e in range(indptr[j], indptr[j + 1]):
            if first <= terms[e] < stop:
                i, z = np.uint32(terms[e]), np.float64(ratios[e])
                for k in range(N.shape[1]):
                    N[i, k] += z * U[j, k]


@kernel
def _weigh(N: np.ndarray, W: np.ndarray) -> float:
    """Multiply N by W, and return Σ N ln W."""
    logs = 0.0
    for i in range(len(N)):
        for k in range(N.shape[1]):
            if N[i, k] > 0:
                N[i, k] *= W[i, k]
                logs += N[i, k] * math.log(W[i, k])
    return logs
