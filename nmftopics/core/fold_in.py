"""Fold-in: the mixtures of documents under a fixed B."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from . import checks
from .runtime.jit import kernel
from .runtime.progress import progress
from .runtime.simd import LANES, load, pad, padded, positive, splat, store, total
from .runtime.threads import Workers, spans

TOLERANCE = 1e-4  # L1 change of a mixture in one pass
MAX_PASSES = 200


def fold_in(
    X: sparse.csr_array,
    B: np.ndarray,
    alpha: np.ndarray,
    workers: Workers,
    max_passes: int = MAX_PASSES,
) -> np.ndarray:
    """Return each document's approximate posterior mean mixture under Dirichlet(alpha): n × r.

    Each token keeps a distribution q_k ∝ B[i, k] (n_k - q_k + α_k), where n is the sum of the
    document's q (CVB0 with B fixed). Every document starts alike and stops on its own, so its
    batch cannot matter. Terms that no topic uses are ignored.
    """
    n, r = X.shape[0], B.shape[1]
    checks.fits_in_memory(f"mixtures of {n:,} documents over {r:,} topics", 8 * n * r)
    if 0 < 4 * X.nnz < len(B):  # a few documents should not pay for all of B
        used, places = np.unique(X.indices, return_inverse=True)
        X, B = sparse.csr_array((X.data, places, X.indptr), shape=(n, len(used))), B[used]
    with progress("fold-in", n, "doc") as bar:
        return fold_in_function(B, alpha, workers, bar.update, max_passes)(X)


def fold_in_function(
    B: np.ndarray,
    alpha: np.ndarray,
    workers: Workers,
    done: Callable[[int], object],
    max_passes: int = MAX_PASSES,
) -> Callable[[sparse.csr_array], np.ndarray]:
    """Return `fold_in` as a function of X, for documents that come in blocks.

    `done` is told how many more documents are finished.
    """
    r, rows, prior = B.shape[1], unit_rows(B), pad(np.maximum(alpha, 1e-12)[None])[0]

    def fold(X: sparse.csr_array, span: slice, out: np.ndarray) -> None:
        indptr = X.indptr[span.start : span.stop + 1].astype(np.int64)
        entries = slice(indptr[0], indptr[-1])
        q = padded(int(np.diff(indptr).max()) + 2, r)
        terms, weights = X.indices[entries].astype(np.int32), X.data[entries].astype(np.float32)
        _soft_counts(indptr - indptr[0], terms, weights, rows, prior, q, max_passes, out)
        out += alpha
        out /= out.sum(axis=1, keepdims=True)
        done(len(out))

    def fold_all(X: sparse.csr_array) -> np.ndarray:
        mixtures, pieces = np.empty((X.shape[0], r)), spans(X.indptr, 1 + X.nnz * (r + 64) // 2**22)
        workers.map(lambda span: fold(X, span, mixtures[span]), pieces)
        return mixtures

    return fold_all


def unit_rows(B: np.ndarray) -> np.ndarray:
    """Return B padded, with each row's largest entry scaled to 1 so that float32 can hold it."""
    rows, peak = padded(*B.shape), B.max(axis=1, keepdims=True)
    np.divide(B, peak, out=rows[:, : B.shape[1]], where=peak > 0, casting="same_kind")
    return rows


@kernel
def _soft_counts(
    indptr: np.ndarray,
    terms: np.ndarray,
    weights: np.ndarray,
    B: np.ndarray,
    alpha: np.ndarray,
    q: np.ndarray,
    max_passes: int,
    out: np.ndarray,
) -> None:
    width = len(alpha)
    counts, fresh = q[-1], q[-2]
    for j in range(len(out)):
        first, size = indptr[j], indptr[j + 1] - indptr[j]
        for k in range(width):
            counts[k] = 0
        for k in range(out.shape[1]):
            out[j, k] = 0
        for step in range(max_passes):
            for k in range(width):
                fresh[k] = 0
            for e in range(size):
                i, x = terms[first + e], weights[first + e]
                own, mass = splat(min(x, np.float32(1))), splat(0)
                for k in range(0, width, LANES):
                    if step == 0:  # the first pass sees the prior alone, so no term leads
                        store(q, (e, k), splat(0))
                    others = positive(load(counts, k) - own * load(q, (e, k)))
                    mass = mass + load(B, (i, k)) * (others + load(alpha, k))
                whole = total(mass)
                scale = splat(np.float32(1) / whole if whole > 0 else np.float32(0))
                for k in range(0, width, LANES):
                    old = load(q, (e, k))
                    others = positive(load(counts, k) - own * old)
                    # The offset flushes shares so small that they would be slow subnormals.
                    new = positive(
                        load(B, (i, k)) * (others + load(alpha, k)) * scale - splat(1e-20)
                    )
                    store(q, (e, k), new)
                    store(fresh, k, load(fresh, k) + splat(x) * new)
                    if step > 0:
                        store(counts, k, load(counts, k) + splat(x) * (new - old))
            change = length = 0.0
            for k in range(out.shape[1]):
                change += abs(fresh[k] - out[j, k])
                length += fresh[k]
                out[j, k] = counts[k] = fresh[k]
            if change <= TOLERANCE * length:
                break
