"""Fold-in by Gibbs sampling, with B fixed."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from ...core import Documents, Matrix, Seed, Workers, aligned, checks, kernel, progress, spans
from ...core.fold_in import unit_rows
from ...core.runtime.random import bits, key, resolve_seed
from ...core.runtime.simd import LANES, load, pad, splat, store, total
from ...core.weighted import as_corpus
from ..base import TopicEstimator
from ..priors import LARGEST, SMALLEST
from .draw import pick, uniform

MAX_LENGTH = 2**24  # float32 counts exactly up to here


def gibbs_fold_in(
    model: TopicEstimator | Matrix,
    X: Documents,
    alpha: ArrayLike | None = None,
    *,
    sweeps: int = 200,
    burn_in: int = 50,
    random_state: Seed = 0,
    n_jobs: int | None = -1,
) -> np.ndarray:
    """Estimate each document's posterior mean mixture by sampling, with B fixed.

    Each token is redrawn with P(z = k) ∝ B[t, k] (n_k + α_k), where n counts the document's other
    tokens. (n + α) / (m + Σα) is averaged over `sweeps` sweeps that follow `burn_in` more. A chain
    is seeded by `random_state` and its document's content, so batch and position cannot matter.

    Parameters
    ----------
    model : fitted estimator, or B (d × r)
    X : Corpus or counts, n × d
        Or strings, for an estimator. A document may have at most 2²⁴ tokens, and terms that no
        topic uses are ignored.
    alpha : number or r numbers, optional
        By default the estimator's `alpha_`. A plain B needs it.
    sweeps : int, default 200
    burn_in : int, default 50
    random_state : int or None, default 0
    n_jobs : int, default -1
        Threads; -1 is every core.

    Returns
    -------
    ndarray, n × r
        Each row sums to 1.
    """
    if isinstance(model, TopicEstimator):
        check_is_fitted(model, "B_")
        B, counts = model.B_, model._aligned(X)
        alpha = np.clip(model.alpha_, SMALLEST, LARGEST) if alpha is None else alpha
    else:
        B = checks.stochastic("B", model)
        counts = aligned(as_corpus(X), None, len(B), "B")
        if alpha is None:
            raise ValueError("alpha must be given with a plain B")
    n, r = counts.shape[0], B.shape[1]
    alpha = checks.vector("alpha", alpha, r, SMALLEST, LARGEST)
    sweeps, burn_in = checks.whole("sweeps", sweeps), checks.whole("burn_in", burn_in, 0)
    seed = key(resolve_seed(random_state, "random_state"), "fold-in")
    checks.fits_in_memory(f"mixtures of {n:,} documents over {r:,} topics", 16 * n * r)
    used = B.any(axis=1)
    counts, rows, prior = counts[:, used], unit_rows(B[used]), pad(alpha[None])[0]
    lengths, sums = counts.sum(axis=1, dtype=np.int64), np.zeros((n, r))
    if lengths.max() > MAX_LENGTH:
        raise ValueError(
            f"document {lengths.argmax()} has {lengths.max():,} tokens, past the limit of "
            f"{MAX_LENGTH:,} for fold-in by sampling"
        )
    offsets = np.append(0, lengths.cumsum())

    def fold(s: slice) -> None:
        entries = slice(counts.indptr[s.start], counts.indptr[s.stop])
        tokens = np.repeat(counts.indices[entries], counts.data[entries]).astype(np.uint32)
        starts = offsets[s.start : s.stop + 1] - offsets[s.start]
        _sample(starts, tokens, rows, prior, seed, burn_in, sweeps, sums[s])
        bar.update(s.stop - s.start)

    work = int(offsets[-1]) * (sweeps + burn_in) * (r + 64)
    with Workers(n_jobs) as workers, progress("fold-in", n, "doc") as bar:
        workers.map(fold, spans(offsets, min(n, 1 + work // 2**27)))
    return (sums / sweeps + alpha) / (lengths[:, None] + alpha.sum())


@kernel
def _sample(
    starts: np.ndarray,
    tokens: np.ndarray,
    B: np.ndarray,
    alpha: np.ndarray,
    seed: np.uint64,
    burn_in: int,
    sweeps: int,
    sums: np.ndarray,
) -> None:
    width, partial = len(alpha), np.empty_like(alpha)
    for j in range(len(sums)):
        terms, counts, content = tokens[starts[j] : starts[j + 1]], np.zeros_like(alpha), seed
        z = np.empty(len(terms), np.uint64)
        for i in terms:
            content = bits(content, np.int64(i))
        for sweep in range(burn_in + sweeps):
            for t in range(len(terms)):
                i, mass = terms[t], splat(0)
                if sweep:  # the first sweep adds the tokens one by one
                    counts[z[t]] -= 1
                for k in range(0, width, LANES):
                    mass = mass + load(B, (i, k)) * (load(counts, k) + load(alpha, k))
                    store(partial, k, mass)
                target = total(mass) * uniform(bits(content, sweep * len(terms) + t))
                z[t] = pick(partial, np.uint64(width), mass, target)
                if B[i, z[t]] == 0:  # by rounding
                    z[t] = B[i].argmax()
                counts[z[t]] += 1
            if sweep >= burn_in:
                for k in range(sums.shape[1]):
                    sums[j, k] += counts[k]
