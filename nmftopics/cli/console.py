"""Standard output and error, made unable to stop a command before it has saved its result."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO


class _Stream:
    """A text stream that escapes what its encoding lacks, and notes a failure without raising."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.error: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        if not isinstance(text, str):  # Typer tells a binary stream by writing bytes to it
            raise TypeError("a text stream takes str")
        encoding = self._stream.encoding or "utf-8"
        self._try(self._stream.write, text.encode(encoding, "backslashreplace").decode(encoding))
        return len(text)

    def flush(self) -> None:
        self._try(self._stream.flush)

    def _try(self, action: Callable[..., object], *arguments: str) -> None:
        try:
            action(*arguments)
        except OSError as error:
            self.error = self.error or error
            # What is still buffered would fail again as Python exits.
            with suppress(OSError), open(os.devnull, "w") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())


@contextmanager
def console() -> Iterator[None]:
    """Guard both streams. Lost output is an error afterwards, unless its reader had left."""
    with open(os.devnull, "w") as nowhere:
        out: Any = _Stream(sys.stdout or nowhere)
        err: Any = _Stream(sys.stderr or nowhere)
        try:
            with redirect_stdout(out), redirect_stderr(err):
                yield
        finally:
            out.flush()
            if out.error and not isinstance(out.error, BrokenPipeError):
                raise OSError(f"cannot print the output: {out.error.strerror}")
