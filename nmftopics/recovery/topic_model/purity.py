"""Recognise a corpus whose documents each have one topic, which a Dirichlet can only approach."""

import numpy as np
from scipy.special import softmax

from ...core.corpus import Corpus
from ...core.random import stream
from ...core.threads import Workers
from ..pure_model import refine
from .averaging import counting_error
from .residuals import SUSPECT, residuals


def pure_estimate(
    corpus: Corpus, B: np.ndarray, C: np.ndarray, seed: int, workers: Workers
) -> tuple[np.ndarray, np.ndarray] | None:
    """Return B and C under one topic a document, or None if the corpus speaks against that."""
    r, m = B.shape[1], corpus.lengths
    if r == 1 or C.max(axis=0) @ m < 0.8 * m.sum():
        return None
    fit = refine(corpus, C.argmax(axis=0), r, workers)
    mixtures = softmax(fit.scores, axis=1)
    N = corpus.counts.T @ mixtures
    pure = smoothed(N, fit.beta)
    # Mixed documents would bring other topics' terms into a cluster, and bring them together.
    if np.abs(pure - B).sum() > 0.5 * counting_error(pure, N.sum(axis=0)):
        return None
    z = np.repeat(fit.labels.astype(np.uint16), m)
    tests = residuals(corpus, z, np.bincount(fit.labels, m, r), seed, workers)
    if np.mean([test.excess > SUSPECT for test in tests]) > 0.1:
        return None
    # Half of the counts judge which smoothing suits this corpus.
    half = stream(seed, "smoothing").binomial(np.rint(N).astype(np.int64), 0.5)
    gain = np.sum((np.rint(N) - half) * np.log(pooled(half) / smoothed(half, fit.beta)))
    return pooled(N) if gain > 0 else pure, mixtures.T


def smoothed(N: np.ndarray, beta: np.ndarray) -> np.ndarray:
    """Return the posterior mean of B under a Dirichlet prior."""
    return (N + beta[:, None]) / (N.sum(axis=0) + beta.sum())


def pooled(N: np.ndarray) -> np.ndarray:
    """Return B with each term's rate shared among all topics but its main one.

    That is the shape of disjoint topics over a common background, which no Dirichlet has.
    """
    T, terms = N.sum(axis=0) + 1, np.arange(len(N))
    expected = np.outer(N.sum(axis=1) + 1, T / T.sum())
    main = ((N - expected) / np.sqrt(expected)).argmax(axis=1)
    elsewhere = (N.sum(axis=1) - N[terms, main] + 0.02) / (T.sum() - T[main])
    B = np.tile(elsewhere[:, None], len(T))
    B[terms, main] = np.maximum(N[terms, main] / T[main], elsewhere)
    return B / B.sum(axis=0)
