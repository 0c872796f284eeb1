"""`NAME.meta.json`: what `write_corpus` knew and the format has no place for."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ...core import Corpus
from ..files import errors_in, read_text


class Notes(NamedTuple):
    """The checksum ties the rest to the counts, so that stale notes are never believed."""

    format: str
    terms: int
    checksum: int
    has_vocabulary: bool
    ids: list[Any] | None
    labels: list[Any] | None


def notes_path(path: Path) -> Path:
    """Return where the notes on a corpus file go."""
    return path.with_name(f"{path.name}.meta.json")


def notes_text(corpus: Corpus, format: str) -> str:
    """Return the notes on a corpus, as JSON."""
    labels = None if corpus.labels is None else corpus.labels.tolist()
    named = corpus.vocabulary is not None
    notes = Notes(format, corpus.shape[1], corpus.fingerprint, named, corpus.ids, labels)
    return json.dumps(notes._asdict(), default=_plain) + "\n"


def read_notes(path: Path) -> Notes | None:
    """Return the notes beside a corpus file, if it has any."""
    if not path.name or not (source := notes_path(path)).is_file():
        return None
    try:
        notes = Notes(**json.loads(read_text(source)))
        kinds: Any = (str, int, int, bool, list | None, list | None)
        if not all(map(isinstance, notes, kinds)):
            raise ValueError("a field is of the wrong type")
    except (ValueError, TypeError, RecursionError) as error:
        raise ValueError(f"{source} is damaged ({error}); move it away to use {path}") from None
    return notes


def check_unchanged(path: Path, X: sparse.sparray, notes: Notes) -> None:
    """Refuse counts that are not those that the notes were written for."""
    with errors_in(path):
        checksum = Corpus(X).fingerprint
    if checksum != notes.checksum:
        raise ValueError(
            f"{path} is cut off or has changed since {notes_path(path).name} was written "
            "beside it; if the change is meant, delete that file and check the vocabulary"
        )


def _plain(value: object) -> object:
    return value.item() if isinstance(value, np.number | np.bool_) else str(value)
