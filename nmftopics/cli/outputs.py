"""Check the files that a command will write, before it starts work."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..io.output import output


class _Writable(Exception):
    pass


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path] = ()) -> None:
    """Refuse a path that cannot be written, or that the command also reads or writes.

    No draft is held open meanwhile, so a run that is killed leaves none behind.
    """
    taken = {path.resolve() for path in inputs}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise ValueError(f"cannot write {path}: this command needs that file for another use")
        taken.add(path.resolve())
        with suppress(_Writable), output(path):
            raise _Writable
