"""This package's scores, in the form that the table of measures takes."""

import numpy as np

from . import clusters, subspace
from .coherence import coherence
from .fit import Fit, Truth
from .perplexity import perplexity
from .recovery import recovery_error


def error(name: str, truth: Truth, fit: Fit) -> float | None:
    """One field of `recovery_error`. The topics are matched once, and `fit.error` keeps that."""
    if fit.error is None and fit.B is not None and getattr(truth, "B", None) is not None:
        fit.error = recovery_error(truth.B, fit.B, getattr(truth, "C", None), fit.C)
    return None if fit.error is None else getattr(fit.error, name)


def heldout_perplexity(
    truth: Truth, fit: Fit, mixtures: np.ndarray | None = None, n_jobs: int = 1
) -> float | None:
    """The perplexity of the documents in `truth.test`."""
    if fit.B is None or (test := getattr(truth, "test", None)) is None:
        return None
    return perplexity(fit.B, test.counts, mixtures=mixtures, n_jobs=n_jobs)


def mean_coherence(truth: Truth, fit: Fit, k: int = 10) -> float | None:
    """The mean NPMI of each topic's k top words, in the corpus."""
    return None if fit.B is None else coherence(fit.B, truth.corpus.counts, k=k)


def topics(truth: Truth, fit: Fit) -> np.ndarray | None:
    """The fitted B."""
    return fit.B


def subspace_angle(truth: Truth, fit: Fit) -> float | None:
    """The angle from the true topics to the span of B, or else of the model's `components_`."""
    found = fit.model if fit.B is None else fit.B
    spans = fit.B is not None or hasattr(found, "components_")
    return subspace.subspace_angle(truth.B, found) if spans and hasattr(truth, "B") else None


def component_mass(truth: Truth) -> float:
    """The least `largest_component_mass` of any topic."""
    return clusters.largest_component_mass(truth.B, truth.corpus).min()
