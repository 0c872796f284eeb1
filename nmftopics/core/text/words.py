"""What a word is: how a text is cut up, and which spellings are the same word."""

import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from functools import lru_cache
from itertools import compress, count

import numpy as np
import regex
from scipy import sparse

# `regex` counts combining marks and joiners as word characters; `re` cuts Devanagari at each vowel.
_WORD = regex.compile(r"[\p{L}\d][\w₀-₉]*(?<!_)")
_WORD_1 = regex.compile(r"[\p{L}\p{N}]\w*(?<!_)")
_LETTER = regex.compile(r"\p{L}")
_IGNORABLE = regex.compile(r"\p{DI}")  # joiners and variation selectors, for example
# Hints for typesetters. A zero-width space parts words in Thai and Khmer, which have no case.
_INVISIBLE = regex.compile(
    r"\xad\s*\n\s*|(?<=\p{Cased})\u200b(?=\p{Cased})|[\p{DI}--[\u200b-\u200d]]", regex.V1
)


def cut(text: str) -> list[str]:
    """Return the runs of word characters in a text that `cleaned` returned."""
    return _WORD.findall(text)


def cut_version_1(text: str) -> list[str]:
    """Return them as the models of format version 1 need them."""
    return _WORD_1.findall(unicodedata.normalize("NFC", text.lower()))


def cleaned(text: str) -> str:
    """Return the text in NFC, without soft hyphens and other invisible characters."""
    if text.isascii():
        return text
    # None of them is printable, and that is far quicker to test than to search for.
    visible = text if text.replace("\n", "").isprintable() else _INVISIBLE.sub("", text)
    return unicodedata.normalize("NFC", visible)


def is_word(entry: str) -> bool:
    """Tell whether an entry of a list is one token, and so not "don't" or "new york"."""
    return bool(_WORD.fullmatch(entry))


def has_letter(word: str) -> bool:
    """Tell a word from a number."""
    return word.isalpha() or bool(_LETTER.search(word))


def lowered(word: str) -> str:
    """Return the spelling that a vocabulary shows: in lower case, with plain letters (NFKC)."""
    if word.isascii():
        return word.lower()
    lower = unicodedata.normalize("NFKC", word).lower().replace("i\u0307", "i")  # from İ
    return unicodedata.normalize("NFKC", lower)


@lru_cache(maxsize=2**17)  # each step of counting asks again
def key(word: str) -> str:
    """Return what all spellings of one word share: "Straße" and "STRASSE" give "strasse"."""
    if word.isascii():
        return word.lower()
    bare = _IGNORABLE.sub("", lowered(word))
    return unicodedata.normalize("NFKC", bare.casefold())


def resolved(word: str, keys: Container[str]) -> str:
    """Return the word with each capital I as ı, its lower case in Turkish, if that is a key."""
    dotless = word.replace("I", "ı")
    return dotless if dotless != word and key(dotless) in keys else word


class Phrases:
    """Entries such as "don't", "new york" and "c++". Called on a text, it blanks them."""

    def __init__(self, phrases: Iterable[str]) -> None:
        longest_first = sorted(phrases, key=len, reverse=True)
        self._patterns = [(_plain(p).split()[0], _pattern(p)) for p in longest_first]

    def __call__(self, text: str) -> str:
        plain = _plain(text)
        for start, pattern in self._patterns:
            if start in plain:  # many times quicker than one pattern for all of them
                text = pattern.sub(" ", text)
        return text


def _plain(text: str) -> str:
    return text.casefold().replace("’", "'").replace("ʼ", "'")


def _pattern(phrase: str) -> regex.Pattern[str]:
    """Match a phrase, but not inside a longer word. One such as 's must end a word."""
    text = r"\s+".join(map(regex.escape, _plain(phrase).split())).replace("'", "['’ʼ]")
    before = r"(?<=\w)" if _plain(phrase)[0] == "'" else r"\b" * phrase[0].isalnum()
    return regex.compile(before + text + r"\b" * phrase[-1].isalnum(), regex.I | regex.FULLCASE)


def tally(
    texts: Iterable[str], cutter: Callable[[str], list[str]]
) -> tuple[sparse.csr_array, list[str]]:
    """Return the counts of every word as it is written, and those words. Numbers are left out."""
    places: dict[str, int] = defaultdict(count().__next__)
    columns, ends = array("i"), [0]
    for text in texts:
        columns.extend(map(places.__getitem__, cutter(text)))
        ends.append(len(columns))
    indptr = np.array(ends, sparse.get_index_dtype(maxval=ends[-1]))
    parts = np.ones(len(columns), np.int32), np.array(columns), indptr
    X = sparse.csr_array(parts, shape=(len(ends) - 1, len(places)))
    kept = np.array(list(map(has_letter, places)), bool)
    words = list(compress(places, kept))
    return regrouped(X, np.where(kept, kept.cumsum() - 1, -1), len(words)), words


def regrouped(X: sparse.csr_array, places: Sequence[int] | np.ndarray, d: int) -> sparse.csr_array:
    """Add column i of X into column `places[i]` of d new ones, or drop it if that is -1."""
    columns = np.asarray(places, X.indices.dtype)[X.indices]
    kept = np.flatnonzero(columns >= 0)
    indptr = np.searchsorted(kept, X.indptr).astype(X.indptr.dtype)
    moved = sparse.csr_array((X.data[kept], columns[kept], indptr), shape=(X.shape[0], d))
    moved.sum_duplicates()
    return moved


def merged(written: Sequence[str], frequencies: np.ndarray) -> tuple[list[str], list[int]]:
    """Return the distinct words, sorted and in their commonest spelling, and each one's place."""
    plain = {key(word) for word in written if "I" not in word}
    spellings = [lowered(resolved(word, plain)) for word in written]
    uses: dict[str, int] = defaultdict(int)
    for spelling, frequency in zip(spellings, frequencies.tolist(), strict=True):
        uses[spelling] += frequency
    commonest = {key(word): word for word in sorted(uses, key=lambda word: (uses[word], word))}
    words = sorted(commonest.values())
    place = {key(word): i for i, word in enumerate(words)}
    return words, [place[key(spelling)] for spelling in spellings]


def places_in(vocabulary: Sequence[str], written: Iterable[str], exact: bool) -> list[int]:
    """Return each word's position in a vocabulary, or -1: as written, or else in any spelling."""
    places, by_key = _index(tuple(vocabulary))
    if exact:
        return [places.get(word, -1) for word in written]
    return [
        places[word] if word in places else by_key.get(key(resolved(word, by_key)), -1)
        for word in written
    ]


@lru_cache(maxsize=1)  # texts often come one at a time
def _index(vocabulary: tuple[str, ...]) -> tuple[dict[str, int], dict[str, int]]:
    places = {word: i for i, word in enumerate(vocabulary)}
    return places, {key(word): places[word] for word in sorted(vocabulary)}  # lower case wins
