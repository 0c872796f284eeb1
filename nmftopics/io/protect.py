"""Check the files that some work will write, before it starts."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from .output import output


class _Discard(Exception):
    """Raised inside `output`, so that it drops its draft and leaves the file as it was."""


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path] = ()) -> None:
    """Refuse a path that cannot be written, or that is an input or another of the outputs.

    Files are compared, and not their names, since links and a disk that ignores case give one file
    several. No draft is held open meanwhile, so a run that is killed leaves none behind.
    """
    if not (paths := [path.expanduser() for path in outputs if path]):
        return
    taken = {_identity(path): f"the input {path}" for path in inputs if os.path.isfile(path)}
    for path in paths:
        if os.path.isfile(path) or not os.path.exists(path):  # a device can be shared
            if other := taken.get(_identity(path)):
                raise ValueError(
                    f"cannot write {path}: it would overwrite {other}, and this run needs that file"
                )
            taken[_identity(path)] = f"the output {path}"
        with suppress(_Discard), output(path):
            raise _Discard


def _identity(path: Path) -> tuple[int, int] | str:
    """A file that does not exist yet has only its name, whose case the disk may ignore."""
    if not os.path.exists(path):
        return os.path.realpath(path).casefold()
    status = path.stat()
    return status.st_dev, status.st_ino
