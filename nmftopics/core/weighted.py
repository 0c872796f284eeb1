"""Fractional weights, such as tf-idf, for the methods whose mathematics allows them."""

from functools import cached_property

import numpy as np
from scipy import sparse

from . import checks
from .corpus import Corpus, Counts
from .counts import MAX_COUNT, as_weights, columns_sum_to_one
from .readonly import read_only
from .types import Matrix

LIGHTEST = 1e-6  # the least mean weight: fold-in works in float32


class Weighted(Corpus):
    """A corpus whose `counts`, `lengths` and `frequencies` are float64 weights."""

    @staticmethod
    def _checked(name: str, value: Matrix) -> sparse.csr_array:
        X = as_weights(name, value).astype(np.float64)
        checks.number("the total weight of X", float(X.data.sum()), high=MAX_COUNT)
        return X

    @cached_property
    def lengths(self) -> np.ndarray:
        """The weight of each document."""
        return read_only(self.counts.sum(axis=1))

    @cached_property
    def frequencies(self) -> np.ndarray:
        """The weight of each term."""
        return read_only(self.counts.sum(axis=0))


def as_corpus(X: Counts, fractions: bool = False) -> Corpus:
    """Return X as a Corpus, or as a Weighted if it holds fractions and they are allowed.

    It may share X's memory, so it is for use within one call.
    """
    if isinstance(X, Corpus):
        return X
    if isinstance(X, sparse.csr_array | sparse.csr_matrix):
        X = read_only(X)
    if fractions:
        W = as_weights("counts", X)
        # Corpus refuses what looks like A, and says why.
        if W.dtype.kind == "f" and (W.data != np.floor(W.data)).any() and not columns_sum_to_one(W):
            if (mean := W.data.mean()) < LIGHTEST:
                raise ValueError(
                    f"X's mean weight is {mean:g}; scale it up to {LIGHTEST:g} or more"
                )
            return Weighted(X)
    return Corpus(X)
