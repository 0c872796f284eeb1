"""Latent semantic indexing (Deerwester, Dumais, Furnas, Landauer and Harshman, 1990)."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from scipy import sparse

from ...core import Corpus, Seed, Workers, checks
from ...core.runtime.random import resolve_seed
from ..base import check_outputs_fit
from ..spectral.singular import term_vectors
from .base import Representation
from .weighting import term_weights, weighted


@dataclass(eq=False, repr=False)
class LSI(Representation):
    """Truncated SVD of the tf-idf vectors. Any document is folded in by projecting its vector.

    Parameters
    ----------
    n_components : int, default 100
        The dimensions k, at most the rank of the weighted corpus.
    weighting : "log", "ratio" or "counts", default "log"
        As for `Tfidf`.
    random_state : int or None, default None
        The seed. None draws a fresh one.
    n_jobs : int or None, default None
        Accepted as by every estimator; the work takes one thread.

    Attributes
    ----------
    components_ : ndarray, k × d
        Orthonormal rows, by falling singular value. The largest entry of each is positive.
    singular_values_ : ndarray of k numbers
    weights_ : ndarray of d numbers
        Each term's factor.

    References
    ----------
    .. [1] Deerwester, Dumais, Furnas, Landauer and Harshman (1990). Indexing by latent semantic
       analysis. Journal of the American Society for Information Science 41.

    Examples
    --------
    >>> import nmftopics as nt
    >>> corpus = nt.Corpus.from_texts(["cat dog", "dog fur cat", "tax loan", "loan bank"])
    >>> model = nt.LSI(2, random_state=0).fit(corpus)
    >>> tax, bank, cat = model.transform(["tax", "bank", "cat"])
    >>> bool(tax @ bank > 0.1 > abs(tax @ cat))  # though tax and bank never meet
    True
    """

    n_components: int = 100
    _: KW_ONLY
    weighting: str = "log"
    random_state: Seed = None
    n_jobs: int | None = None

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
