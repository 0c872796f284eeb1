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

    def suspect_share(labels: np.ndarray) -> float:
        # Mixed documents bring other topics' terms into a cluster, and bring them together.
        z = np.repeat(labels.astype(np.uint16), m)
        tests = residuals(corpus, z, np.bincount(labels, m, r), seed, workers)
        return float(np.mean([test.excess > SUSPECT for test in tests]))

    if r == 1 or suspect_share(labels := C.argmax(axis=0)) > 0.8:
        return None
    fit = refine(corpus, labels, r, workers)
    mixtures = softmax(fit.scores, axis=1)
    N = corpus.counts.T @ mixtures
    pure = smoothed(N, fit.beta)
    # The tests have power only if documents are long enough to place. Otherwise the pure model
    # is accepted only where it changes little.
    placed = mixtures.max(axis=1) @ m > 0.97 * m.sum() and m.sum() >= 10 * np.count_nonzero(m)
    close = np.abs(pure - B).sum() <= 0.5 * counting_error(pure, N.sum(axis=0))
    plausible = placed or (close and C.max(axis=0) @ m > 0.8 * m.sum())
    if not plausible or scatter(corpus, N, fit.labels) > 3 or suspect_share(fit.labels) > 0.1:
        return None
    # Half of the counts judge which smoothing suits this corpus.
    half = stream(seed, "smoothing").binomial(np.rint(N).astype(np.int64), 0.5)
    gain = np.sum((np.rint(N) - half) * np.log(pooled(half) / smoothed(half, fit.beta)))
    return pooled(N) if gain > 0 else pure, mixtures.T


def scatter(corpus: Corpus, N: np.ndarray, labels: np.ndarray) -> float:
    """Return a z-score for documents lying farther from their clusters than sampling explains.

    A term is placed at its shares among the topics. In a pure document, two tokens' offsets from
    the cluster's mean are independent, so their product has mean 0.
    """
    X, m = corpus.counts, corpus.lengths
    places = N / np.maximum(N.sum(axis=1, keepdims=True), 1e-12)
    means = (N.T @ places / np.maximum(N.sum(axis=0), 1e-12)[:, None])[labels]
    sums = X @ places
    with_itself = X @ (places**2).sum(axis=1) + (means * (m[:, None] * means - 2 * sums)).sum(
        axis=1
    )
    pairs = (((sums - m[:, None] * means) ** 2).sum(axis=1) - with_itself) / np.maximum(m - 1, 1)
    return float(pairs.sum() / max(np.linalg.norm(pairs), 1e-6))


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
