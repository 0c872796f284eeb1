"""Cluster documents under the model in which each has one topic."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import logsumexp

from ...core import Corpus, Workers, row_blocks
from ..priors import Tally

MAX_ROUNDS = 30


@dataclass
class PureFit:
    """A corpus's labels, the term counts N (d × r) of its clusters, and the prior on topics."""

    corpus: Corpus
    labels: np.ndarray
    N: np.ndarray
    beta: np.ndarray

    def scores(self) -> Iterator[tuple[slice, sparse.csr_array, np.ndarray]]:
        """Yield runs of documents, their counts, and ln p(document, topic | the others)."""
        N, beta, T, r = self.N, self.beta, self.N.sum(axis=0), self.N.shape[1]
        sizes = np.bincount(self.labels[self.corpus.lengths > 0], minlength=r) + 1
        logs = np.log((N + beta[:, None]) / (T + beta.sum()))
        for rows, X in row_blocks(self.corpus.counts, r):
            labels, m = self.labels[rows], self.corpus.lengths[rows]
            scores = X @ logs + np.log(sizes / sizes.sum())
            document = np.repeat(np.arange(len(m)), np.diff(X.indptr))
            others = N[X.indices, labels[document]] - X.data + beta[X.indices]
            scores[np.arange(len(m)), labels] = (
                np.bincount(document, X.data * np.log(others), len(m))
                - m * np.log(T[labels] - m + beta.sum())
                + np.log((sizes[labels] - (m > 0)) / sizes.sum())
            )
            yield rows, X, scores

    @property
    def log_likelihood(self) -> float:
        """The leave-one-out log likelihood, which more topics do not raise for free."""
        return float(sum(logsumexp(scores, axis=1).sum() for *_, scores in self.scores()))


def cluster_sums(X: sparse.csr_array, labels: np.ndarray, r: int) -> np.ndarray:
    """Return the sum of each cluster's rows of X, as d × r. The label -1 is in no cluster."""
    sums = np.zeros((X.shape[1], r))
    for rows, block in row_blocks(X, 1):
        members = np.flatnonzero(labels[rows] >= 0)
        member_of = sparse.csr_array(
            (np.ones(len(members)), (labels[rows][members], members)), shape=(r, block.shape[0])
        )
        sums += (member_of @ block).T.toarray(order="C")
    return sums


def refine(corpus: Corpus, labels: np.ndarray, r: int, workers: Workers) -> PureFit:
    """Move each document to the cluster whose other documents predict it best, until few move.

    Leaving a document out stops its own rare terms from holding it where it is.
    """
    m, n = corpus.lengths, len(corpus)
    beta = 0.01 + 0.1 * corpus.frequencies / corpus.frequencies.mean()
    for _ in range(MAX_ROUNDS):
        N = cluster_sums(corpus.counts, labels, r)
        counts = np.minimum(N, 2**31 - 1).astype(np.int32)
        beta = Tally.of_columns(counts, N.sum(axis=0).astype(np.int64), workers).learn(beta, 10)
        fit = PureFit(corpus, labels, N, beta)
        best = np.concatenate([scores.argmax(axis=1) for *_, scores in fit.scores()])
        if np.sum(best != labels) <= n // 2000 or not np.bincount(best[m > 0], minlength=r).all():
            break
        labels = best
    return fit
