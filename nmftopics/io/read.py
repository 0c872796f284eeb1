"""`read_corpus`, and the table of the formats that it knows."""

import warnings
from collections.abc import Callable
from fnmatch import fnmatch
from os import PathLike
from pathlib import Path
from typing import Literal, NamedTuple

from scipy import sparse

from ..core import checks
from ..core.corpus import Corpus
from ..core.counts import as_counts
from .files import plain_name
from .matrix_market import read_matrix_market
from .uci import read_uci
from .vocabulary import find_vocabulary, read_vocabulary


class Format(NamedTuple):
    """A way to store counts."""

    patterns: tuple[str, ...]  # of file names, without .gz
    read: Callable[[Path], sparse.coo_array]
    rows: str | None  # what the rows are, if the format says


FORMATS = {
    "matrix_market": Format(("*.mtx", "*.mm"), read_matrix_market, None),
    "uci": Format(("docword.*", "*.uci"), read_uci, "documents"),
}


def read_corpus(
    path: str | PathLike[str],
    *,
    format: str | None = None,
    vocabulary: str | PathLike[str] | Literal[False] | None = None,
    rows: str | None = None,
) -> Corpus:
    """Read a file of counts, gzipped or not.

    Parameters
    ----------
    path : path
    format : "uci" or "matrix_market", optional
        By default the file's name decides.
    vocabulary : path or False, optional
        A file of one word a line. By default it is looked for beside `path`; False reads none.
    rows : "documents" or "terms", optional
        What the file's rows are. By default the format decides, or else the vocabulary's length.
    """
    path = Path(path).expanduser()
    path.open("rb").close()  # a missing file or a folder is named as that, whatever its suffix
    kind = _format_of(path) if format is None else FORMATS[checks.choice("format", format, FORMATS)]
    rows = kind.rows if rows is None else checks.choice("rows", rows, ["documents", "terms"])
    source = find_vocabulary(path) if vocabulary is None else vocabulary
    words = read_vocabulary(Path(source).expanduser()) if source else None

    matrix = kind.read(path)
    sides = {"documents": matrix.shape[1], "terms": matrix.shape[0]}  # the d that each implies
    possible = [side for side in sides if rows in (None, side)]
    if words is not None:
        fitting = [side for side in possible if sides[side] == len(words)]
        if not fitting:
            sizes = " or ".join(f"{sides[side]:,}" for side in possible)
            raise ValueError(
                f"{source} has {len(words):,} words, but {path} has {sizes} terms; "
                "pass the right file as vocabulary=, or vocabulary=False"
            )
        possible = fitting
    if len(possible) > 1:
        warnings.warn(
            f"{path} does not say which side is documents, and no vocabulary settles it; taking "
            f"its {matrix.shape[0]:,} rows as documents. Pass rows='documents' or rows='terms'",
            stacklevel=2,
        )
    return Corpus(as_counts(str(path), matrix if possible[0] == "documents" else matrix.T), words)


def _format_of(path: Path) -> Format:
    name = plain_name(path).lower()
    for kind in FORMATS.values():
        if any(fnmatch(name, pattern) for pattern in kind.patterns):
            return kind
    known = " or ".join(f"{name!r} ({', '.join(kind.patterns)})" for name, kind in FORMATS.items())
    raise ValueError(f"cannot tell the format of {path} from its name; pass format={known}")
