"""Local worker processes: Pebble's pool, which outlives a crash and can stop one job.

Its processes are loky's, since those need no main guard in a script.
"""

import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, Any, cast

from joblib.externals.loky.backend.context import LokyContext
from joblib.externals.loky.backend.process import LokyProcess
from joblib.externals.loky.backend.utils import kill_process_tree
from pebble import ProcessPool
from tqdm import tqdm

from ..recovery.adapter import Method
from . import reaper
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
    def __init__(self, ids: IO[bytes], **options: Any) -> None:
        super().__init__(**options)
        self._ids = ids

    def start(self) -> None:
        """Start, and tell the reaper."""
        ids = self.__dict__.pop("_ids")  # the rest is pickled for the new process
        super().start()
        ids.write(b"%d\n" % self.pid)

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
    env = dict.fromkeys(_THREAD_LIMITS, str(threads)) | quiet
    command = [sys.executable, "-P", reaper.__file__]
    with subprocess.Popen(command, bufsize=0, stdin=subprocess.PIPE, start_new_session=True) as ids:
        context: Any = LokyContext()
        context.Process = partial(_Process, cast(IO[bytes], ids.stdin), env=env)
        pool = ProcessPool(count, 0, _start, (pickle.dumps(methods), preloaded), context)
        try:
            yield pool
        finally:
            pool.stop()
            pool.join()


def _start(methods: bytes, preloaded: list[bytes]) -> None:
    tqdm.set_lock(threading.RLock())  # its default is a semaphore, which a killed worker leaks
    for pickled in preloaded:
        with suppress(Exception):  # its rows will report it
            pickle.loads(pickled)
    warm_up(pickle.loads(methods))
