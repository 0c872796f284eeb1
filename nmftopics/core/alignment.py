"""Bring new documents into a model's term order."""

import warnings
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from . import checks
from .corpus import Corpus
from .readonly import read_only
from .text.words import places_in, regrouped

LARGE_SHARE = 0.2  # of tokens with unknown words; new text of the same kind has about half of that


def as_texts(X: Any) -> list[str] | None:
    """Return X as a list of strings if it holds any. A missing or other value is then refused."""
    if isinstance(X, str):
        raise ValueError("X is one string; pass a list of documents")
    flat = isinstance(X, list | tuple) or (getattr(X, "ndim", 0) == 1 and not sparse.issparse(X))
    return checks.strings("texts", X) if flat and any(isinstance(x, str) for x in X) else None


def aligned(
    corpus: Corpus,
    vocabulary: Sequence[str] | None,
    d: int,
    model: str,
    unknown: Counter[str] | None = None,
    disjoint: bool = False,
) -> sparse.csr_array:
    """Return the counts of a model's d terms: by name if both sides have names, else as they are.

    Words that the model lacks drop out, and `unknown` tallies their tokens. A vocabulary with none
    of the model's words is refused, unless `disjoint` allows it.
    """
    theirs, ours = _names(corpus, vocabulary, d)
    if theirs is None or ours is None or theirs == ours:
        if corpus.shape[1] != d:
            raise ValueError(
                f"X has {corpus.shape[1]} features, but {model} is expecting {d} features as "
                "input: one column for each term"
            )
        return corpus.counts
    # Words from texts match in any spelling. Names of counts, such as genes, are as they are.
    exact = corpus.tokenizer is None or corpus.tokenizer.version == 1
    places = np.array(places_in(ours, theirs, exact))
    if places.max() < 0 and not disjoint:
        raise ValueError(
            f"the documents' vocabulary ({_some(theirs)}) shares no word with that of {model} "
            f"({_some(ours)})"
        )
    if unknown is not None:
        for i in np.flatnonzero((places < 0) & (corpus.frequencies > 0)).tolist():
            unknown[theirs[i]] += corpus.frequencies[i].item()
    return type(corpus)(read_only(regrouped(corpus.counts, places, d))).counts


def warn_if_many(unknown: Counter[str], known: sparse.csr_array) -> None:
    """Warn if the tokens of unknown words are a large share of all."""
    if unknown and (lost := unknown.total()) > LARGE_SHARE * (total := lost + known.sum()):
        words = _some([word for word, _ in unknown.most_common(6)])
        warnings.warn(
            f"left out {lost:,.0f} token(s), {lost / total:.0%} of all, of {len(unknown):,} "
            f"unknown word(s) that the model lacks: {words}",
            stacklevel=4,
        )


def _names(
    corpus: Corpus, vocabulary: Sequence[str] | None, d: int
) -> tuple[Sequence[str] | None, Sequence[str] | None]:
    """Return both sides' names. Against a table's numbered columns, a position is a name too."""
    theirs = corpus.vocabulary
    if corpus.numbered and theirs is None and all(map(str.isdecimal, vocabulary or "no")):
        return [*map(str, range(corpus.shape[1]))], vocabulary
    if corpus.numbered and theirs and vocabulary is None:
        positions = [*map(str, range(d))]
        return theirs, positions if set(theirs) <= set(positions) else None
    return theirs, vocabulary


def _some(words: Sequence[str]) -> str:
    return ", ".join(map(repr, words[:5])) + ", ..." * (len(words) > 5)
