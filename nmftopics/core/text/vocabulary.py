"""Choose the words of a corpus of texts, by steps that also work on its parts and add up."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .. import checks
from .languages import stop_words_for, words_by_language
from .stop_words import CONTRACTIONS, SHORT
from .tokenizer import Tokenizer
from .words import merged, regrouped

# In a smaller collection, how many documents hold a word says too little to drop it by default.
_MANY_DOCUMENTS, _MANY_WORDS = 50, 500
_MIN_DF = 2
MOST_NAMED = 20


class Asked(NamedTuple):
    """Checked settings, and which of them the corpus is to settle."""

    tokenizer: Tokenizer
    auto_stop: bool
    auto_min: bool

    @classmethod
    def of(
        cls,
        stop_words: Iterable[str] | None = "auto",
        min_df: int | str = "auto",
        max_df: float | str = "auto",
    ) -> "Asked":
        """Check the settings of `Corpus.from_texts`."""
        named = stop_words.lower() if isinstance(stop_words, str) else None
        entries = {"auto": CONTRACTIONS, "none": ()}.get(named or "", stop_words)
        auto_min = checks.is_auto("min_df= / --min-df", min_df)
        auto_max = checks.is_auto("max_df= / --max-df", max_df)
        limits = 1 if auto_min else min_df, 1 if auto_max else max_df
        tokenizer = Tokenizer(() if entries is None else entries, *limits)  # type: ignore[arg-type]
        return cls(tokenizer, named == "auto", auto_min)

    def for_languages(self, spoken: Mapping[str, Counter[str]]) -> "Asked":
        """Return the settings with the stop words that `words_by_language` calls for."""
        main, everywhere, lists = stop_words_for(spoken)
        tokenizer = replace(
            self.tokenizer,
            stop_words=[*self.tokenizer.stop_words, *everywhere],
            language=main if main in SHORT else "",
            languages=lists,
        )
        return self._replace(tokenizer=tokenizer, auto_stop=False)


class Usage(NamedTuple):
    """All that the choice of words depends on. Each field adds up over parts of a corpus."""

    tokens: np.ndarray  # of each word
    left: np.ndarray  # those that are not stop words
    documents: np.ndarray  # how many hold one of those
    n: int  # empty documents must not move the limits, and are left out

    @classmethod
    def of(cls, X: sparse.csr_array, left: sparse.csr_array) -> "Usage":
        """Return the usage in some counts, given what is left of them without stop words."""
        documents = np.bincount(left.indices, minlength=X.shape[1])
        n = int(np.count_nonzero(np.diff(X.indptr)))
        return cls(X.sum(axis=0), left.sum(axis=0), documents, n)


class Choice(NamedTuple):
    """The settings in force, the positions of the words that they keep, and what they remove."""

    tokenizer: Tokenizer
    kept: np.ndarray
    dropped_terms: int
    dropped_words: list[str]


def learn(texts: Iterable[str], asked: Asked) -> tuple[sparse.csr_array, list[str], Choice]:
    """Return the counts of texts, their sorted vocabulary, and how it was chosen."""
    X, written = asked.tokenizer.tally(texts)
    if not X.shape[0]:
        raise ValueError("texts is empty: a corpus needs at least one document")
    if not X.nnz:
        raise ValueError("texts hold no words, other than numbers")
    words = written
    if asked.tokenizer.version > 1:
        words, places = merged(written, X.sum(axis=0))
        X = regrouped(X, places, len(words))
    if asked.auto_stop:
        asked = asked.for_languages(words_by_language(X, words))
    left = asked.tokenizer.without_stop_words(X, words)
    choice = choose_words(words, Usage.of(X, left), asked)
    return left[:, choice.kept].sorted_indices(), [words[i] for i in choice.kept], choice


def choose_words(words: list[str], usage: Usage, asked: Asked) -> Choice:
    """Apply the limits on how many documents hold a word."""
    used, (tokens, left, documents, n) = asked.tokenizer, usage
    if asked.auto_min and n >= _MANY_DOCUMENTS and len(words) >= _MANY_WORDS:
        used = replace(used, min_df=_MIN_DF)
    if not left.any():
        raise ValueError("texts hold no words but stop words; pass stop_words= / --stop-words none")
    keep = (documents >= used.min_df) & (documents / n <= used.max_df)
    if not keep.any():
        raise ValueError(
            f"min_df={used.min_df} / --min-df and max_df={used.max_df:g} / --max-df leave no "
            f"words: each is in {documents[left > 0].min():,} to {documents.max():,} of "
            f"{n:,} documents"
        )
    dropped = commonest(words, tokens - left * keep)
    return Choice(used, np.flatnonzero(keep), int(np.sum(~keep)), dropped)


def commonest(words: list[str], tokens: np.ndarray) -> list[str]:
    """Return up to `MOST_NAMED` words that have tokens, those with the most first."""
    return [words[i] for i in np.argsort(-tokens, kind="stable")[:MOST_NAMED] if tokens[i]]
