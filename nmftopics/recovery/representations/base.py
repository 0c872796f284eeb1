"""What the methods without B and C share: they turn each document into a vector."""

from abc import abstractmethod
from typing import Any

from scipy import sparse
from sklearn.utils.validation import check_is_fitted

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
    def _encode(self, counts: sparse.csr_array) -> Any:
        """Return the vectors of counts that are in the model's term order."""

    def transform(self, X: Any) -> Any:
        """Return the vectors (n × k) of a Corpus, counts or a list of strings.

        A document with no known word gets zeros.
        """
        check_is_fitted(self, "vocabulary_")
        return self._encode(self._aligned(X))

    @property
    def _n_features_out(self) -> int:
        return self.n_components_
