"""Where jobs run: in this process, on local worker processes, or on a Dask cluster."""

from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, closing, suppress
from typing import TYPE_CHECKING

import cloudpickle
from pebble import ProcessExpired

from ..distributed.connection import checked_workers, connected
from ..recovery.adapter import Method, settings
from ..recovery.methods import METHODS
from .job import Job, Result, failure, run_pickled, warm_up
from .pool import process_pool

if TYPE_CHECKING:
    from distributed import Client

Jobs = dict[str, Job]
Results = Generator[tuple[str, Result], None, None]


def in_process(jobs: Jobs) -> Results:
    """Run the jobs here, on one thread."""
    warm_up(_to_warm(jobs))
    for key, job in jobs.items():
        yield key, job.run(1)


def on_cores(jobs: Jobs, cores: int, timed: bool, timeout: float | None) -> Results:
    """Run the jobs on worker processes that share out `cores` threads."""
    count = 1 if timed else min(cores, len(jobs))
    methods, preloaded = _to_warm(jobs), []
    if timeout:  # imports and compilation must not count against it, so workers do them first
        distinct = {job.method.label: job.method for job in jobs.values() if job.method}
        for method in distinct.values():
            with suppress(Exception):  # its rows will report it
                preloaded.append(cloudpickle.dumps(method))
        if any(job.method and not _is_ours(job.method) for job in jobs.values()):
            methods += [Method("", kind) for kind in METHODS.values()]  # it may call any of these
    with process_pool(count, cores // count, methods, preloaded) as pool:

        def submit(payload: bytes) -> Future:
            return pool.submit(run_pickled, timeout, payload, cores // count)

        for key, future in _completed(submit, jobs, lambda: 2 * count):
            if isinstance(error := future.exception(), ProcessExpired):
                yield key, {"failure": "its worker process died: a crash, or out of memory"}
            elif isinstance(error, TimeoutError):
                yield key, {"failure": f"timeout: it was stopped after {timeout:g} seconds"}
            else:
                yield key, _result(future)


def on_cluster(jobs: Jobs, scheduler: "str | Client", timed: bool) -> Results:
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

        completed = _completed(lambda job: executor.submit(run_pickled, job, 1), jobs, window)
        for key, future in stack.enter_context(closing(completed)):
            if future.cancelled():
                raise ConnectionError("the Dask scheduler was lost, or cancelled the work")
            yield key, _result(future)


def _completed(
    submit: Callable[[bytes], Future], jobs: Jobs, window: Callable[[], int]
) -> Generator[tuple[str, Future], None, None]:
    """Yield jobs as they finish, with at most `window()` of them submitted at a time."""
    queue, running = deque(jobs), dict[Future, str]()
    while running or queue:
        for _ in range(min(len(queue), window() - len(running))):
            key = queue.popleft()
            try:
                future = submit(cloudpickle.dumps(jobs[key]))
            except Exception as error:  # the job cannot be pickled
                future = Future()
                future.set_exception(error)
            running[future] = key
        for future in wait(running, timeout=0.5, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future


def _result(future: Future) -> Result:
    error = future.exception()
    return failure({"worker": error}) if error else future.result()


def _to_warm(jobs: Jobs) -> list[Method]:
    """Return our estimators, once for each choice of the options that can select a kernel."""
    found = {}
    for job in jobs.values():
        if (method := job.method) and _is_ours(method):
            own = {} if method.target is method.kind else settings(method.target)
            options = {k: v for k, v in (own | method.params).items() if isinstance(v, str | bool)}
            found[method.kind, repr(options)] = Method("", method.kind, options)
    return list(found.values())


def _is_ours(method: Method) -> bool:
    return method.kind.__module__.startswith("nmftopics.")
