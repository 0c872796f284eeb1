"""Threads for kernels. Work is cut up by the data alone, so results never depend on `n_jobs`."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, Self, TypeVar

import joblib
import numpy as np
from threadpoolctl import ThreadpoolController

from .. import checks

T = TypeVar("T")
core_count = cache(joblib.cpu_count)

_lock = threading.Lock()
_limits: dict[int, list[int]] = {}  # the limits that each thread is inside, innermost last
_original: dict[str, int] = {}  # each BLAS library's threads before any of them


class Workers:
    """A pool of `n_jobs` threads, the caller's included: None is 1, and -1 is every core."""

    def __init__(self, n_jobs: int | None = None) -> None:
        n_jobs = 1 if n_jobs is None else checks.whole("n_jobs", n_jobs, low=-1024, high=1024)
        if n_jobs == 0:
            raise ValueError("n_jobs must be a number of threads, or -1 for every core; got 0")
        self.count = n_jobs if n_jobs > 0 else max(1, core_count() + 1 + n_jobs)
        self._pool = ThreadPoolExecutor(max(1, self.count - 1))
        self._stopped = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopped = True  # after Ctrl-C, threads finish only the item in hand
        self._pool.shutdown()

    def map(self, function: Callable[[Any], T], items: Iterable[Any]) -> list[T]:
        """Return `function` of each item, in order. Keep each call well under a second."""
        items = list(items)
        results: list[Any] = [None] * len(items)
        count = max(1, min(self.count, len(items)))

        def share(first: int) -> None:
            for i in range(first, len(items), count):
                if not self._stopped:
                    results[i] = function(items[i])

        others = [self._pool.submit(share, first) for first in range(1, count)]
        share(0)
        for other in others:
            other.result()
        return results


@contextmanager
def own_threads(n_jobs: int | None) -> Iterator[Workers]:
    """Give a pool of workers and hold BLAS to one thread, since its bits depend on the count."""
    with blas_limit(1), Workers(n_jobs) as workers:
        yield workers


@contextmanager
def blas_limit(threads: int) -> Iterator[None]:
    """Hold BLAS and OpenMP to so many threads.

    BLAS has one setting for the whole process. While several threads ask, the lowest limit holds,
    and the last thread to leave restores the setting. OpenMP's is the calling thread's own.
    """
    me, libraries = threading.get_ident(), _libraries(len(sys.modules))
    # Outermost, as threadpoolctl lets only one thread set BLAS until that thread leaves a limit.
    with libraries.select(user_api="openmp").limit(limits=threads):
        try:
            with _lock:
                _limits.setdefault(me, []).append(threads)
                _apply_limits()
            yield
        finally:
            with _lock:
                _limits[me].pop()
                if not _limits[me]:
                    del _limits[me]
                _apply_limits()


def _apply_limits() -> None:
    lowest = min((own[-1] for own in _limits.values()), default=None)
    for library in _libraries(len(sys.modules)).select(user_api="blas").lib_controllers:
        original = _original.setdefault(library.filepath, library.num_threads)
        library.set_num_threads(lowest or original)
    if lowest is None:
        _original.clear()


@lru_cache(maxsize=1)
def _libraries(modules: int) -> ThreadpoolController:
    """Search for libraries again only after an import, which may have loaded one."""
    return ThreadpoolController()


def spans(offsets: np.ndarray, parts: int) -> list[slice]:
    """Cut rows into at most `parts` nonempty runs of about equal work.

    `offsets[j]` is the work before row j and `offsets[-1]` the total, as in a CSR `indptr`.
    """
    cuts = np.searchsorted(offsets, np.linspace(offsets[0], offsets[-1], parts + 1)[1:-1])
    return [slice(a, b) for a, b in pairwise([0, *cuts.tolist(), len(offsets) - 1]) if a < b]


def even_spans(rows: int, size: int) -> list[slice]:
    """Cut `rows` rows into runs of `size`."""
    size = max(1, size)
    return [slice(a, min(a + size, rows)) for a in range(0, rows, size)]
