"""What passes between `read_corpus` and the reader of each format of counts."""

from typing import Any, NamedTuple

import numpy as np


class Hints(NamedTuple):
    """What the caller or the files nearby say, for formats that do not record it."""

    encoding: str | None = None
    index_base: int | None = None
    terms: int | None = None


class Stored(NamedTuple):
    """A sparse matrix as its file holds it."""

    matrix: Any
    rows: str | None  # "documents" or "terms", if the file or its format says
    likely_rows: str | None = None  # its writer's custom, which a vocabulary overrules
    labels: np.ndarray | None = None
