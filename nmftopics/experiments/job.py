"""One fit: draw the data, run the method, apply the measures. This is what a worker does."""

import copy
import io
import pickle
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import cloudpickle
from threadpoolctl import ThreadpoolController

import nmftopics

from ..core.corpus import Corpus
from ..generators.families import generate
from ..metrics.recovery import recovery_error
from ..recovery.adapter import Method
from .measures import MEASURES, STANDARD, Measure

Result = dict[str, Any]
_libraries = cache(ThreadpoolController)
_STANDARD = [Measure(name, MEASURES[name]) for name in STANDARD]


@dataclass(frozen=True)
class Job:
    """A source's `draw`, a seed, a method (or none) and the measures."""

    draw: Callable[..., Any]
    seed: int
    method: Method | None
    sees_truth: bool
    measures: tuple[Measure, ...]

    def run(self, threads: int) -> Result:
        """Return the row's results. Whatever goes wrong becomes its `failure`."""
        result: Result = {"threads": threads, "version": nmftopics.__version__}
        stage = "source"
        try:
            with _libraries().limit(limits=1):
                truth, fit = self.draw(seed=self.seed, n_jobs=threads), None
                observed = truth.corpus if hasattr(truth, "corpus") else truth.matrix
                if isinstance(observed, Corpus):
                    result["fingerprint"] = observed.fingerprint
                # Measures of the data come first, so that a failed row still has them.
                for measure in (m for m in self.measures if not m.needs_fit):
                    stage = f"measure {measure.label}"
                    result[measure.label] = measure(truth, None)
                if self.method is None:
                    return result
                stage = "method"
                fit = self._fit(self.method, truth, observed, threads)
                found = None if fit.B is None else fit.B.shape[1]
                scores = {"topics_found": found, "C_from": fit.C_from, "seconds": fit.seconds}
                for measure in (m for m in (*_STANDARD, *self.measures) if m.needs_fit):
                    stage = f"measure {measure.label}"
                    if (value := measure(truth, fit)) is not None:
                        scores[measure.label] = value
            return result | scores
        except (Exception, SystemExit) as error:
            return result | failure(stage, error)

    def _fit(self, method: Method, truth: Any, observed: Any, threads: int) -> Any:
        B = getattr(truth, "B", None)
        r = getattr(truth, "r", None if B is None else B.shape[1])
        # A copy, so that a method which writes to its input harms no measure and no other method.
        given = truth if self.sees_truth else copy.deepcopy(observed)
        with _libraries().limit(limits=threads):
            fit = method.fit(given, r, self.seed, threads)
        if B is not None and fit.B is not None:
            fit.error = recovery_error(B, fit.B, getattr(truth, "C", None), fit.C)
        return fit


def failure(stage: str, error: BaseException) -> Result:
    """Return the result that records an error, on one line."""
    return {"failure": " ".join(f"{stage}: {type(error).__name__}: {error}".split())}


class Pickler:
    """Turns jobs into bytes. Neighbours that differ only in their seed share the slow part."""

    def __init__(self) -> None:
        self._last: Job | None = None
        self._bytes = b""

    def __call__(self, job: Job) -> bytes:
        """Return what `run_pickled` takes."""
        shared = (name for name in vars(job) if name != "seed")
        if not self._last or any(getattr(job, k) is not getattr(self._last, k) for k in shared):
            self._bytes, self._last = cloudpickle.dumps(job), job
        return pickle.dumps(job.seed) + self._bytes


def run_pickled(payload: bytes, threads: int) -> Result:
    """Run a job sent as bytes, so that code which a worker cannot import fails only its rows."""
    stream = io.BytesIO(payload)
    seed = pickle.load(stream)
    return replace(pickle.load(stream), seed=seed).run(threads)


def warm_up(methods: list[Method]) -> None:
    """Run our own methods on a toy corpus, to compile or load their kernels."""
    toy = generate("lda", d=300, r=4, n=200, m=40, seed=0, n_jobs=1)
    Method("fold-in", lambda *_: toy.B).fit(toy.corpus, 4, 0)
    for method in methods:
        with suppress(Exception):  # the real rows will report it
            method.fit(toy.corpus, 4, 0)
