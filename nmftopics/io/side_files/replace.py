"""Which lists of words `write_corpus` may write, replace or remove beside a file of counts."""

from pathlib import Path

from ..files import gzipped, plain_name
from .notes import read_notes
from .vocabulary import find_vocabulary, own_vocabulary, read_vocabulary, uci_vocabulary

_NEED_WORDS = ("ldac", "uci")  # gensim opens neither without a vocabulary


def vocabulary_files(
    path: Path, format: str, words: list[str], named: bool
) -> dict[Path, list[str] | None]:
    """Return the words for each file that needs them, or None for an old file that must go.

    A list is replaced only together with the counts that it belongs to. If the terms are not
    `named`, the `words` are their numbers, and those never replace another program's words.
    """
    # A bare docword.txt would give vocab.txt, which any corpus in the folder may read.
    for_uci = [path.with_name(name) for name in uci_vocabulary(path) if name != "vocab.txt"]
    places = [own_vocabulary(path), *for_uci]
    # x.mtx and x.mtx.gz look for their words under the same names.
    namesake = path.with_name(plain_name(path) if gzipped(path) else f"{path.name}.gz")
    shared = for_uci if namesake.is_file() else []
    if _is_foreign(namesake):
        shared = places
        if named and _words(find_vocabulary(namesake)) != words:
            raise ValueError(
                f"the words of {path} would become those of {namesake}; choose a new name"
            )

    last, files = _last_written(path), {}
    for place in places:
        found = _words(place)
        goes_with_counts = found in (None, last) or (named and _is_foreign(path))
        if (named and found is None) or (goes_with_counts and place not in shared):
            files[place] = words if named or format in _NEED_WORDS else None
        elif named and found != words:
            raise ValueError(f"{place} holds other words, and is not {path}'s; choose a new name")
    return files


def _is_foreign(path: Path) -> bool:
    """Tell a file of counts that another program wrote."""
    return path.is_file() and not read_notes(path)


def _last_written(path: Path) -> list[str] | None:
    """Return the words, or the terms' numbers, that `write_corpus` last wrote for a path."""
    if not (notes := read_notes(path)):
        return None
    return _words(own_vocabulary(path)) if notes.has_vocabulary else [*map(str, range(notes.terms))]


def _words(path: Path | None) -> list[str] | None:
    """Return a vocabulary's words; none if it is not UTF-8 text, and None if it is missing."""
    if path is None or not path.is_file():
        return None
    try:
        return read_vocabulary(path, None, exact=True).values
    except ValueError:
        return []
