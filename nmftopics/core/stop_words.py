"""Stop lists by language, and the choice among them for a given collection."""

from collections.abc import Mapping
from functools import cache
from string import ascii_lowercase

import stopwordsiso

from . import checks

_CODES = {
    "english": "en",
    "german": "de",
    "french": "fr",
    "spanish": "es",
    "italian": "it",
    "portuguese": "pt",
    "dutch": "nl",
    "russian": "ru",
}
# Function words make up a third or more of running text. Less, or few of them, is coincidence.
_SHARE, _DISTINCT = 0.1, 5
_LETTERS = frozenset(ascii_lowercase)


@cache
def stop_list(language: str) -> frozenset[str]:
    """Return the list of a language, given by name or by ISO 639-1 code."""
    checks.choice("stop_words= / --stop-words list", language, [*_CODES, *_languages()])
    code = _CODES.get(language, language)
    words = stopwordsiso.stopwords(code)
    if code == "en":
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # a second to import

        # The ISO list holds "computer", "research" and "world"; only its contractions are safe.
        words = ENGLISH_STOP_WORDS | {word for word in words if "'" in word} | {"did", "does"}
    return _LETTERS.union(words)


def detected(frequencies: Mapping[str, int]) -> set[str]:
    """Return the stop words of each language whose list covers enough of these tokens."""
    enough = _SHARE * sum(frequencies.values())
    left = frequencies.keys() - _LETTERS  # every list has the letters, so they are no evidence
    found: set[str] = set()
    while True:
        hits = {code: left & stop_list(code) for code in _languages()}
        tokens = {code: sum(frequencies[word] for word in hits[code]) for code in hits}
        best = max(hits, key=lambda code: (len(hits[code]) >= _DISTINCT, tokens[code]))
        if len(hits[best]) < _DISTINCT or tokens[best] < enough:
            return found
        found |= stop_list(best)
        left -= hits[best]


def _languages() -> list[str]:
    return sorted(stopwordsiso.langs(), key=lambda code: (code != "en", code))
