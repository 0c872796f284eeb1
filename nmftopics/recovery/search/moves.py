"""Change the number of topics: split those that hide two, or drop the least needed."""

import numpy as np
from scipy.optimize import nnls

from ...core import even_spans
from ..gibbs.chain import Chain
from .residuals import Residual


def topic_counts(chain: Chain) -> np.ndarray:
    """Return the chain's term-topic counts, d × r."""
    return chain.N[chain.layout.rows, : len(chain.T)].astype(np.float64)


def split(N: np.ndarray, tests: list[Residual], topics: np.ndarray) -> np.ndarray:
    """Return the counts N with each of `topics` cut in two; the new halves come last."""
    halves = np.zeros((len(N), len(topics)))
    for half, k in zip(halves.T, topics, strict=True):
        half[:] = N[:, k] / 2
        half[tests[k].terms] = N[tests[k].terms, k] * tests[k].share
    wider = np.hstack([N, halves])
    wider[:, topics] -= halves
    return wider


def document_gram(chain: Chain) -> np.ndarray:
    """Return the sum over documents of M_j M_jᵀ / m_j."""
    r, m = len(chain.T), np.maximum(chain.corpus.lengths, 1)
    gram = np.zeros((r, r))
    for s in even_spans(len(m), 2**20 // r):
        M = chain.M[s, :r] / np.sqrt(m[s, None])
        gram += M.T @ M
    return gram


def drop(chain: Chain, count: int, gram: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the counts without the `count` least needed topics, and the topics that stay.

    If the others can make up topic k's column of B but for b, and its row of C but for c, then
    dropping it changes BC by about b cᵀ. That is small for a duplicate, for one half of a topic's
    terms, for a shared background and for a topic that is hardly used.

    `gram` is the `document_gram`.
    """
    N, r = topic_counts(chain), len(chain.T)
    scaled = N / np.sqrt(N.sum(axis=1, keepdims=True) + 5) / np.maximum(chain.T, 1)
    by_terms, by_documents = scaled.T @ scaled, gram
    fits, kept = [_Regression(by_terms), _Regression(by_documents)], np.arange(r)
    for _ in range(count):
        # Signed combinations give a lower bound, so few topics need the nonnegative one.
        bounds = np.prod([fit.lower_bounds(kept) for fit in fits], axis=0)
        best = np.inf, 0, np.zeros(0)
        for k in np.argsort(bounds)[:20]:
            if bounds[k] < best[0]:
                (b, alike), (c, together) = (fit.residual(kept, k) for fit in fits)
                # Its tokens go to the topics that it resembles, or to those that it comes with.
                recipients = (
                    alike
                    if b * by_documents[kept[k], kept[k]] < c * by_terms[kept[k], kept[k]]
                    else together * np.delete(chain.T[kept], k)
                )
                best = min(best, (b * c, k, recipients), key=lambda option: option[0])
        gone, kept = kept[best[1]], np.delete(kept, best[1])
        recipients = np.flatnonzero(best[2])
        N[:, kept[recipients]] += np.outer(N[:, gone], best[2][recipients] / best[2].sum())
    return N[:, kept], kept


class _Regression:
    """Regressions of one topic on the others, from their Gram matrix."""

    def __init__(self, gram: np.ndarray) -> None:
        self.gram = gram + np.diag(1e-9 * np.diag(gram) + 1e-12 * gram.max())
        self.root = np.linalg.cholesky(self.gram).T

    def lower_bounds(self, kept: np.ndarray) -> np.ndarray:
        return 1 / np.diag(np.linalg.inv(self.gram[np.ix_(kept, kept)]))

    def residual(self, kept: np.ndarray, k: int) -> tuple[float, np.ndarray]:
        weights, residual = nnls(
            self.root[:, np.delete(kept, k)], self.root[:, kept[k]], maxiter=30 * len(kept)
        )
        return residual**2, weights
