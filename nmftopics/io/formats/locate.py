"""Choose the file that a path stands for, and its format."""

from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path

from ...core import checks
from ..files import beside, option, plain_name
from ..side_files.notes import read_notes
from . import FORMATS
from .folder import files_in

_COUNTS = [name for name, kind in FORMATS.items() if kind.counts]
_WITH_COUNTS = 6  # files in the folder of one corpus: counts, words, ids, labels, notes, a readme


def by_name(path: Path) -> str | None:
    """Return the format that a file's name stands for."""
    name = plain_name(path).lower()
    fitting = (key for key, kind in FORMATS.items() if any(fnmatch(name, p) for p in kind.patterns))
    return next(fitting, None)


def chosen(path: Path, format: str | None, among: Iterable[str]) -> str:
    """Return the format that was asked for, or else the one that the name stands for."""
    among = list(among)
    if format is not None:
        format = str(format).lower()
        of_suffix = by_name(Path(f"any.{format}"))  # such as "mtx"
        return checks.choice(option("format"), of_suffix or format, among)
    if (named := by_name(path)) is not None and named in among:
        return named
    known = ", ".join(key + "".join(f" ({p})" for p in FORMATS[key].patterns[:1]) for key in among)
    raise ValueError(
        f"{path}: cannot tell the format from the name; pass {option('format')}, one of {known}"
    )


def locate(path: Path, format: str | None) -> tuple[Path, str]:
    """Return what to read and its format. A folder may stand for the one file of counts in it."""
    if not path.is_dir():
        path.stat()  # a missing file is named as that, whatever its suffix
        if format is None and (notes := read_notes(path)):
            format = notes.format
        return path, chosen(path, format, [key for key in FORMATS if key != "folder"])
    if format is not None and (format := chosen(path, format, [*_COUNTS, "folder"])) == "folder":
        return path, format
    if format in (None, "10x") and (matrix := beside(path / "matrix.mtx.gz", ["matrix.mtx"])):
        return locate(matrix, format)
    kinds = {file: by_name(file) for file in files_in(path)}
    counts = [file for file, kind in kinds.items() if kind in _COUNTS]
    if len(counts) == 1 and counts[0].parent == path and len(kinds) <= _WITH_COUNTS:
        return locate(counts[0], format)
    corpora = counts or [file for file, kind in kinds.items() if kind not in (None, "lines")]
    has_side_files = beside(path / "labels.txt", ["labels.txt", "vocab.txt"])
    if not corpora and (len(kinds) == 1 or has_side_files):  # its largest file is the corpus
        corpora = [max(kinds, key=lambda file: file.stat().st_size)]
    if corpora or format:
        example = f", such as {corpora[0]}" if corpora else ""
        raise ValueError(
            f"{path} is not just a folder of documents: name one file in it{example}, or pass "
            f"{option('format', 'folder')} to read each file as one document"
        )
    return path, "folder"
