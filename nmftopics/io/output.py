"""Write a file as a shell's `>` would, but whole or not at all."""

import errno
import os
import secrets
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


@contextmanager
def output(path: Path) -> Iterator[BinaryIO]:
    """Open a draft, whose bytes become those of `path` if the block succeeds.

    A link is followed, a pipe or a device is written into, and a file keeps its mode, its owner
    and its other names. Enter it before long work, so that an unwritable path fails first.
    """
    target = Path(os.path.realpath(path))
    try:
        old = _writable(path)
        draft, renames = _draft(target, old)
        file = draft.open("wb")
    except OSError as error:
        raise type(error)(f"cannot write {path}: {error.strerror}") from None
    try:
        with file:
            yield file
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    try:
        if renames:
            draft.replace(target)
        else:
            with draft.open("rb") as source, path.open("wb") as sink:
                shutil.copyfileobj(source, sink)
            draft.unlink()
    except OSError as error:  # on Windows, for one, while a spreadsheet has the file open
        cause = error.strerror or error
        raise type(error)(f"cannot write {path}: {cause}; the result is kept in {draft}") from None


def _writable(path: Path) -> os.stat_result | None:
    """Return the status of what is at `path`, if anything, and refuse what `>` would refuse."""
    try:
        old = path.stat()
    except FileNotFoundError:
        path.parent.mkdir(parents=True, exist_ok=True)
        return None
    if stat.S_ISDIR(old.st_mode):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
    if stat.S_ISREG(old.st_mode):
        os.close(os.open(path, os.O_WRONLY))
    elif not os.access(path, os.W_OK):  # opening a pipe and closing it would end its reader
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    return old


def _draft(target: Path, old: os.stat_result | None) -> tuple[Path, bool]:
    """Create an empty draft. Tell whether it can take the target's place, or must be copied in."""
    name = f".{secrets.token_hex(4)}.part{target.suffix[:20]}"
    draft = target.parent / name
    if old is None:
        draft.touch(exist_ok=False)
        return draft, True
    if stat.S_ISREG(old.st_mode):
        with suppress(PermissionError):  # the folder is not ours, or the file's owner is not
            draft.touch(0o600, exist_ok=False)
            new = draft.stat()
            if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
                os.chown(draft, old.st_uid, old.st_gid)
            draft.chmod(stat.S_IMODE(old.st_mode))
            return draft, old.st_nlink == 1
        if draft.exists():
            return draft, False
    draft = Path(tempfile.gettempdir(), name)
    draft.touch(0o600, exist_ok=False)
    return draft, False
