"""What a long fit notes down as it goes, so that another process can carry on."""

import time
from collections.abc import Callable
from typing import Any


class Journal:
    """Results of finished steps, and the state of the step in hand. By default nothing is written.

    `write` is called with them when at least `every` seconds have passed since its last call.
    """

    def __init__(
        self,
        done: dict[str, Any] | None = None,
        state: dict[str, Any] | None = None,
        write: Callable[[dict[str, Any], dict[str, Any]], None] | None = None,
        every: float = 0,
    ) -> None:
        self.done, self.state, self.every = done or {}, state or {}, every
        self._write, self._written = write, time.monotonic()

    def once(self, name: str, step: Callable[[], Any]) -> Any:
        """Return `step()`, or what it returned in the run that was interrupted."""
        if name not in self.done:
            self.done[name] = step()
            self.note(dict)
        return self.done[name]

    def note(self, state: Callable[..., dict[str, Any]], **more: Any) -> None:
        """Write `state(**more)` if it is time to. A resumed run finds it in `self.state`."""
        if self._write and time.monotonic() - self._written >= self.every:
            self._write(self.done, state(**more))
            self._written = time.monotonic()
