"""What the methods without B and C share: they turn each document into a vector."""

from abc import abstractmethod

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from ...core import Documents
from ..base import Estimator


class Representation(Estimator):
    """A method supplies `_encode`, and a `_fit` that sets the two sizes below.

    Attributes
    ----------
    n_features_in_, n_components_ : int
        The number of terms, and the length k of a document's vector.
    vocabulary_ : list of str, or None
    """

    n_features_in_: int
    n_components_: int

    @abstractmethod
    def _encode(self, counts: sparse.csr_array) -> np.ndarray | sparse.csr_array:
        """Return the vectors of counts that are in the model's term order."""

    def transform(self, X: Documents) -> np.ndarray | sparse.csr_array:
        """Return the vectors of documents.

        Parameters
        ----------
        X : Corpus, counts (n × d) or n strings

        Returns
        -------
        ndarray or sparse array, n × k
            A document with no known word gets zeros.
        """
        check_is_fitted(self, "vocabulary_")
        return self._encode(self._aligned(X))

    @property
    def _n_features_out(self) -> int:
        return self.n_components_
