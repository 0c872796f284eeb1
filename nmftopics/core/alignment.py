"""Bring new documents into a model's term order."""

from typing import Any

import numpy as np
from scipy import sparse

from .corpus import Corpus


def as_texts(X: Any) -> list[str] | None:
    """Return X as a list of strings if that is what it holds."""
    if isinstance(X, str):
        raise ValueError("X is one string; pass a list of documents")
    flat = isinstance(X, list | tuple) or (getattr(X, "ndim", 0) == 1 and not sparse.issparse(X))
    return list(X) if flat and isinstance(next(iter(X), None), str) else None


def aligned(corpus: Corpus, vocabulary: list[str] | None, d: int, model: str) -> sparse.csr_array:
    """Return the counts of a model's d terms: by word if both sides have words, else as they are.

    Words that the model lacks drop out.
    """
    if vocabulary is None or corpus.vocabulary in (None, vocabulary):
        if corpus.shape[1] != d:
            raise ValueError(
                f"X has {corpus.shape[1]} features, but {model} is expecting {d} features as "
                "input: one column for each term"
            )
        return corpus.counts
    place = {word: i for i, word in enumerate(vocabulary)}
    new = np.array([place.get(word, -1) for word in corpus.vocabulary or ()])
    old = np.flatnonzero(new >= 0)
    move = sparse.csr_array(
        (np.ones(len(old), np.int32), (old, new[old])), shape=(len(new), len(vocabulary))
    )
    return type(corpus)(corpus.counts @ move).counts
