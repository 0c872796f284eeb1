"""Local worker processes: Pebble's pool, which outlives a crash and can stop one job.

Its processes are loky's, since those need no main guard in a script.
"""

import os
import pickle
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

import psutil
from joblib.externals.loky.backend.context import LokyContext
from joblib.externals.loky.backend.process import LokyProcess
from joblib.externals.loky.backend.utils import kill_process_tree
from pebble import ProcessPool
from tqdm import tqdm

from ..recovery.adapter import Method
from .job import warm_up

_THREAD_LIMITS = (
    "LOKY_MAX_CPU_COUNT",  # n_jobs=-1 reads this, also inside a user's function
    "NUMBA_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


class _Process(LokyProcess):
    def terminate(self) -> None:
        """End at once, even inside native code, with any process that a method started."""
        kill_process_tree(self)


@contextmanager
def process_pool(
    count: int, threads: int, methods: list[Method], preloaded: list[bytes]
) -> Iterator[ProcessPool]:
    """Give `count` new processes of `threads` threads each, which end with the block or with us.

    Before its first job, each unpickles `preloaded` and warms up `methods`.
    """
    quiet = {"TQDM_DISABLE": "1", "PYTHONUNBUFFERED": "1"}  # a kill must not lose what was printed
    context: Any = LokyContext()
    context.Process = partial(_Process, env=dict.fromkeys(_THREAD_LIMITS, str(threads)) | quiet)
    reader, writer = context.Pipe(duplex=False)
    pool = ProcessPool(count, 0, _start, (reader, pickle.dumps(methods), preloaded), context)
    with reader, writer:
        try:
            yield pool
        finally:
            pool.stop()
            pool.join()


def _start(parent: Connection, methods: bytes, preloaded: list[bytes]) -> None:
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    tqdm.set_lock(threading.RLock())  # its default is a semaphore, which a killed worker leaks
    for pickled in preloaded:
        with suppress(Exception):  # its rows will report it
            pickle.loads(pickled)
    warm_up(pickle.loads(methods))


def _end_with(parent: Connection) -> None:
    """Wait until the pipe closes, as it does however the parent ends."""
    with suppress(EOFError, OSError):
        parent.recv_bytes()
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            child.kill()
    os._exit(1)
