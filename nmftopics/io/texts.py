"""Text without columns: a document a line, MALLET lines, and a folder of files."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .files import damaged, option, plain_name, read_lines, read_text

_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")


@dataclass(frozen=True)
class Texts:
    """Documents that are yet to be counted."""

    texts: list[str]
    ids: list[Any] | None = None
    labels: list[Any] | None = None


def read_plain(path: Path, encoding: str | None) -> Texts:
    """Read a document a line. A blank line is an empty document."""
    lines = read_lines(path, encoding)
    if lines[0].startswith("%%MatrixMarket"):
        raise ValueError(f"{path} holds counts; pass {option('format', 'matrix_market')}")
    return Texts(lines)


def read_mallet(path: Path, encoding: str | None) -> Texts:
    """Read lines of `name label text`. A name and a label alone are an empty document."""
    names, labels, texts = [], [], []
    for number, line in enumerate(read_lines(path, encoding), 1):
        if fields := line.split(None, 2):
            if len(fields) < 2:
                raise damaged(path, number, line, "expected a name, a label and the text")
            names.append(fields[0])
            labels.append(fields[1])
            texts.append("".join(fields[2:]))
    return Texts(texts, names, labels)


def read_folder(folder: Path, encoding: str | None) -> Texts:
    """Read a document a file. Its path is its id, and its first subfolder is its label."""
    files = files_in(folder)
    if not files:
        raise ValueError(f"{folder} holds no files")
    places = [file.relative_to(folder).with_name(plain_name(file)) for file in files]
    labelled = all(len(place.parts) > 1 for place in places)
    return Texts(
        [read_text(file, encoding) for file in files],
        [place.as_posix() for place in places],
        [place.parts[0] for place in places] if labelled else None,
    )


def files_in(folder: Path) -> list[Path]:
    """Return the files in and below a folder, in order of path, but for hidden ones."""
    found: list[Path] = []
    for root, folders, names in os.walk(folder, onerror=_raise):
        folders[:] = filter(_visible, folders)
        found += (Path(root, name) for name in filter(_visible, names))
    return sorted(filter(Path.is_file, found), key=lambda file: file.parts)


def _visible(name: str) -> bool:
    return not name.startswith(".") and name.lower() not in _CLUTTER


def _raise(error: OSError) -> None:
    raise error  # by default, os.walk passes over a folder that it cannot read
