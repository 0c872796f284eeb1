"""Where jobs run: in this process, on local worker processes, or on a Dask cluster."""

import io
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

import cloudpickle
import psutil
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor
from tqdm import tqdm

from ..distributed.connection import checked_workers, connected
from ..recovery.adapter import Method
from .job import Job, Result, failure, run_pickled, warm_up

Jobs = dict[str, Job]
Results = Generator[tuple[str, Result], None, None]
_THREAD_LIMITS = (
    "LOKY_MAX_CPU_COUNT",  # n_jobs=-1 reads this, also inside a user's function
    "NUMBA_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


def in_process(jobs: Jobs) -> Results:
    """Run the jobs here, on one thread."""
    warm_up(_to_warm(jobs))
    for key, job in jobs.items():
        yield key, job.run(1)


def on_cores(jobs: Jobs, cores: int, timed: bool) -> Results:
    """Run the jobs on worker processes that share out `cores` threads.

    A job that kills its worker takes those in hand with it, so these are then tried one by one.
    """
    count = 1 if timed else min(cores, len(jobs))
    waiting, suspects = deque(jobs), deque[str]()
    threads, methods = cores // count, _to_warm(jobs)
    while waiting or suspects:
        alone = bool(suspects)
        # New workers for each run: old ones would hold old versions of a user's modules.
        pool = ProcessPoolExecutor(
            1 if alone else count,
            initializer=_start_worker,
            initargs=(os.getpid(),),
            env=dict.fromkeys(_THREAD_LIMITS, str(threads)),
        )
        window = 1 if alone or timed else 2 * count
        try:
            pool.submit(warm_up, methods).result()
            queue = suspects if alone else waiting
            for key, future in _completed(pool, jobs, queue, threads, partial(int, window)):
                if not isinstance(future.exception(), BrokenProcessPool):
                    yield key, _result(future)
                elif window == 1:
                    yield key, {"failure": "its worker process died: a crash, or out of memory"}
                else:
                    suspects.append(key)
        finally:
            pool.shutdown(kill_workers=True)


def on_cluster(jobs: Jobs, scheduler: Any, timed: bool) -> Results:
    """Run the jobs through a Dask client or a scheduler's address, one thread each."""
    with ExitStack() as stack:
        client = stack.enter_context(connected(scheduler))
        hosts = {worker.rpartition(":")[0]: worker for worker in checked_workers(client)}
        executor = client.get_executor(pure=False)
        stack.callback(executor.shutdown, wait=False)  # cancels what is left
        methods = _to_warm(jobs)
        client.gather(
            [
                client.submit(warm_up, methods, workers=[w], allow_other_workers=True, pure=False)
                for w in hosts.values()
            ]
        )

        def window() -> int:
            return 1 if timed else 4 * max(1, sum(client.nthreads().values()))

        completed = _completed(executor, jobs, deque(jobs), 1, window)
        for key, future in stack.enter_context(closing(completed)):
            if future.cancelled():
                raise ConnectionError("the Dask scheduler was lost, or cancelled the work")
            yield key, _result(future)


def _completed(
    executor: Any, jobs: Jobs, queue: deque[str], threads: int, window: Callable[[], int]
) -> Generator[tuple[str, Future], None, None]:
    """Yield jobs as they finish, with `window()` in hand; stop taking more if the pool breaks."""
    running: dict[Future, str] = {}
    broken = False
    while running or (queue and not broken):
        for _ in range(0 if broken else min(len(queue), window() - len(running))):
            key = queue.popleft()
            try:
                future = executor.submit(run_pickled, cloudpickle.dumps(jobs[key]), threads)
            except Exception as error:  # the pool has just broken, or the job cannot be pickled
                future = Future()
                future.set_exception(error)
            running[future] = key
        for future in wait(running, timeout=0.5, return_when=FIRST_COMPLETED).done:
            broken |= not future.cancelled() and isinstance(future.exception(), BrokenProcessPool)
            yield running.pop(future), future


def _result(future: Future) -> Result:
    error = future.exception()
    return failure("worker", error) if error else future.result()


def _to_warm(jobs: Jobs) -> list[Method]:
    """Return our estimators, once for each choice of the options that can select a kernel."""
    return list({repr(method): method for method in _toy_methods(jobs)}.values())


def _toy_methods(jobs: Jobs) -> Iterator[Method]:
    for method in (job.method for job in jobs.values() if job.method):
        kind = method.target if isinstance(method.target, type) else type(method.target)
        if kind.__module__.startswith("nmftopics."):
            options = {k: v for k, v in method.params.items() if isinstance(v, str | bool)}
            yield Method("", kind, options)


class _NoTerminal(io.TextIOWrapper):
    """Keeps a worker's progress bars from drawing over the run's."""

    def isatty(self) -> bool:
        return False


def _start_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    sys.stderr = _NoTerminal(io.FileIO(2, "w", closefd=False), errors="replace", write_through=True)
    tqdm.set_lock(threading.RLock())  # its default is a semaphore, which a killed worker leaks

    def die_with_parent() -> None:
        try:
            psutil.Process(parent).wait()
        finally:
            os._exit(1)

    threading.Thread(target=die_with_parent, daemon=True).start()
