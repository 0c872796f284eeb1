"""Finished work on disk: one small file for each fit.

It only saves time. Each file carries a checksum, so a damaged one is worked out anew, and a file
that cannot be written is done without.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ..core.archive import read_archive, write_archive
from ..io.output import output
from .identity import Identities

T = TypeVar("T")
KIND = "result"


class Store:
    """Keeps results in `folder`; with None, only for this run."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.identities = Identities()
        self._memory: dict[str, Any] = {}

    def read(self, key: str) -> Any:
        """Return what was saved, or None if it is missing or damaged."""
        with suppress(ValueError, OSError):
            # The key is inside too, so that one fit's file cannot pass for another's.
            return self.folder and read_archive(self.folder / f"{key}.zip", KIND).get(key)
        return None

    def write(self, key: str, value: object) -> None:
        """Save a result or an array."""
        if self.folder:
            with suppress(OSError), output(self.folder / f"{key}.zip") as file:
                write_archive(file, KIND, {key: value})

    def once(self, name: str, compute: Callable[[], T]) -> T:
        """Return `compute()`, calling it once in this run."""
        if name not in self._memory:
            self._memory[name] = compute()
        return self._memory[name]

    def array(self, inputs: object, compute: Callable[[], np.ndarray]) -> np.ndarray:
        """Return an expensive array that `inputs` decide, from disk if a past run made it."""
        key, _ = self.identities.of(inputs)

        def stored() -> np.ndarray:
            if (array := self.read(key)) is None:
                self.write(key, array := compute())
            return np.ascontiguousarray(array)

        return self.once(key, stored)
