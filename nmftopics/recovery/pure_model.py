"""Cluster documents under the model in which each has one topic."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import logsumexp

from ..core.corpus import Corpus
from ..core.threads import Workers
from .dirichlet import Tally

MAX_ROUNDS = 30


@dataclass
class PureFit:
    """Labels; `scores[j, k]` = ln p(document j, topic k | the other documents); and the prior."""

    labels: np.ndarray
    scores: np.ndarray
    beta: np.ndarray

    @property
    def log_likelihood(self) -> float:
        """The leave-one-out log likelihood, which more topics do not raise for free."""
        return float(logsumexp(self.scores, axis=1).sum())


def cluster_sums(X: sparse.csr_array, labels: np.ndarray, r: int) -> np.ndarray:
    """Return the sum of each cluster's rows of X, as d × r. The label -1 is in no cluster."""
    members = np.flatnonzero(labels >= 0)
    member_of = sparse.csr_array(
        (np.ones(len(members)), (labels[members], members)), shape=(r, X.shape[0])
    )
    return (member_of @ X).T.toarray(order="C")


def refine(corpus: Corpus, labels: np.ndarray, r: int, workers: Workers) -> PureFit:
    """Move each document to the cluster whose other documents predict it best, until few move.

    Leaving a document out stops its own rare terms from holding it where it is.
    """
    X, m, n = corpus.counts.astype(np.float64), corpus.lengths, len(corpus)
    document = np.repeat(np.arange(n), np.diff(X.indptr))
    beta = 0.01 + 0.1 * corpus.frequencies / corpus.frequencies.mean()
    for _ in range(MAX_ROUNDS):
        N = cluster_sums(X, labels, r)
        T, sizes = N.sum(axis=0), np.bincount(labels[m > 0], minlength=r) + 1
        counts = np.minimum(N, 2**31 - 1).astype(np.int32)
        beta = Tally.of_columns(counts, T.astype(np.int64), workers).learn(beta, 10)
        scores = X @ np.log((N + beta[:, None]) / (T + beta.sum())) + np.log(sizes / sizes.sum())
        others = N[X.indices, labels[document]] - X.data + beta[X.indices]
        scores[np.arange(n), labels] = (
            np.bincount(document, X.data * np.log(others), n)
            - m * np.log(T[labels] - m + beta.sum())
            + np.log((sizes[labels] - (m > 0)) / sizes.sum())
        )
        best = scores.argmax(axis=1)
        if np.sum(best != labels) <= n // 2000 or not np.bincount(best[m > 0], minlength=r).all():
            break
        labels = best
    return PureFit(labels, scores, beta)
