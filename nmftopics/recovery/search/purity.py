"""Recognise a corpus whose documents each have one topic, which a Dirichlet can only approach."""

import numpy as np
from scipy.special import softmax

from ...core import Corpus, Workers, row_blocks
from ...core.runtime.random import stream
from ..clustering.pure_model import cluster_sums, refine
from .averaging import counting_error
from .residuals import SUSPECT, residuals


def pure_estimate(
    corpus: Corpus, B: np.ndarray, C: np.ndarray, seed: int, workers: Workers
) -> tuple[np.ndarray, np.ndarray] | None:
    """Return B and C under one topic a document, or None if the corpus speaks against that.

    The new C is written over the given one.
    """
    r, m = B.shape[1], corpus.lengths

    def suspect_share(labels: np.ndarray) -> float:
        # Mixed documents bring other topics' terms into a cluster, and bring them together.
        z = np.repeat(labels.astype(np.uint16), m)
        tests = residuals(corpus, z, np.bincount(labels, m, r), seed, workers)
        return float(np.mean([test.excess > SUSPECT for test in tests]))

    if r == 1 or suspect_share(labels := C.argmax(axis=0)) > 0.8:
        return None
    # If a share s of the documents lie far out, the score is about √(s n). With over a quarter of
    # them, refining would run all its rounds, for longer than the sampler took, and in vain.
    if scatter(corpus, cluster_sums(corpus.counts, labels, r), labels) > 3 + np.sqrt(len(m) / 4):
        return None
    fit = refine(corpus, labels, r, workers)
    N, certainty = np.zeros(B.shape), np.empty(len(m))
    for rows, X, scores in fit.scores():
        mixtures = softmax(scores, axis=1)
        N += X.T @ mixtures
        certainty[rows] = mixtures.max(axis=1)
    pure = smoothed(N, fit.beta)
    # The tests have power only if documents are long enough to place. Otherwise the pure model
    # is accepted only where it changes little.
    placed = certainty @ m > 0.97 * m.sum() and m.sum() >= 10 * np.count_nonzero(m)
    close = np.abs(pure - B).sum() <= 0.5 * counting_error(pure, N.sum(axis=0))
    plausible = placed or (close and C.max(axis=0) @ m > 0.8 * m.sum())
    if not plausible or scatter(corpus, N, fit.labels) > 3 or suspect_share(fit.labels) > 0.1:
        return None
    for rows, _, scores in fit.scores():
        C[:, rows] = softmax(scores, axis=1).T
    # Half of the counts judge which smoothing suits this corpus.
    half = stream(seed, "smoothing").binomial(np.rint(N).astype(np.int64), 0.5)
    gain = np.sum((np.rint(N) - half) * np.log(pooled(half) / smoothed(half, fit.beta)))
    return pooled(N) if gain > 0 else pure, C


def scatter(corpus: Corpus, N: np.ndarray, labels: np.ndarray) -> float:
    """Return a z-score for documents lying farther from their clusters than sampling explains.

    A term is placed at its shares among the topics. In a pure document, two tokens' offsets from
    the cluster's mean are independent, so their product has mean 0.
    """
    places = N / np.maximum(N.sum(axis=1, keepdims=True), 1e-12)
    centres = N.T @ places / np.maximum(N.sum(axis=0), 1e-12)[:, None]
    squares, pairs = (places**2).sum(axis=1), np.empty(len(corpus))
    for rows, X in row_blocks(corpus.counts, len(centres)):
        m, means, sums = corpus.lengths[rows, None], centres[labels[rows]], X @ places
        with_itself = X @ squares + (means * (m * means - 2 * sums)).sum(axis=1)
        pairs[rows] = ((sums - m * means) ** 2).sum(axis=1) - with_itself
    pairs /= np.maximum(corpus.lengths - 1, 1)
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
