"""Which lists of words `write_corpus` may write, replace or remove beside a file of counts."""

from pathlib import Path

from .files import gzipped, plain_name
from .notes import read_notes
from .vocabulary import find_vocabulary, own_vocabulary, read_vocabulary, uci_vocabulary

_NEED_WORDS = ("ldac", "uci")  # gensim opens neither without a vocabulary


def vocabulary_files(
    path: Path, format: str, lines: list[str], named: bool
) -> dict[Path, list[str] | None]:
    """Return the lines for each file of words, or None for an old file that must go.

    If the terms are not `named`, the lines are their numbers. Those never replace others' words.
    """
    own = own_vocabulary(path)
    # A bare docword.txt would give vocab.txt, which any corpus in the folder may read.
    places = [own, *(path.with_name(name) for name in uci_vocabulary(path) if name != "vocab.txt")]
    twin = path.with_name(plain_name(path) if gzipped(path) else f"{path.name}.gz")
    shared = places[1:] if twin.is_file() else []
    if twin.is_file() and not read_notes(twin):  # it takes the first vocabulary that it finds
        shared = places
        if named and _words(find_vocabulary(twin)) != lines:
            raise ValueError(f"the words of {path} would become those of {twin}; choose a new name")

    notes, ours = read_notes(path), None  # the words that were last written for this path
    if notes and notes.has_vocabulary:
        ours = _words(own)
    elif notes:
        ours = [f"{i}\n" for i in range(notes.terms)]
    files: dict[Path, list[str] | None] = {}
    for place in places:
        found = _words(place)
        # Another program's vocabulary is replaced with its counts, but only by real words.
        replaceable = found in (None, ours) or (named and not notes and path.is_file())
        if (named and found is None) or (replaceable and place not in shared):
            files[place] = lines if named or format in _NEED_WORDS else None
        elif named and found != lines:
            raise ValueError(f"{place} holds other words, and is not {path}'s; choose a new name")
    return files


def _words(path: Path | None) -> list[str] | None:
    """Return a vocabulary's lines; none if it is not UTF-8 text, and None if it is missing."""
    if path is None or not path.is_file():
        return None
    try:
        return [f"{word}\n" for word in read_vocabulary(path, None, exact=True).values]
    except ValueError:
        return []
