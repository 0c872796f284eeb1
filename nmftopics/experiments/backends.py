"""Where jobs run: in this process, on local worker processes, or on a Dask cluster."""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, closing
from multiprocessing import connection
from typing import Any

from ..distributed.connection import checked_workers, connected
from ..recovery.adapter import Method
from ..recovery.methods import REPRESENTATIONS
from .job import Job, Pickler, Result, failure, run_pickled, warm_up
from .worker import Worker, can_fork, start_workers

Jobs = dict[str, Job]
Results = Generator[tuple[str, Result], None, None]


def in_process(jobs: Jobs) -> Results:
    """Run the jobs here, on one thread."""
    warm_up(_to_warm(jobs))
    for key, job in jobs.items():
        yield key, job.run(1)


def on_cores(jobs: Jobs, cores: int, timed: bool) -> Results:
    """Run the jobs on worker processes that share out `cores` threads."""
    count = 1 if timed else min(cores, len(jobs))
    if can_fork():  # forks inherit the kernels. Representations have none, and JAX starts threads
        warm_up([m for m in _to_warm(jobs) if m.target not in REPRESENTATIONS.values()])
    waiting, running, pickled = deque(jobs), dict[Worker, str](), Pickler()
    workers: list[Worker] = []  # new for each run: old ones would hold old versions of user code
    try:
        while waiting or running:
            finished = []
            if len(running) == count or not waiting:
                connection.wait([worker.pipe for worker in running], timeout=0.5)
            for worker in list(running):
                if (result := worker.result()) is not None:
                    finished.append((running.pop(worker), result))
            workers = [worker for worker in workers if worker in running or worker.alive]
            if waiting and len(workers) < count:
                workers.extend(start_workers(count - len(workers), cores // count))
            for worker in [worker for worker in workers if worker not in running][: len(waiting)]:
                key = waiting.popleft()
                try:
                    worker.send(pickled(jobs[key]))
                    running[worker] = key
                except Exception as error:  # the job cannot be pickled
                    finished.append((key, failure("worker", error)))
            yield from finished  # last, so that no worker waits while they are saved
    finally:
        for worker in workers:
            worker.stop()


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

        completed = _completed(executor, jobs, window)
        for key, future in stack.enter_context(closing(completed)):
            if future.cancelled():
                raise ConnectionError("the Dask scheduler was lost, or cancelled the work")
            yield key, _result(future)


def _completed(
    executor: Any, jobs: Jobs, window: Callable[[], int]
) -> Generator[tuple[str, Future], None, None]:
    """Yield jobs as they finish, with `window()` in hand."""
    queue, running, pickled = deque(jobs), dict[Future, str](), Pickler()
    while running or queue:
        for _ in range(min(len(queue), window() - len(running))):
            key = queue.popleft()
            try:
                future = executor.submit(run_pickled, pickled(jobs[key]), 1)
            except Exception as error:  # the job cannot be pickled
                future = Future()
                future.set_exception(error)
            running[future] = key
        for future in wait(running, timeout=0.5, return_when=FIRST_COMPLETED).done:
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
