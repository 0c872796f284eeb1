"""Finished work on disk: one small file for each fit, written whole or not at all."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ..io.output import output
from .identity import Identities


class Store:
    """Keeps results in `folder`; with None, only for this run."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.identities = Identities()
        self._memory: dict[str, Any] = {}

    def read(self, key: str) -> dict[str, Any] | None:
        """Return a saved result. One that is missing or damaged is None, and is worked out anew."""
        if self.folder:
            with suppress(OSError, ValueError):
                return json.loads((self.folder / f"{key}.json").read_bytes())
        return None

    def write(self, key: str, result: dict[str, Any]) -> None:
        """Save a result."""
        if self.folder:
            with output(self.folder / f"{key}.json") as file:
                file.write(json.dumps(result).encode())

    def once(self, name: str, compute: Callable[[], Any]) -> Any:
        """Return `compute()`, calling it once in this run."""
        if name not in self._memory:
            self._memory[name] = compute()
        return self._memory[name]

    def array(self, inputs: Any, compute: Callable[[], np.ndarray]) -> np.ndarray:
        """Return an expensive array that `inputs` decide, from disk if a past run made it."""
        key, _ = self.identities.of(inputs)

        def stored() -> np.ndarray:
            if not self.folder:
                return compute()
            with suppress(OSError, ValueError, EOFError):
                return np.load(self.folder / f"{key}.npy")
            with output(self.folder / f"{key}.npy") as file:
                np.save(file, array := compute())
            return array

        return self.once(key, lambda: np.ascontiguousarray(stored()))
