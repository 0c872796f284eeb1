"""Term weighting: one dimension for each term, and rare terms count for more."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import OneToOneFeatureMixin

from ...core import Corpus, Workers
from .base import Representation
from .weighting import term_weights, weighted


@dataclass(eq=False, repr=False)
class Tfidf(Representation):
    """Weighted counts. `transform` returns a sparse n × d array.

    Parameters
    ----------
    weighting : "log", "ratio" or "counts", default "log"
        "log" is scikit-learn's: count × (1 + ln((1 + n) / (1 + documents with the term))), scaled
        to unit length. "ratio" is a term's frequency in the document over its frequency in the
        corpus, and 0 for a term that the corpus lacks. "counts" changes nothing.
    n_jobs : int or None, default None
        Accepted as by every estimator; the work takes one thread.

    Attributes
    ----------
    weights_ : ndarray of d numbers
        Each term's factor.

    References
    ----------
    .. [1] Salton and Buckley (1988). Term-weighting approaches in automatic text retrieval.
       Information Processing and Management 24.

    Examples
    --------
    >>> import nmftopics as nt
    >>> corpus = nt.Corpus.from_texts(["cat dog", "dog fur cat", "tax loan", "loan bank"])
    >>> nt.Tfidf().fit(corpus).transform(["cat"]).toarray()
    array([[0., 1., 0., 0., 0., 0.]])
    """

    weighting: str = "log"
    _: KW_ONLY
    n_jobs: int | None = None

    def _fit(self, corpus: Corpus, workers: Workers) -> None:
        self.weights_ = term_weights(corpus, self.weighting)
        self.weighting_ = self.weighting
        self.n_features_in_ = self.n_components_ = corpus.shape[1]

    def _encode(self, counts: sparse.csr_array) -> sparse.csr_array:
        return weighted(counts, self.weights_, self.weighting_)

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        """Return the names of the columns that `transform` gives.

        Parameters
        ----------
        input_features : d strings, optional

        Returns
        -------
        ndarray of d strings
            The model's words, or else `input_features`, or else x0, x1, and so on.
        """
        return OneToOneFeatureMixin.get_feature_names_out(self, input_features)
