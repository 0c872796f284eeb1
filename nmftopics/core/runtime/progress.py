"""Progress bars, shown in a terminal or notebook and silent in a pipe; and notices."""

import os
import sys
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from typing import Any

from tqdm.std import TqdmDefaultWriteLock, tqdm


def progress(label: str, total: int | None, unit: str = "it") -> tqdm:
    """Return a tqdm bar that appears only if the work lasts, and clears itself."""
    notebook = "ipykernel" in sys.modules
    hidden = False if notebook else None  # None: hidden unless on a terminal
    if os.environ.get("TQDM_DISABLE"):  # tqdm's own switch, which only sets its default
        hidden = True
    bar = _bar_class(notebook)
    return bar(desc=label, total=total, unit=unit, disable=hidden, leave=False, delay=1, miniters=1)


def say(message: str) -> None:
    """Print a notice to standard error. A console that is closed or full stops no work."""
    with suppress(OSError, ValueError):
        print(message, file=sys.stderr)


@cache
def _bar_class(notebook: bool) -> type[tqdm]:
    base: Any = tqdm
    if notebook and find_spec("ipywidgets"):  # without them, importing tqdm.auto warns
        from tqdm import auto

        base = auto.tqdm
    # With miniters=1 the monitor thread has no job.
    bar: Any = type("Bar", (base,), {"monitor_interval": 0})
    # The default adds a semaphore, which a killed process would leak.
    bar.set_lock(TqdmDefaultWriteLock.th_lock)
    return bar
