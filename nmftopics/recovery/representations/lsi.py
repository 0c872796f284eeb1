"""Latent semantic indexing (Deerwester, Dumais, Furnas, Landauer and Harshman, 1990)."""

from typing import Any

import numpy as np
from scipy import sparse

from ...core import checks
from ...core.corpus import Corpus
from ...core.runtime.random import resolve_seed
from ...core.runtime.threads import Workers
from ..base import check_outputs_fit
from ..spectral.singular import term_vectors
from .base import Representation
from .weighting import term_weights, weighted


class LSI(Representation):
    """Truncated SVD of the tf-idf vectors. Any document is folded in by projecting its vector.

    Parameters
    ----------
    n_components : int
        The dimensions k, at most the rank of the weighted corpus.
    weighting : "log", "ratio" or "counts"
        As for `Tfidf`.
    n_jobs
        Accepted as by every estimator; the work takes one thread.

    Attributes
    ----------
    components_ : ndarray, k × d
        Orthonormal rows, by falling singular value. The largest entry of each is positive.
    singular_values_ : ndarray of k numbers
    weights_ : ndarray of d numbers
        Each term's factor.
    """

    def __init__(
        self,
        n_components: int = 100,
        *,
        weighting: str = "log",
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.weighting = weighting
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, corpus: Corpus, workers: Workers) -> None:
        k = checks.whole("n_components", self.n_components)
        check_outputs_fit(corpus, k, copies=4)
        weights = term_weights(corpus, self.weighting)
        M = weighted(corpus.counts, weights, self.weighting)
        U = term_vectors(M, k, resolve_seed(self.random_state, "random_state"))
        U = np.ascontiguousarray(U * np.sign(U[np.abs(U).argmax(axis=0), np.arange(k)]))
        self.components_, self.singular_values_ = U.T, np.linalg.norm(M @ U, axis=0)
        self.weights_, self.weighting_ = weights, self.weighting
        self.n_features_in_, self.n_components_ = U.shape

    def _encode(self, counts: sparse.csr_array) -> np.ndarray:
        return weighted(counts, self.weights_, self.weighting_) @ self.components_.T
