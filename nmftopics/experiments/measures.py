"""The table of measures.

An entry is `function(truth, fit, **params)`, or `function(truth, **params)` if it needs no method;
params have defaults or are keyword-only. It returns a number, a bool for a success, a small array
to keep for a figure, or None where it does not apply. `plots.intervals.RANGES` has their ranges.
"""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..metrics.clusters import largest_component_mass
from ..metrics.coherence import coherence
from ..metrics.perplexity import perplexity
from ..metrics.ranking import mean_average_precision, precision_recall
from ..metrics.recovery import recovery_error
from ..metrics.subspace import subspace_angle
from ..recovery.adapter import Fit
from . import classes
from .papers import measures as papers
from .papers.retrieval import ranked

MAX_KEPT = 100_000  # entries of an array


def _error(name: str, truth: Any, fit: Fit) -> float | None:
    if fit.error is None and fit.B is not None and getattr(truth, "B", None) is not None:
        fit.error = recovery_error(truth.B, fit.B, getattr(truth, "C", None), fit.C)
    return None if fit.error is None else getattr(fit.error, name)


def _perplexity(truth: Any, fit: Fit) -> float | None:
    if fit.B is None or getattr(truth, "test", None) is None:
        return None
    return perplexity(fit.B, truth.test.counts, n_jobs=1)


def _coherence(truth: Any, fit: Fit, k: int = 10) -> float | None:
    return None if fit.B is None else coherence(fit.B, truth.corpus.counts, k=k)


def _topics(truth: Any, fit: Fit) -> np.ndarray | None:
    return fit.B


def _subspace_angle(truth: Any, fit: Fit) -> float | None:
    found = fit.model if fit.B is None else fit.B
    spans = fit.B is not None or hasattr(found, "components_")
    return subspace_angle(truth.B, found) if spans and hasattr(truth, "B") else None


def _component_mass(truth: Any) -> float:
    return largest_component_mass(truth.B, truth.corpus).min()


# Every row has these, where they apply.
STANDARD = ("B_l1_symmetric", "B_l1", "B_l1_worst", "C_l1", "perplexity")
_ERRORS = (*STANDARD[:4], "B_l2", "B_hellinger", "C_l1_worst", "P_l1")

MEASURES: dict[str, Callable[..., Any]] = {
    **{name: partial(_error, name) for name in _ERRORS},
    "perplexity": _perplexity,
    "coherence": _coherence,
    "B": _topics,
    "subspace_angle": _subspace_angle,
    "accuracy": classes.accuracy,
    "neighbours": classes.neighbours,
    "positions": classes.positions,
    "component_mass": _component_mass,
    "mean_average_precision": partial(ranked, mean_average_precision),
    "precision_recall": partial(ranked, precision_recall),
    "B_hausdorff": papers.B_hausdorff,
    "reconstruction": papers.reconstruction,
    "vertices_found": papers.vertices_found,
    "connected": papers.connected,
    "connected_limit": papers.connected_limit,
    "documents_per_topic": papers.documents_per_topic,
    "lemma_documents": papers.lemma_documents,
    "tang_rate": papers.tang_rate,
}


@dataclass(frozen=True)
class Measure:
    """A column of the results. With `limits` it is a success: 1 within them, and otherwise 0."""

    label: str
    function: Callable[..., Any]
    params: dict[str, Any] = field(default_factory=dict)
    limits: tuple[float, float] | None = None

    @cached_property
    def needs_fit(self) -> bool:
        """Whether the function has a second positional parameter to fill."""
        found = inspect.signature(self.function).parameters.values()
        return sum(p.kind <= p.POSITIONAL_OR_KEYWORD and p.default is p.empty for p in found) > 1

    def __call__(self, truth: Any, fit: Fit | None) -> Any:
        """Return a float, nested lists of them, a bool for a success, or None."""
        value = self.function(*((truth, fit) if self.needs_fit else (truth,)), **self.params)
        array = np.asarray(math.nan if value is None else value, dtype=float)
        if array.size > MAX_KEPT:
            raise ValueError(f"it gave {array.size:,} numbers, and at most {MAX_KEPT:,} are kept")
        if self.limits is not None:
            return self.limits[0] <= array.item() <= self.limits[1]
        if isinstance(value, bool | np.bool_):
            return bool(value)
        return None if value is None else array.tolist()
