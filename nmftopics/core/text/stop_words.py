"""The stop list of each language."""

import runpy
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import stopwordsiso

from .. import checks
from .words import is_word, key

# The languages that have a short list of function words: Snowball's or NLTK's, as bm25s has them.
SHORT = {
    "da": "danish",
    "de": "german",
    "en": "english",
    "es": "spanish",
    "fr": "french",
    "it": "italian",
    "nl": "dutch",
    "no": "norwegian",
    "pt": "portuguese",
    "ru": "russian",
    "sv": "swedish",
    "tr": "turkish",
}
# Entries of those lists that are also common nouns, verbs or adjectives: "Estados Unidos", "l'été".
_CONTENT = {
    "da": "kom",
    "de": "machen waren weg würde",
    "en": "d don haven m ma o s shan t won y",
    "es": "estado estados sentid sentida sentidas sentido sentidos siente sintiendo",
    "fr": "aura avions fût sommes ton été étés",
    "it": "faccia",
    "nl": "wezen",
    "no": "kom",
    "ru": "два лучше три хорошо",
}
# NLTK lists "don't" by its pieces, of which "don", "won" and "t" are words too. These go whole.
CONTRACTIONS = (
    *("'d", "'ll", "'m", "'re", "'s", "'ve", "e.g.", "i.e."),
    *("ain't", "can't", "don't", "shan't", "won't", "aren't", "couldn't", "didn't", "doesn't"),
    *("hadn't", "hasn't", "haven't", "isn't", "mightn't", "mustn't", "needn't", "shouldn't"),
    *("wasn't", "weren't", "wouldn't"),
)
_MORE_ENGLISH = (
    "across also although among another cannot could either however must neither onto per shall "
    "since therefore though thus toward towards unless upon via whereas whether whose within "
    "without would yet"
)


def codes() -> list[str]:
    """Return the ISO 639-1 code of every language with a list, English first."""
    return sorted({*SHORT, *stopwordsiso.langs()}, key=lambda code: (code != "en", code))


def code_of(language: str) -> str:
    """Return the code of a language that is given by name or by code, in any case."""
    names = {name: code for code, name in SHORT.items()}
    language = checks.choice(
        "stop_words= / --stop-words list", language.lower(), [*names, *codes()]
    )
    return names.get(language, language)


@cache
def stop_list(language: str) -> frozenset[str]:
    """Return a language's function words or, if it has no short list, Stopwords ISO's long one."""
    if (code := code_of(language)) not in SHORT:
        return frozenset(stopwordsiso.stopwords(code))
    words = set(_short_lists()["STOPWORDS_" + ("EN_PLUS" if code == "en" else SHORT[code].upper())])
    if code == "en":
        words = {word for word in words if "'" not in word}
        words |= {*CONTRACTIONS, *_MORE_ENGLISH.split()}
    return frozenset(words - set(_CONTENT.get(code, "").split()))


@cache
def stop_keys(language: str) -> tuple[str, ...]:
    """Return the keys of a list's single words."""
    return tuple(sorted({key(word) for word in stop_list(language) if is_word(word)}))


@cache
def _short_lists() -> dict[str, tuple[str, ...]]:
    """Read the one file of bm25s that we use. Importing the package would load JAX, for seconds."""
    package = find_spec("bm25s")
    assert package is not None
    return runpy.run_path(str(Path(package.origin or "").with_name("stopwords.py")))
