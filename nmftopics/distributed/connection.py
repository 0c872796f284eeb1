"""Reach a Dask cluster that the user runs. Nothing here starts one, or listens on any port."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ..core import say
from ..core.version import package

if TYPE_CHECKING:
    from distributed import Client


@contextmanager
def connected(scheduler: "str | Client") -> Iterator["Client"]:
    """Give a client for a scheduler's address, or the client that is given."""
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("a scheduler needs Dask: pip install 'nmftopics[cluster]'") from None
    if isinstance(scheduler, Client):
        yield scheduler
    elif isinstance(scheduler, str) and scheduler:
        with Client(scheduler, timeout=10, set_as_default=False) as client:
            yield client
    else:
        raise ValueError(f"scheduler must be an address or a Dask Client; got {scheduler!r}")


def checked_workers(client: "Client") -> dict[str, int]:
    """Return each worker's threads, once there is a worker. All must have this nmftopics."""
    while True:
        if not (threads := client.nthreads()):
            say("Waiting for a Dask worker...")
            client.wait_for_workers(1)
        versions = client.run(package, on_error="return")
        # An OSError is from a worker that has just left.
        versions = {w: v for w, v in versions.items() if not isinstance(v, OSError)}
        for worker, theirs in versions.items():
            if theirs != package():
                raise ValueError(f"the worker {worker} has nmftopics {theirs}, not {package()}")
        if present := {worker: threads[worker] for worker in sorted(threads.keys() & versions)}:
            return present
