"""Turn texts into counts, by settings that a model can keep and apply to new texts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from .. import checks
from . import words
from .languages import Lists, languages_of
from .stop_words import SHORT, code_of, stop_list


@dataclass(frozen=True)
class Tokenizer:
    """How texts become counts. `Tokenizer(**dataclasses.asdict(t))` equals t, through JSON too.

    A token is a run of letters, marks, digits and inner underscores that holds a letter. Tokens
    that differ only in case or in encoding are one word.

    Parameters
    ----------
    stop_words : a language, or entries
        What every document loses. An entry such as "don't" or "new york" goes only as a whole.
    min_df : int
        A word enters the vocabulary if at least this many documents hold it,
    max_df : float
        and at most this share of them.
    language : str
        The code of the language whose list `stop_words` is, if any.
    languages : triples of a code, its list, and whether that list removes words
        For a corpus in several languages: a document also loses the list of its own language.
    version : int
        1 for the models of format version 1, which only put a text in lower case and NFC.
    """

    stop_words: Iterable[str] = ()
    min_df: int = 1
    max_df: float = 1.0
    language: str = ""
    languages: Lists = ()
    version: int = 2

    def __post_init__(self) -> None:
        entries, language = self.stop_words, self.language
        if isinstance(entries, str):
            language = code_of(entries)
            entries = stop_list(language)
        entries = set(checks.strings("stop_words", entries))
        if checks.whole("version", self.version, 1, 2) > 1:
            entries = {words.lowered(words.cleaned(entry)).strip() for entry in entries}
        settled = {
            "stop_words": tuple(sorted(filter(words.has_letter, entries))),
            "min_df": checks.whole("min_df= / --min-df", self.min_df),
            "max_df": checks.number(_MAX_DF, self.max_df, 0, 1),
            "language": language,
            "languages": tuple((code, tuple(own), used) for code, own, used in self.languages),
        }
        vars(self).update(settled)

    @property
    def lists(self) -> list[str]:
        """The languages whose stop lists are in use, by name or else by code."""
        own = (code for code, _, removes in self.languages if removes)
        return [SHORT.get(code, code) for code in dict.fromkeys([self.language, *own]) if code]

    @cached_property
    def phrases(self) -> tuple[str, ...]:
        """The stop entries that are not single words."""
        return tuple(e for e in self.stop_words if self.version > 1 and not words.is_word(e))

    @cached_property
    def _stopped(self) -> frozenset[str]:
        return frozenset(map(self._key, self.stop_words))

    @cached_property
    def _without_phrases(self) -> words.Phrases:
        return words.Phrases(self.phrases)

    def tokens(self, text: str) -> list[str]:
        """Return the tokens of one text, in order and in lower case, without its stop words."""
        X, written = self.tally([text])
        kept = {written[i] for i in self.without_stop_words(X, written).indices}
        tokens = [word for word in self._cut(text) if word in kept]
        return tokens if self.version == 1 else list(map(words.lowered, tokens))

    def count(
        self, texts: Iterable[str], vocabulary: Sequence[str], unknown: Counter[str] | None = None
    ) -> sparse.csr_array:
        """Return one row of counts per text, one column per word; `unknown` tallies other words."""
        X, written = self.tally(texts)
        X, places = self.without_stop_words(X, written), self.places(vocabulary, written)
        if unknown is not None:
            for word, place, tokens in zip(written, places, X.sum(axis=0).tolist(), strict=True):
                if tokens and place < 0:
                    unknown[words.lowered(word)] += tokens
        return words.regrouped(X, places, len(vocabulary))

    def places(self, vocabulary: Sequence[str], tokens: Iterable[str]) -> list[int]:
        """Return the position of each token in a vocabulary, or -1."""
        return words.places_in(vocabulary, tokens, exact=self.version == 1)

    def tally(self, texts: Iterable[str]) -> tuple[sparse.csr_array, list[str]]:
        """Return the counts of every word as it is written, and those words."""
        return words.tally(checks.strings("texts", texts), self._cut)

    def stops(self, word: str) -> bool:
        """Tell whether every document loses this word."""
        return self._key(word) in self._stopped

    def without_stop_words(self, X: sparse.csr_array, terms: Sequence[str]) -> sparse.csr_array:
        """Return the counts of these terms, with zero where a document loses one."""
        lost = np.array(list(map(self.stops, terms)), bool)[X.indices]
        if self.languages:
            spoken, keys = languages_of(X, terms, self.languages), list(map(words.key, terms))
            for code, listed, removes in self.languages:
                if removes:
                    own = np.array(list(map(set(listed).__contains__, keys)), bool)
                    lost |= own[X.indices] & np.repeat(spoken == code, np.diff(X.indptr))
        X = X.copy()
        X.data[lost] = 0
        X.eliminate_zeros()
        return X

    def _key(self, word: str) -> str:
        return word if self.version == 1 else words.key(word)

    def _cut(self, text: str) -> list[str]:
        if self.version == 1:
            return words.cut_version_1(text)
        return words.cut(self._without_phrases(words.cleaned(text)))


_MAX_DF = "max_df= / --max-df, a share of the documents,"
