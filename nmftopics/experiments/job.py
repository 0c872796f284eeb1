"""One fit: draw the data, run the method, apply the measures. This is what a worker does."""

import io
import pickle
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import cloudpickle

import nmftopics

from ..core.corpus import Corpus
from ..core.runtime.threads import blas_limit
from ..generators.families import generate
from ..recovery.adapter import Fit, Method
from .data import Data
from .measures import MEASURES, STANDARD, Measure

Result = dict[str, Any]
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
        """Return the row's results. Whatever goes wrong costs only what depends on it.

        `failure` names the source or the method first, and then each measure that raised.
        """
        result: Result = {"threads": threads, "version": nmftopics.__version__}
        failures: dict[str, BaseException] = {}

        def apply(measures: Iterable[Measure], fit: Fit | None) -> None:
            for measure in measures:
                try:
                    if (value := measure(truth, fit)) is not None:
                        result[measure.label] = value
                except (Exception, SystemExit) as error:
                    failures[f"measure {measure.label}"] = error

        stage = "source"
        try:
            with blas_limit(1):
                truth = self.draw(seed=self.seed, n_jobs=threads)
                observed = truth.corpus if hasattr(truth, "corpus") else truth.matrix
                if isinstance(observed, Corpus):
                    result["fingerprint"] = observed.fingerprint
                apply((m for m in self.measures if not m.needs_fit), None)
                if self.method is not None:
                    stage = "method"
                    fit = self._fit(self.method, truth, observed, threads)
                    found = None if fit.B is None else fit.B.shape[1]
                    result |= {"topics_found": found, "C_from": fit.C_from, "seconds": fit.seconds}
                    apply((m for m in (*_STANDARD, *self.measures) if m.needs_fit), fit)
        except (Exception, SystemExit) as error:
            failures = {stage: error} | failures
        return result | failure(failures) if failures else result

    def _fit(self, method: Method, truth: Any, observed: Any, threads: int) -> Fit:
        B, r = getattr(truth, "B", None), getattr(truth, "r", None)
        if r is None and B is not None:
            r = B.shape[1]
        with blas_limit(threads):
            return method.fit(truth if self.sees_truth else observed, r, self.seed, threads)


def failure(errors: Mapping[str, BaseException]) -> Result:
    """Return the result that records each stage's error, on one line."""
    reasons = [" ".join(f"{type(error).__name__}: {error}".split()) for error in errors.values()]
    short = ["the same" if reasons[k - 1 : k] == [text] else text for k, text in enumerate(reasons)]
    return {"failure": "; ".join(map("{}: {}".format, errors, short))}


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
    toy_fit = Method("fold-in", lambda *_: toy.B).fit(toy.corpus, 4, 0)
    for measure in _STANDARD:
        measure(Data(B=toy.B, C=toy.C, test=toy.corpus), toy_fit)
    for method in methods:
        with suppress(Exception):  # the real rows will report it
            method.fit(toy.corpus, 4, 0)
