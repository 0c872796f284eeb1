"""One fit: draw the data, run the method, apply the measures. This is what a worker does."""

import pickle
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import nmftopics

from ..core import Corpus
from ..core.runtime.threads import blas_limit
from ..generators.families import generate
from ..metrics.evaluate import evaluate
from ..metrics.fit import Fit, Truth, converged
from ..metrics.measures import STANDARD
from ..recovery.adapter import Method, Observed
from .column import Column
from .data import Data

Result = dict[str, Any]
_STANDARD = [Column.named(name) for name in STANDARD]


@dataclass(frozen=True)
class Job:
    """A source's `draw`, a seed, a method (or none) and the measures."""

    draw: Callable[..., Truth]
    seed: int
    method: Method | None
    sees_truth: bool
    measures: tuple[Column, ...]

    def run(self, threads: int) -> Result:
        """Return the row's results. Whatever goes wrong costs only what depends on it.

        `failure` names the source or the method first, and then each measure that raised.
        """
        result: Result = {"threads": threads, "version": nmftopics.__version__}
        stopped: dict[str, BaseException] = {}
        raised: dict[str, BaseException] = {}

        def apply(measures: Iterable[Column], fit: Fit) -> None:
            values = evaluate(truth, fit, measures, raised).values
            result.update({label: value for label, value in values.items() if value is not None})

        stage = "source"
        try:
            with blas_limit(1):
                truth: Any = self.draw(seed=self.seed, n_jobs=threads)
                observed = truth.corpus if hasattr(truth, "corpus") else truth.matrix
                if isinstance(observed, Corpus):
                    result["fingerprint"] = observed.fingerprint
                apply((m for m in self.measures if not m.needs_fit), Fit())
                if self.method is not None:
                    stage = "method"
                    fit = self._fit(self.method, truth, observed, threads)
                    result["topics_found"] = None if fit.B is None else fit.B.shape[1]
                    result["converged"] = converged(fit.model)
                    result |= {"C_from": fit.C_from, "seconds": fit.seconds}
                    apply((m for m in (*_STANDARD, *self.measures) if m.needs_fit), fit)
        except (Exception, SystemExit) as error:
            stopped[stage] = error
        errors = stopped | {f"measure {label}": error for label, error in raised.items()}
        return result | failure(errors) if errors else result

    def _fit(self, method: Method, truth: Truth, observed: Observed, threads: int) -> Fit:
        B, r = getattr(truth, "B", None), getattr(truth, "r", None)
        if r is None and B is not None:
            r = B.shape[1]
        with blas_limit(threads):
            return method.fit(truth if self.sees_truth else observed, r, self.seed, threads)


def failure(errors: Mapping[str, BaseException]) -> Result:
    """Return the result that records each stage's error, on one line."""
    parts, previous = [], None
    for stage, error in errors.items():
        reason = " ".join(f"{type(error).__name__}: {error}".split())
        parts.append(f"{stage}: {'the same' if reason == previous else reason}")
        previous = reason
    return {"failure": "; ".join(parts)}


def run_pickled(payload: bytes, threads: int) -> Result:
    """Run a job sent as bytes, so that code which a worker cannot import fails only its rows."""
    return pickle.loads(payload).run(threads)


def warm_up(methods: list[Method]) -> None:
    """Run our own methods on a toy corpus, to compile or load their kernels."""
    toy = generate("lda", d=300, r=4, n=200, m=40, seed=0, n_jobs=1)
    toy_fit = Method("fold-in", lambda *_: toy.B).fit(toy.corpus, 4, 0)
    evaluate(Data(B=toy.B, C=toy.C, test=toy.corpus), toy_fit, STANDARD)
    for method in methods:
        with suppress(Exception):  # the real rows will report it
            method.fit(toy.corpus, 4, 0)
