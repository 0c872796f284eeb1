"""Line another program's B or C up with a corpus's terms or documents."""

import warnings
from collections.abc import Container
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from .files import composed, listed, option
from .tables.cells import counts_up, numbered
from .tables.shares import Matrix

Order = np.ndarray | slice


def by_position(
    file: Path, names: list[str] | None, own: list[str] | None, source: str
) -> Order | None:
    """Return the order of a matrix's terms or documents, or None if their names must decide.

    `own` is the corpus's words or ids, and `source` the option that would give it some.
    """
    if names is None:
        return slice(None)
    if own is not None:
        shared = set(names) & set(own)
        # A bare number may be a word by chance, but a name such as w7 is not.
        if shared == set(names) or not all(map(str.isdecimal, shared)):
            return None
    if (order := numbered(names)) is not None or own is not None:
        return order
    raise ValueError(
        f"{file} has names, such as {names[0]!r}, and the corpus has none to match them with; "
        f"give it those with {option(source)}, or, if the order is the same, delete the names"
    )


def document_order(file: Path, C: Matrix, ids: list[str] | None) -> Order:
    """Return, for each of a corpus's documents, its column of C."""
    if C.columns is None or C.columns == ids:
        return slice(None)
    ids = ids and [*map(composed, ids)]
    known = set(ids or ())
    names = [_as_id(name, known) for name in C.columns]
    unnamed = ids is None or (counts_up(ids) and known.isdisjoint(names))
    if unnamed and C.positions:
        if names != C.positions:
            warnings.warn(f"the corpus has no ids, so {file} goes by its numbers", stacklevel=2)
        names = C.positions
    if (order := by_position(file, names, ids, "id")) is not None:
        return order
    place = {name: j for j, name in enumerate(names)}
    if len(place) < len(names) or place.keys() != known:
        missing = listed(sorted(known - place.keys())[:3]) or "a way to tell repeats apart"
        raise ValueError(
            f"{file} must name each of the corpus's ids once, or name no documents; "
            f"it lacks {missing}"
        )
    return np.array([place[name] for name in ids or ()])


def _as_id(name: str, ids: Container[str]) -> str:
    """MALLET names a file by its URL, and a folder's ids are the ends of those paths."""
    if name in ids or not name.startswith("file:"):
        return name
    parts = composed(unquote(name)).removesuffix(".gz").split("/")
    ends = ("/".join(parts[i:]) for i in range(len(parts)))
    return next((end for end in ends if end in ids), name)
