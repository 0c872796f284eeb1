"""Check the files that a command will write, before it starts work."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..io.output import output
from .options import given


class _Writable(Exception):
    pass


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path] = ()) -> None:
    """Refuse a path that cannot be written, or that the command also reads or writes.

    Files are compared, and not their names, since links and a disk that ignores case give one file
    several. No draft is held open meanwhile, so a run that is killed leaves none behind.
    """
    paths = [path.expanduser() for path in outputs if path]
    taken = {_identity(path): path for path in inputs if os.path.isfile(path)} if paths else {}
    for path in paths:
        if os.path.isfile(path) or not os.path.exists(path):  # a device can be shared
            if other := taken.get(_identity(path)):
                alias = f", as {other}" * (other != path)
                raise ValueError(
                    f"cannot write {path}: this command needs that file for another use{alias}"
                )
            taken[_identity(path)] = path
        with suppress(_Writable), output(path):
            raise _Writable


def corpus_files(paths: Iterable[Path], *groups: Any) -> Iterator[Path]:
    """Yield every file that is read for these corpora, given the groups of reading options."""
    from ..io.read import files_read

    options = {name: value for group in groups for name, value in given(group).items()}
    for path in paths:
        yield from files_read(path, **options)


def _identity(path: Path) -> tuple[int, int] | str:
    """A file that does not exist yet has only its name, whose case the disk may ignore."""
    if not os.path.exists(path):
        return os.path.realpath(path).casefold()
    status = path.stat()
    return status.st_dev, status.st_ino
