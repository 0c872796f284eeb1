"""Weight counts, so that rare terms count for more."""

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from ...core import Corpus, checks

# How each weighting scales a document. Proportions have unit L1 norm.
_NORMS = {"log": "l2", "ratio": "l1", "counts": None}


def term_weights(corpus: Corpus, weighting: str) -> np.ndarray:
    """Return each term's factor under a weighting."""
    if checks.choice("weighting", weighting, _NORMS) == "log":
        return TfidfTransformer().fit(corpus.counts).idf_
    totals = corpus.frequencies
    if weighting == "counts":
        return np.ones(len(totals))
    return np.divide(totals.sum(), totals, out=np.zeros(len(totals)), where=totals > 0)


def weighted(counts: sparse.csr_array, weights: np.ndarray, weighting: str) -> sparse.csr_array:
    """Return the weighted documents, n × d."""
    X, norm = counts.astype(np.float64), _NORMS[weighting]
    if norm == "l1":
        X = normalize(X, norm, copy=False)
    X.data *= weights[X.indices]
    return normalize(X, norm, copy=False) if norm == "l2" else X
