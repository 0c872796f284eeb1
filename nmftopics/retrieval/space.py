"""Documents as a model's vectors."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_is_fitted

from ..core import Corpus, Documents, aligned, as_texts
from ..core.text.tokenizer import Tokenizer
from ..core.text.vocabulary import Asked

Vectors: TypeAlias = np.ndarray | sparse.csr_array  # a row for each document


class Space:
    """A representation, the terms that it knows, and its weight in a score."""

    def __init__(self, model: BaseEstimator, corpus: Corpus, weight: float = 1.0) -> None:
        check_is_fitted(model)
        self.model, self.weight = model, weight
        self.words = getattr(model, "vocabulary_", None) or corpus.vocabulary
        d = getattr(model, "n_features_in_", corpus.shape[1])
        if self.words is not None and len(self.words) != d:
            raise ValueError(
                f"the documents have {corpus.shape[1]:,} terms and the model has {d:,}; "
                "to match them by word, both need a vocabulary"
            )
        self.known = model.B_.any(axis=1) if hasattr(model, "B_") else np.ones(d, bool)
        self._own = corpus

    def transform(self, corpus: Corpus) -> Vectors:
        """Return the model's vectors, with zeros for a document that has no known word."""
        name, query = type(self.model).__name__, corpus is not self._own
        counts = aligned(corpus, self.words, len(self.known), name, disjoint=query)
        if not self.known.all():
            counts = counts @ sparse.diags_array(self.known, dtype=counts.dtype)
        vectors = self.model.transform(counts)
        vectors = vectors if sparse.issparse(vectors) else np.asarray(vectors)
        return sparse.diags_array(np.diff(counts.indptr) > 0, dtype=float) @ vectors

    def embed(self, corpus: Corpus) -> Vectors:
        """Return those vectors at unit length."""
        return normalize(self.transform(corpus), copy=False)


def as_documents(
    model: BaseEstimator | None, documents: Documents, ids: Iterable[Hashable] | None = None
) -> Corpus:
    """Return a Corpus. Texts lose the model's stop words, and keep the words that it lacks."""
    if (texts := as_texts(documents)) is not None:
        if model is None:
            return Corpus.from_texts(texts, ids, min_df=1)
        check_is_fitted(model)
        if getattr(model, "vocabulary_", None) is None:
            raise ValueError("the documents are text, but the model has no vocabulary")
        unlimited = replace(getattr(model, "tokenizer_", None) or Tokenizer(), min_df=1, max_df=1)
        return Corpus._learned(texts, Asked(unlimited, auto_stop=False, auto_min=False), ids)
    if not isinstance(documents, Corpus):
        return Corpus(documents, ids=ids)
    if ids is not None:
        raise ValueError("ids is for texts or counts; a Corpus has its own")
    return documents
