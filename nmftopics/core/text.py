"""Turn texts into counts, by settings that a model can keep and apply to new texts."""

import unicodedata
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import regex
from scipy import sparse

from . import checks
from .stop_words import detected, stop_list

# `regex` counts combining marks and joiners as word characters; `re` cuts Devanagari at each vowel.
_WORD = regex.compile(r"[\p{L}\p{N}]\w*(?<!_)")
_LETTER = regex.compile(r"\p{L}")
# In a smaller collection, how many documents hold a word says too little to drop it by default.
_MANY_DOCUMENTS, _MANY_WORDS = 50, 500
_MIN_DF = 2


@dataclass(frozen=True)
class Tokenizer:
    """How texts become counts. `Tokenizer(**dataclasses.asdict(t))` equals t, through JSON too.

    A token is a run of letters, marks, digits and inner underscores that holds a letter, in
    lower case and NFC.

    Parameters
    ----------
    stop_words : a language, or words to leave out
    min_df : int
        A word enters the vocabulary if at least this many documents hold it,
    max_df : float
        and at most this share of them.
    """

    stop_words: Iterable[str] = ()
    min_df: int = 1
    max_df: float = 1.0

    def __post_init__(self) -> None:
        words = self.stop_words
        words = stop_list(words) if isinstance(words, str) else _strings("stop_words", words)
        # Cut up as the texts are, or a stop word such as "don't" would match nothing.
        pieces = {piece for word in words for piece in _words(word)}
        object.__setattr__(self, "stop_words", tuple(sorted(pieces)))
        object.__setattr__(self, "min_df", checks.whole("min_df= / --min-df", self.min_df))
        share = checks.number("max_df= / --max-df, a share of the documents,", self.max_df, 0, 1)
        object.__setattr__(self, "max_df", share)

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

    def count(
        self, texts: Iterable[str], vocabulary: Sequence[str], unknown: Counter[str] | None = None
    ) -> sparse.csr_array:
        """Return one row of counts per text, one column per word; `unknown` tallies other words."""
        places, columns, ends = _places(tuple(vocabulary)), array("i"), [0]
        for text in _strings("texts", texts):
            tokens = self.tokens(text)
            columns.extend([places[word] for word in tokens if word in places])
            if unknown is not None and len(columns) - ends[-1] < len(tokens):
                unknown.update(word for word in tokens if word not in places)
            ends.append(len(columns))
        indptr = np.array(ends, sparse.get_index_dtype(maxval=ends[-1]))
        parts = np.ones(len(columns), np.int32), np.array(columns), indptr
        X = sparse.csr_array(parts, shape=(len(ends) - 1, len(vocabulary)))
        X.sum_duplicates()
        return X


@lru_cache(maxsize=1)  # texts often come one at a time
def _places(vocabulary: tuple[str, ...]) -> dict[str, int]:
    return {word: i for i, word in enumerate(vocabulary)}


class Learned(NamedTuple):
    """Counts, their sorted vocabulary, the settings used and the number of words that they cost."""

    counts: sparse.csr_array
    vocabulary: list[str]
    tokenizer: Tokenizer
    dropped_terms: int


class Usage(NamedTuple):
    """All that the choice of words depends on. Each field adds up over parts of a corpus."""

    frequencies: np.ndarray
    documents: np.ndarray  # how many hold each word
    reach: np.ndarray  # and their total length
    n: int  # empty documents must not move the limits, and are left out

    @classmethod
    def of(cls, X: sparse.csr_array) -> "Usage":
        """Return the usage of the words in some counts."""
        lengths, documents = X.sum(axis=1), np.bincount(X.indices, minlength=X.shape[1])
        return cls(X.sum(axis=0), documents, X.sign().T @ lengths, int(np.count_nonzero(lengths)))


def learn(texts: Iterable[str], stop_words: Any, min_df: Any, max_df: Any) -> Learned:
    """Count texts, settling each setting that is "auto" as `Corpus.from_texts` describes."""
    asked = asked_for(stop_words, min_df, max_df)
    texts, plain = _strings("texts", texts), Tokenizer()
    if not texts:
        raise ValueError("texts is empty: a corpus needs at least one document")
    if not any(map(plain.tokens, texts)):
        raise ValueError("texts hold no words, other than numbers")
    from sklearn.feature_extraction.text import CountVectorizer  # a second to import

    vectorizer = CountVectorizer(analyzer=plain.tokens, lowercase=False, dtype=np.int32)
    X = sparse.csr_array(vectorizer.fit_transform(texts))
    words = sorted(vectorizer.vocabulary_)
    used, kept = choose_words(words, Usage.of(X), asked)
    vocabulary = [words[i] for i in kept]
    return Learned(X[:, kept].sorted_indices(), vocabulary, used, len(words) - len(kept))


class Asked(NamedTuple):
    """Checked settings, the name given for the stop words, and which limits are "auto"."""

    tokenizer: Tokenizer
    named: str | None
    auto_min: bool
    auto_max: bool


def asked_for(stop_words: Any = "auto", min_df: Any = "auto", max_df: Any = "auto") -> Asked:
    """Check the settings of `learn`."""
    named = stop_words if isinstance(stop_words, str) else None
    tokenizer = Tokenizer(
        () if stop_words is None or named in ("auto", "none") else stop_words,
        1 if (auto_min := checks.is_auto("min_df= / --min-df", min_df)) else min_df,
        1 if (auto_max := checks.is_auto("max_df= / --max-df", max_df)) else max_df,
    )
    return Asked(tokenizer, named, auto_min, auto_max)


def choose_words(words: list[str], usage: Usage, settings: Asked) -> tuple[Tokenizer, np.ndarray]:
    """Return the settings in force, and the positions of the words that they keep."""
    (asked, named, auto_min, auto_max), (frequencies, documents, reach, n) = settings, usage
    stopped = set(asked.stop_words)
    if named == "auto":
        stopped = detected(dict(zip(words, frequencies.tolist(), strict=True)))
    large = n >= _MANY_DOCUMENTS and len(words) >= _MANY_WORDS
    if auto_max and large and named not in (None, "none"):
        # Documents count by their length: one-line remarks hide that every speech has a greeting.
        everywhere = (reach > frequencies.sum() / 2) & (documents > n / 5)
        stopped.update(words[i] for i in np.flatnonzero(everywhere))
    used = Tokenizer(stopped, _MIN_DF if auto_min and large else asked.min_df, asked.max_df)
    free = np.array([word not in used._stopped for word in words])
    if not free.any():
        raise ValueError("texts hold no words but stop words; pass stop_words= / --stop-words none")
    kept = np.flatnonzero(free & (documents >= used.min_df) & (documents / n <= used.max_df))
    if not len(kept):
        raise ValueError(
            f"min_df={used.min_df} / --min-df and max_df={used.max_df:g} / --max-df leave no "
            f"words: each is in {documents[free].min():,} to {documents[free].max():,} of "
            f"{n:,} documents"
        )
    return used, kept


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
