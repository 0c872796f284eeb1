"""The table of corpus formats, and the choice of one for a path."""

from collections.abc import Callable, Iterable
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from ..core import checks
from ..core.corpus import Corpus
from .files import beside, option, plain_name
from .matrix_market import matrix_market_lines, read_matrix_market
from .notes import read_notes
from .npz import npz_bytes, read_npz
from .pairs import ldac_lines, read_ldac, read_svmlight, svmlight_lines
from .stored import Hints, Stored
from .texts import files_in
from .uci import read_uci, uci_lines


class Format(NamedTuple):
    """A way to store counts."""

    patterns: tuple[str, ...]  # of file names, without .gz
    read: Callable[[Path, Hints], Stored]
    content: Callable[[Corpus], Iterable[str | bytes]]


COUNTS = {
    "matrix_market": Format(("*.mtx", "*.mm"), read_matrix_market, matrix_market_lines),
    "ldac": Format(("*.ldac", "*.lda-c", "*.blei", "*.dat"), read_ldac, ldac_lines),
    "svmlight": Format(("*.svmlight", "*.svm", "*.libsvm"), read_svmlight, svmlight_lines),
    "npz": Format(("*.npz",), read_npz, npz_bytes),
    "uci": Format(("*.uci", "docword.txt", "docword.*.txt"), read_uci, uci_lines),
    "10x": Format((), read_matrix_market, lambda corpus: matrix_market_lines(corpus, tenx=True)),
}
TEXTS = {
    "csv": ("*.csv",),
    "tsv": ("*.tsv", "*.tab"),
    "jsonl": ("*.jsonl", "*.ndjson"),
    "mallet": ("*.mallet",),
    "lines": ("*.txt", "*.text", "*.cor"),
    "folder": (),
}
_PATTERNS = {name: kind.patterns for name, kind in COUNTS.items()} | TEXTS
_ALIASES = {"mtx": "matrix_market", "mm": "matrix_market", "lda-c": "ldac", "txt": "lines"}
_WITH_COUNTS = 6  # files in the folder of one corpus: counts, words, ids, labels, notes, a readme


def by_name(path: Path) -> str | None:
    """Return the format that a file's name stands for."""
    name = plain_name(path).lower()
    fitting = (key for key, forms in _PATTERNS.items() if any(fnmatch(name, f) for f in forms))
    return next(fitting, None)


def chosen(path: Path, format: str | None, among: Iterable[str]) -> str:
    """Return the format that was asked for, or else the one that the name stands for."""
    among = list(among)
    if format is not None:
        return checks.choice(option("format"), _ALIASES.get(format, format), among)
    if (named := by_name(path)) is not None and named in among:
        return named
    known = ", ".join(f"{key} ({_PATTERNS[key][0]})" if _PATTERNS[key] else key for key in among)
    raise ValueError(
        f"{path}: cannot tell the format from the name; pass {option('format')}, one of {known}"
    )


def locate(path: Path, format: str | None) -> tuple[Path, str]:
    """Return what to read and its format. A folder may stand for the one file of counts in it."""
    if not path.is_dir():
        path.stat()  # a missing file is named as that, whatever its suffix
        if format is None and (notes := read_notes(path)):
            format = notes.format
        return path, chosen(path, format, [key for key in _PATTERNS if key != "folder"])
    if format is not None and (format := chosen(path, format, [*COUNTS, "folder"])) == "folder":
        return path, format
    if format in (None, "10x") and (matrix := beside(path / "matrix.mtx.gz", ["matrix.mtx"])):
        return locate(matrix, format)
    kinds = {file: by_name(file) for file in files_in(path)}
    whole = [file for file, kind in kinds.items() if kind not in (None, "lines")]
    counts = [file for file in whole if kinds[file] in COUNTS]
    if len(counts) == 1 and counts[0].parent == path and len(kinds) <= _WITH_COUNTS:
        return locate(counts[0], format)
    if len(kinds) == 1 or beside(path / "labels.txt", ["labels.txt", "vocab.txt"]):
        whole = whole or [max(kinds, key=lambda file: file.stat().st_size)]
    if whole or format:
        example = f", such as {(counts or whole)[0]}" if whole else ""
        raise ValueError(
            f"{path} is not just a folder of documents: name one file in it{example}, or pass "
            f"{option('format', 'folder')} to read each file as one document"
        )
    return path, "folder"
