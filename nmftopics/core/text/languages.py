"""Tell a document's language by its function words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from string import ascii_lowercase

import numpy as np
from scipy import sparse

from ..counts import row_blocks
from .stop_words import SHORT, codes, stop_keys
from .words import key, regrouped

# A language's code, the keys of its list, and whether its documents lose them. A list that
# removes nothing only keeps its language from being taken for another.
Lists = tuple[tuple[str, tuple[str, ...], bool], ...]
UNCLEAR = ""

# Function words make up a third or more of running text. Less, or few of them, is coincidence.
_SHARE = 0.1
_DISTINCT_IN_DOCUMENT, _DISTINCT_IN_CORPUS = 3, 5
_WEAKER = 0.7  # the evidence of such a list: most are long, and cover more of any text


def languages_of(
    X: sparse.csr_array, words: Sequence[str], lists: Lists, distinct: int = _DISTINCT_IN_DOCUMENT
) -> np.ndarray:
    """Return the language whose list covers most of each row's tokens, or UNCLEAR."""
    place, listed, telling = _membership(lists)
    places = [place.get(key(word), -1) for word in words]
    names = np.array([*(code for code, _, _ in lists), UNCLEAR])
    weights = np.array([1 if removes else _WEAKER for _, _, removes in lists])
    found = []
    for _, block in row_blocks(X, len(lists)):
        counts = regrouped(block, places, len(place))
        covered = (counts @ listed).toarray() * weights
        clear = (counts.sign() @ telling).toarray() >= distinct
        clear &= covered >= _SHARE * block.sum(axis=1)[:, None]
        found.append(np.where(clear.any(axis=1), (covered * clear).argmax(axis=1), -1))
    return names[np.concatenate(found)]


def words_by_language(X: sparse.csr_array, words: Sequence[str]) -> dict[str, Counter[str]]:
    """Return how often each word's key occurs in each language's documents. Parts add up."""
    spoken, found = languages_of(X, words, _all_lists()), {}
    for code in np.unique(spoken).tolist():
        totals, found[code] = X[spoken == code].sum(axis=0), Counter[str]()
        for i in np.flatnonzero(totals).tolist():
            found[code][key(words[i])] += int(totals[i])
    return found


def stop_words_for(spoken: Mapping[str, Counter[str]]) -> tuple[str, set[str], Lists]:
    """Return the corpus's main language, the words that all documents lose, and `Lists` for each.

    A document whose language is clear loses that language's function words and no others. One
    that is too short to tell loses those of the main language, except any that another language
    in the corpus uses: "war" stays if a German corpus has English documents too.
    """
    whole = Counter[str]()
    for uses in spoken.values():
        whole.update(uses)
    main = _language_of(whole)
    others = spoken.keys() - {main, UNCLEAR}
    certain = {main, *(code for code in others if _language_of(spoken[code]) == code)}
    everywhere = set(stop_keys(main)) if main in SHORT else set()
    if not others or certain.isdisjoint(SHORT):
        return main, everywhere, ()
    for other in others:  # a quoted name is not use, so it takes 1 in 100
        everywhere -= {word for word in everywhere if 100 * spoken[other][word] > whole[word]}
    lists = tuple(
        (code, listed, short and code in certain)
        for code, listed, short in _all_lists()
        if code in {main, *others}
    )
    return main, everywhere, lists


def _language_of(uses: Counter[str]) -> str:
    X = sparse.csr_array(np.array([list(uses.values())], np.int64))
    return str(languages_of(X, list(uses), _all_lists(), _DISTINCT_IN_CORPUS)[0])


def _all_lists() -> Lists:
    return tuple((code, stop_keys(code), code in SHORT) for code in codes())


@lru_cache(maxsize=4)
def _membership(lists: Lists) -> tuple[dict[str, int], sparse.csr_array, sparse.csr_array]:
    """Return the row of each listed word, words × languages, and that without single letters."""
    place = {word: i for i, word in enumerate(sorted({w for _, words, _ in lists for w in words}))}
    entries = [(place[word], k) for k, (_, words, _) in enumerate(lists) for word in words]
    listed = sparse.csr_array((np.ones(len(entries)), np.transpose(entries)))
    letters = set(ascii_lowercase)  # a toy corpus of letters is in no language
    return place, listed, sparse.diags_array([float(w not in letters) for w in place]) @ listed
