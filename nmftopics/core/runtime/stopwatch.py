"""Time work without Numba's compilation, and say when that is going on."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

from numba.core import event

from .progress import say

T = TypeVar("T")


class Stopwatch(event.Listener):
    """Times calls. The first one that has to compile prints a notice."""

    _announced = False

    def time(self, function: Callable[..., T], *args: Any, **kwargs: Any) -> tuple[T, float]:
        """Return the result, and the seconds taken apart from compiling or loading kernels."""
        compiling: list[float] = []
        with (
            event.install_listener("numba:compile", self),  # not raised for a cached kernel
            event.install_timer("numba:compiler_lock", compiling.append),
        ):
            start = time.perf_counter()
            result = function(*args, **kwargs)
            seconds = time.perf_counter() - start
        return result, seconds - sum(compiling)

    def on_start(self, happening: event.Event) -> None:
        if not self._announced:
            self._announced = True
            say("Compiling kernels for this machine; later runs skip this...")

    def on_end(self, happening: event.Event) -> None:
        pass
