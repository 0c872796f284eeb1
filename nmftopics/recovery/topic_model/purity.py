"""Recognise a corpus whose documents each have one topic, which a Dirichlet can only approach."""

import numpy as np
from scipy.special import softmax

from ...core.corpus import Corpus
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
    T = N.sum(axis=0)
    pure = (N + fit.beta[:, None]) / (T + fit.beta.sum())
    # Mixed documents would bring other topics' terms into a cluster, and bring them together.
    if np.abs(pure - B).sum() > 0.5 * counting_error(pure, T):
        return None
    z = np.repeat(fit.labels.astype(np.uint16), m)
    tests = residuals(corpus, z, np.bincount(fit.labels, m, r), seed, workers)
    if np.mean([test.excess > SUSPECT for test in tests]) > 0.1:
        return None
    return pure, mixtures.T
