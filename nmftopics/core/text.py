"""Turn texts into counts, by settings that a model can keep and apply to new texts."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import regex
from scipy import sparse

from . import checks

# `regex` counts combining marks and joiners as word characters; `re` cuts Devanagari at each vowel.
_WORD = regex.compile(r"[\p{L}\p{N}]\w*(?<!_)")
_LETTER = regex.compile(r"\p{L}")


@dataclass(frozen=True)
class Tokenizer:
    """How texts become counts. `Tokenizer(**dataclasses.asdict(t))` equals t, through JSON too.

    A token is a run of letters, marks, digits and inner underscores that holds a letter, in
    lower case and NFC.

    Parameters
    ----------
    stop_words : "english" or words to leave out
    min_df : int
        A word enters the vocabulary if at least this many documents hold it.
    """

    stop_words: Iterable[str] = ()
    min_df: int = 1

    def __post_init__(self) -> None:
        words = self.stop_words
        if isinstance(words, str):
            from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

            checks.choice("stop_words list", words, ["english"])
            words = ENGLISH_STOP_WORDS
        # Cut up as the texts are, or a stop word such as "don't" would match nothing.
        pieces = {piece for word in _strings("stop_words", words) for piece in _words(word)}
        object.__setattr__(self, "stop_words", tuple(sorted(pieces)))
        object.__setattr__(self, "min_df", checks.whole("min_df", self.min_df))

    @cached_property
    def _stopped(self) -> frozenset[str]:
        return frozenset(self.stop_words)

    def tokens(self, text: str) -> list[str]:
        """Return the tokens of one text, in order."""
        return [
            word
            for word in _words(text)
            if word not in self._stopped and (word.isalpha() or _LETTER.search(word))
        ]

    def learn(self, texts: Iterable[str]) -> tuple[sparse.csr_array, list[str]]:
        """Return the counts of the texts, and the sorted vocabulary that they give."""
        texts = _strings("texts", texts)
        if not texts:
            raise ValueError("texts is empty: a corpus needs at least one document")
        if not any(map(self.tokens, texts)):
            raise ValueError("texts hold no words, other than numbers and stop_words")
        vectorizer = self._vectorizer(None)
        X = sparse.csr_array(vectorizer.fit_transform(texts))
        documents = np.bincount(X.indices)
        kept = np.flatnonzero(documents >= self.min_df)
        if not len(kept):
            raise ValueError(
                f"min_df={self.min_df} leaves no words: the commonest is in "
                f"{documents.max():,} of {len(texts):,} documents"
            )
        words = sorted(vectorizer.vocabulary_)
        return X[:, kept].sorted_indices(), [words[i] for i in kept]

    def count(self, texts: Iterable[str], vocabulary: Sequence[str]) -> sparse.csr_array:
        """Return one row of counts per text, one column per word; other words are left out."""
        return sparse.csr_array(self._vectorizer(vocabulary).transform(_strings("texts", texts)))

    def _vectorizer(self, vocabulary: Sequence[str] | None) -> Any:
        from sklearn.feature_extraction.text import CountVectorizer  # a second to import

        return CountVectorizer(
            analyzer=self.tokens, lowercase=False, vocabulary=vocabulary, dtype=np.int32
        )


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text.lower()))


def _strings(name: str, values: Any) -> list[str]:
    # Iterating over a table or a dict would quietly give its keys.
    keyed = isinstance(values, dict) or hasattr(values, "columns")
    if keyed or isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise ValueError(f"{name} must be a list of strings; got one {type(values).__name__}")
    values = list(values)
    for j, value in enumerate(values):
        if not isinstance(value, str):
            raise ValueError(f"{name} must be strings, but item {j} is {value!r:.40}")
    return values
