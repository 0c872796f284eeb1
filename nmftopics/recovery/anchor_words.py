"""AnchorWords: separable NMF of the co-occurrence matrix."""

from typing import Any, Self

import numpy as np

from ..core import checks
from ..core.corpus import Corpus
from ..core.fold_in import fold_in
from ..core.random import resolve_seed
from ..core.threads import Workers, even_spans
from .base import TopicEstimator, check_outputs_fit, own_threads
from .cooccurrence import Cooccurrence, GivenCooccurrence, Spectrum, spectrum
from .simplex import likeliest_weights, nearest_weights
from .vertices import clean_up, spa

HALF_TRUST = 50  # a term seen in this many documents counts as half as far out as it looks


class AnchorWords(TopicEstimator):
    """Recover topics that each have a term of their own (Arora et al. 2013).

    The rows of Q, scaled to sum to 1, lie in a simplex whose vertices are the anchors' rows.
    A term's place in it says how the term is shared among the topics.

    Parameters
    ----------
    n_components : int
        r. One above the rank of Q is refused.
    recover : "l2" or "kl"
        The distance by which a row is placed in the simplex.
    random_state : int or None
        Seeds the eigensolver.
    n_jobs : int or None
        Threads; -1 is every core. Results do not depend on it.

    Attributes
    ----------
    B_, C_ : ndarray
        C_ is the fold-in, under a prior that matches `topic_topic_`.
    anchors_ : ndarray of r term numbers
    topic_topic_ : ndarray, r × r
        B⁺ Q B⁺ᵀ, the estimate of C Cᵀ / n.
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        recover: str = "l2",
        random_state: Any = None,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_components = n_components
        self.recover = recover
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit_cooccurrence(self, Q: Any) -> Self:
        """Fit to a d × d co-occurrence matrix. With no documents, `C_` has no columns."""
        with own_threads(self.n_jobs) as workers:
            self._factorise(GivenCooccurrence(Q), workers)
        self.C_ = np.zeros((self.n_components_, 0))
        self.vocabulary_ = self.tokenizer_ = self.fingerprint_ = None
        return self

    def _fit(self, corpus: Corpus, workers: Workers) -> None:
        r = checks.whole("n_components", self.n_components)
        check_outputs_fit(corpus, min(r, corpus.shape[1]))
        self._factorise(Cooccurrence(corpus, workers), workers)
        self.C_ = fold_in(corpus.counts, self.B_, self.alpha_, workers).T

    def _factorise(self, Q: Cooccurrence | GivenCooccurrence, workers: Workers) -> None:
        r = checks.whole("n_components", self.n_components)
        checks.choice("recover", self.recover, ["l2", "kl"])
        top = spectrum(Q, r, resolve_seed(self.random_state, "random_state")).top(r)
        anchors, weights = low_rank_anchors(Q, top, workers)
        if self.recover == "kl":
            seen = np.flatnonzero(Q.p)
            vertices = Q.rows(anchors) / Q.p[anchors, None]

            def place(s: slice) -> None:
                weights[seen[s]] = likeliest_weights(Q.rows(seen[s]), vertices, weights[seen[s]])

            workers.map(place, even_spans(len(seen), 2**17 // len(Q.p)))
        weights[anchors] = np.eye(r)
        self.anchors_, self.B_ = anchors, by_bayes(weights, Q.p)
        inverse = np.linalg.pinv(self.B_.T @ self.B_, hermitian=True)
        self.topic_topic_ = inverse @ (self.B_.T @ (Q @ self.B_)) @ inverse
        self.alpha_ = matching_prior(Q.p @ weights, np.trace(self.topic_topic_))


def low_rank_anchors(Q: Any, top: Spectrum, workers: Workers) -> tuple[np.ndarray, np.ndarray]:
    """Return the anchors and each term's p(topic | term), from Q's leading eigenvectors."""
    points = top.vectors * top.values**0.5 / np.where(Q.p > 0, top.scale * Q.p, np.inf)[:, None]
    # A rare term's row is mostly noise, and noise looks extreme.
    trust = (1 + HALF_TRUST / np.maximum(Q.support, 1e-3)) ** -2.0
    anchors = clean_up(points, spa(points, len(top.values), trust), trust)
    return anchors, nearest_weights(points, points[anchors], workers)


def by_bayes(weights: np.ndarray, p: np.ndarray) -> np.ndarray:
    """Return B from p(topic | term) and p(term)."""
    B = weights * p[:, None]
    B /= B.sum(axis=0)
    return B


def matching_prior(shares: np.ndarray, purity: float) -> np.ndarray:
    """Return the Dirichlet prior with these mean shares and with E‖c‖² = `purity`."""
    excess = max(purity - shares @ shares, 1e-9)
    return shares * np.clip((1 - purity) / excess, 0.05, len(shares))
