"""Starting topics for the tokens."""

from typing import Any

import numpy as np

from ...core import checks
from ...core.corpus import Corpus
from ...core.fold_in import fold_in, unit_rows
from ...core.jit import kernel
from ...core.random import bits, key, stream
from ...core.simd import LANES, load, pad, padded, splat, store
from ...core.threads import Workers, spans
from .dense import pick, uniform


def initial_topics(
    init: Any, corpus: Corpus, alpha: np.ndarray, seed: int, workers: Workers
) -> np.ndarray:
    """Return token topics for `init`: "random", a B, or token topics."""
    r, tokens = len(alpha), int(corpus.lengths.sum())
    if isinstance(init, str):
        checks.choice("init", init, ["random"])
        return stream(seed, "start").integers(r, size=tokens, dtype=np.uint16)
    if np.ndim(init) == 2:
        return topics_from_B(corpus, checked_start(init, corpus, r), alpha, seed, workers)
    z = np.asarray(init)
    if z.shape != (tokens,) or z.dtype.kind not in "iu" or z.min() < 0 or z.max() >= r:
        raise ValueError(
            f"init must be 'random', a B, or one topic from 0 to {r - 1} for each of the "
            f"{tokens:,} tokens; got {z.dtype} values of shape {z.shape}"
        )
    return z.astype(np.uint16)


def checked_start(B: Any, corpus: Corpus, r: int) -> np.ndarray:
    """Check a B that is given as `init`."""
    B = checks.stochastic("init", B)
    if B.shape != (corpus.shape[1], r):
        raise ValueError(f"init must have shape d × r = {corpus.shape[1], r}; got {B.shape}")
    return B


def topics_from_B(
    corpus: Corpus, B: np.ndarray, alpha: np.ndarray, seed: int, workers: Workers
) -> np.ndarray:
    """Draw each token's topic from B and its document's rough fold-in."""
    B = B + 1e-6 / len(B)  # a term that B lacks follows its document
    return draw_topics(corpus, B, fold_in(corpus.counts, B, alpha, workers, 4), seed, workers)


def draw_topics(
    corpus: Corpus, B: np.ndarray, mixtures: np.ndarray, seed: int, workers: Workers
) -> np.ndarray:
    """Draw each token's topic with probability ∝ B[i, k] mixtures[j, k]."""
    X, rows, r = corpus.counts, unit_rows(B), B.shape[1]
    before = np.concatenate([[0], np.cumsum(corpus.lengths)])
    z = np.empty(before[-1], np.uint16)

    def draw(s: slice) -> None:
        entries = X.indptr[s.start : s.stop + 1], X.indices, X.data
        out = z[before[s.start] : before[s.stop]]
        _draw(*entries, rows, pad(mixtures[s]), r, key(seed, "start", s.start), padded(1, r), out)

    workers.map(draw, spans(before, 1 + len(z) * r // 2**23))
    return z


@kernel
def _draw(
    indptr: np.ndarray,
    indices: np.ndarray,
    counts: np.ndarray,
    B: np.ndarray,
    mixtures: np.ndarray,
    r: int,
    key: np.uint64,
    partial: np.ndarray,
    z: np.ndarray,
) -> None:
    t, width = 0, B.shape[1]
    for j in range(len(mixtures)):
        for e in range(indptr[j], indptr[j + 1]):
            mass = splat(0)
            for k in range(0, width, LANES):
                mass = mass + load(B, (indices[e], k)) * load(mixtures, (j, k))
                store(partial, (0, k), mass)
            for _ in range(counts[e]):
                topic = pick(partial, np.int64(0), width, mass, uniform(bits(key, t)))
                z[t] = min(topic, np.uint64(r - 1))
                t += 1
