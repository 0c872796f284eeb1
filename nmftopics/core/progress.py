"""Progress bars: shown in a terminal or notebook, silent in a pipe."""

import sys
from functools import cache
from importlib.util import find_spec
from typing import Any

from tqdm.std import TqdmDefaultWriteLock, tqdm


def progress(label: str, total: int | None, unit: str = "it") -> Any:
    """Return a tqdm bar that appears only if the work lasts, and clears itself."""
    notebook = "ipykernel" in sys.modules
    hidden = False if notebook else None  # None: hidden unless on a terminal
    bar = _bar_class(notebook)
    return bar(desc=label, total=total, unit=unit, disable=hidden, leave=False, delay=1, miniters=1)


@cache
def _bar_class(notebook: bool) -> Any:
    base: Any = tqdm
    if notebook and find_spec("ipywidgets"):  # without them, importing tqdm.auto warns
        from tqdm import auto

        base = auto.tqdm
    # With miniters=1 the monitor has no job, and its thread would keep the runner from forking.
    bar: Any = type("Bar", (base,), {"monitor_interval": 0})
    # The default adds a semaphore, which a forked worker could be killed while holding.
    bar.set_lock(TqdmDefaultWriteLock.th_lock)
    return bar
