"""What the scores without a truth share: their result, and how they take topics."""

from collections.abc import Iterable
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ..core import Corpus, checks
from ..core.corpus import checked_vocabulary


class Fitted(Protocol):
    """A fitted topic model."""

    B_: np.ndarray


Topics: TypeAlias = Fitted | ArrayLike  # a model, or a plain B


class Score(float):
    """A number that also says what it left out.

    Attributes
    ----------
    on_training : bool
        The corpus is the one that the model was fitted to. Unknown, so False, for a plain B.
    unknown_words : list
        For perplexity, the corpus's words that the model lacks; for coherence, the top words
        that the corpus lacks.
    tokens, unknown_tokens : int
        For perplexity, the tokens scored, and those of unknown words.
    per_topic : ndarray
        For coherence.
    """

    on_training: bool = False
    unknown_words: list[Any]
    tokens: int
    unknown_tokens: int = 0
    per_topic: np.ndarray

    def __repr__(self) -> str:
        notes = ["on the training corpus"] * self.on_training
        if self.unknown_words:
            named = ", ".join(map(str, self.unknown_words[:5]))
            notes.append(f"{len(self.unknown_words):,} unknown word(s) left out, such as {named}")
        return float.__repr__(self) + (f" ({'; '.join(notes)})" if notes else "")

    __str__ = float.__repr__


def topics_of(
    model: Topics, vocabulary: Iterable[str] | None
) -> tuple[np.ndarray, list[str] | None]:
    """Return the B and the words of a fitted model, or of a plain B with an optional vocabulary."""
    if hasattr(model, "fit"):
        if not hasattr(model, "B_"):
            raise ValueError(f"model is a {type(model).__name__} with no B_; fit it, or pass a B")
        vocabulary = getattr(model, "vocabulary_", None) if vocabulary is None else vocabulary
    words = None if vocabulary is None else list(vocabulary)
    B = checks.floats("B", getattr(model, "B_", model))
    if words is not None and B.ndim == 2 and B.shape[0] != len(words) == B.shape[1]:
        B = B.T  # the vocabulary settles the orientation
    B = checks.stochastic("B", B)
    return B, None if words is None else checked_vocabulary(words, len(B))


def is_training(model: object, corpus: Corpus) -> bool:
    """Tell whether the model was fitted to these counts."""
    return getattr(model, "fingerprint_", None) == corpus.fingerprint
