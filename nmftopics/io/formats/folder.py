"""A folder: a document a file."""

import os
from pathlib import Path

from ..files import plain_name, read_text
from ..types import Options, Texts

_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")


def read_folder(folder: Path, options: Options) -> Texts:
    """Read a document a file. Its path is its id, and its first subfolder is its label."""
    files = files_in(folder)
    if not files:
        raise ValueError(f"{folder} holds no files")
    places = [file.relative_to(folder).with_name(plain_name(file)) for file in files]
    labelled = all(len(place.parts) > 1 for place in places)
    return Texts(
        [read_text(file, options.encoding) for file in files],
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
