"""A local process that runs one job at a time, so that a crash costs only that job."""

import io
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from typing import Any

import numba
import numpy as np
import psutil
from joblib.externals.loky.backend import get_context
from joblib.externals.loky.backend.utils import kill_process_tree
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from ..core.threads import core_count
from .job import Result, failure, run_pickled

_THREAD_LIMITS = (
    "LOKY_MAX_CPU_COUNT",  # n_jobs=-1 reads this, also inside a user's function
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


class Worker:
    """A process held to `threads` threads. A fork has its imports and kernels loaded already."""

    def __init__(self, threads: int, fork: bool) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        limits = dict.fromkeys(_THREAD_LIMITS, str(threads))
        arguments = theirs, os.getpid(), threads
        self._process: Any
        if fork:
            self._process = multiprocessing.get_context("fork").Process(
                target=_serve_forked, args=(limits, *arguments)
            )
        else:  # unlike the standard library's, loky's processes need no main guard
            limits["NUMBA_NUM_THREADS"] = str(threads)
            self._process = get_context("loky").Process(target=_serve, args=arguments, env=limits)
        with theirs:
            self._process.start()

    @property
    def alive(self) -> bool:
        """Whether the process is there."""
        return self._process.is_alive()

    def send(self, job: bytes) -> None:
        """Hand over a pickled job."""
        with suppress(OSError):  # it has died, which `result` will report
            self.pipe.send_bytes(job)

    def result(self) -> Result | None:
        """Return the result of the job in hand, or None while it runs."""
        alive = self.alive  # asked first, so that a last result is not missed
        with suppress(EOFError, OSError):
            if self.pipe.poll():
                return self.pipe.recv()
            if alive:
                return None
        self.stop()
        return {"failure": "its worker process died: a crash, or out of memory"}

    def stop(self) -> None:
        """End the process, and any that it started."""
        if self.alive:
            kill_process_tree(self._process)
        self.pipe.close()


def start_workers(count: int, threads: int) -> Iterator[Worker]:
    """Yield workers as they start: forks, if that is safe."""
    fork = can_fork()
    with _blas_restarted() if fork else nullcontext():
        yield from (Worker(threads, fork) for _ in range(count))


def can_fork() -> bool:
    """Tell whether a fork is safe: on Linux, with no other thread that might hold a lock."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return False
    with suppress(ValueError):
        numba.threading_layer()  # once started, it may abort in a fork
        return False
    # OpenBLAS ends its own threads at a fork, so the others can be counted only after one.
    with warnings.catch_warnings(action="ignore"), suppress(OSError), _blas_restarted():
        if (child := os.fork()) == 0:
            os._exit(0)
        os.waitpid(child, 0)
        return psutil.Process().num_threads() == 1
    return False


def _blas_restarted() -> Any:
    """Return a context to fork in. Leaving it sets the thread count, which restarts the threads.

    Left to restart by itself, OpenBLAS 0.3.30 deadlocks in the caller's next LU factorisation.
    """
    return threadpool_limits(1, user_api="blas")


def _serve_forked(limits: dict[str, str], pipe: Any, parent: int, threads: int) -> None:
    """Give a fork the state of a new process, then serve. Each job limits the loaded BLAS."""
    os.environ.update(limits)
    core_count.cache_clear()
    numba.set_num_threads(min(threads, numba.get_num_threads()))
    np.random.seed()  # noqa: NPY002 (or unseeded methods would draw alike in every worker)
    _serve(pipe, parent, threads)


def _serve(pipe: Any, parent: int, threads: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    sys.stderr = _NoTerminal(io.FileIO(2, "w", closefd=False), errors="replace", write_through=True)
    tqdm.set_lock(threading.RLock())  # its default is a semaphore, which a killed worker leaks
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()
    with suppress(EOFError, OSError):  # the parent has gone
        while True:
            job = pipe.recv_bytes()
            try:
                result = run_pickled(job, threads)
            except BaseException as error:
                result = failure("worker", error)
            print(end="", flush=True)  # what the job printed, since a worker is ended by a kill
            pipe.send(result)


def _die_with(parent: int) -> None:
    try:
        psutil.Process(parent).wait()
    finally:
        os._exit(1)


class _NoTerminal(io.TextIOWrapper):
    """Keeps a worker's progress bars from drawing over the run's."""

    def isatty(self) -> bool:
        return False
