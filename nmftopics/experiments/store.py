"""Finished work on disk: one small file for each fit.

It only saves time. Each file carries a checksum, so a damaged one is worked out anew, and a file
that cannot be written is done without.
"""

import hashlib
import io
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ..io.output import output
from .identity import Identities

T = TypeVar("T")
_DIGITS = 32  # of a checksum


class Store:
    """Keeps results in `folder`; with None, only for this run."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.identities = Identities()
        self._memory: dict[str, Any] = {}

    def read(self, key: str) -> dict[str, Any] | None:
        """Return a saved result, or None if it is missing or damaged."""
        content = self._load(f"{key}.json")
        with suppress(ValueError, LookupError, TypeError):
            if content == _encoded(key, result := json.loads(content)["result"]):
                return result
        return None

    def write(self, key: str, result: Mapping[str, object]) -> None:
        """Save a result."""
        self._save(f"{key}.json", _encoded(key, result))

    def once(self, name: str, compute: Callable[[], T]) -> T:
        """Return `compute()`, calling it once in this run."""
        if name not in self._memory:
            self._memory[name] = compute()
        return self._memory[name]

    def array(self, inputs: object, compute: Callable[[], np.ndarray]) -> np.ndarray:
        """Return an expensive array that `inputs` decide, from disk if a past run made it."""
        key, _ = self.identities.of(inputs)

        def stored() -> np.ndarray:
            content = self._load(f"{key}.npy")
            if content[-_DIGITS:] == _checksum(key, content[:-_DIGITS]).encode():
                return np.load(io.BytesIO(content))
            np.save(file := io.BytesIO(), array := compute())
            self._save(f"{key}.npy", file.getvalue() + _checksum(key, file.getvalue()).encode())
            return array

        return self.once(key, lambda: np.ascontiguousarray(stored()))

    def _load(self, name: str) -> bytes:
        with suppress(OSError):
            return (self.folder / name).read_bytes() if self.folder else b""
        return b""

    def _save(self, name: str, content: bytes) -> None:
        if self.folder:
            with suppress(OSError), output(self.folder / name) as file:
                file.write(content)


def _encoded(key: str, result: Mapping[str, object]) -> bytes:
    checksum = _checksum(key, json.dumps(result).encode())
    return json.dumps({"result": result, "checksum": checksum}).encode()


def _checksum(key: str, content: bytes) -> str:
    """It covers the key too, so that one fit's file cannot pass for another's."""
    return hashlib.sha256(key.encode() + content).hexdigest()[:_DIGITS]
