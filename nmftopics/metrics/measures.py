"""The table of measures, which the commands, the report, the experiments and the plots all read."""

import math
import pkgutil
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from . import classes
from .clusters import largest_component_mass
from .coherence import coherence
from .fit import Fit, Truth
from .perplexity import perplexity
from .recovery import recovery_error
from .subspace import subspace_angle

L1, SHARE, EUCLIDEAN = (0, 2), (0, 1), (0, math.sqrt(2))


class Measure(NamedTuple):
    """An entry of the table.

    Attributes
    ----------
    function : callable, or its import path
        `function(truth, fit, **params)`, or `function(truth, **params)` if it needs no method.
        Each of `params` has a default or is keyword-only. It returns a number, a bool for a
        success, a small array to keep for a figure, or None where it does not apply.
    label : str
        Its name on the axis of a plot.
    range : (low, high), optional
        The values that it can take. Confidence intervals stop at these.
    meaning : str, optional
        One line, if `nmftopics score` prints it.
    """

    function: Callable[..., object] | str
    label: str
    range: tuple[float, float] | None = None
    meaning: str = ""

    def load(self) -> Callable[..., object]:
        """Return the function, importing it if need be."""
        given = self.function
        return pkgutil.resolve_name(given) if isinstance(given, str) else given


def _error_field(name: str, truth: Truth, fit: Fit) -> float | None:
    """One field of `recovery_error`. The topics are matched once, and `fit.error` keeps that."""
    if fit.error is None and fit.B is not None and getattr(truth, "B", None) is not None:
        fit.error = recovery_error(truth.B, fit.B, getattr(truth, "C", None), fit.C)
    return None if fit.error is None else getattr(fit.error, name)


def _heldout_perplexity(
    truth: Truth, fit: Fit, mixtures: np.ndarray | None = None, n_jobs: int = 1
) -> float | None:
    """The perplexity of the documents in `truth.test`."""
    if fit.B is None or (test := getattr(truth, "test", None)) is None:
        return None
    return perplexity(fit.B, test.counts, mixtures=mixtures, n_jobs=n_jobs)


def _mean_coherence(truth: Truth, fit: Fit, k: int = 10) -> float | None:
    """The mean NPMI of each topic's k top words, in the corpus."""
    return None if fit.B is None else coherence(fit.B, truth.corpus.counts, k=k)


def _topics(truth: Truth, fit: Fit) -> np.ndarray | None:
    """The fitted B."""
    return fit.B


def _subspace_angle(truth: Truth, fit: Fit) -> float | None:
    """The angle from the true topics to the span of B, or else of the model's `components_`."""
    found = fit.model if fit.B is None else fit.B
    spans = fit.B is not None or hasattr(found, "components_")
    return subspace_angle(truth.B, found) if spans and hasattr(truth, "B") else None


def _component_mass(truth: Truth) -> float:
    """The least `largest_component_mass` of any topic."""
    return largest_component_mass(truth.B, truth.corpus).min()


def _error(name: str, label: str, meaning: str, range: tuple[float, float] = L1) -> Measure:
    return Measure(partial(_error_field, name), label, range, meaning)


# These build on theory and retrieval, which this layer does not import.
_PAPERS = "nmftopics.experiments.papers.measures:"
_SEARCH = "nmftopics.experiments.papers.retrieval:"

MEASURES: dict[str, Measure] = {
    "B_l1": _error(
        "B_l1",
        "L1 error of B",
        "mean L1 error of the true topics: 0 is exact, 2 is disjoint or missed",
    ),
    "B_l1_worst": _error("B_l1_worst", "L1 error of the worst topic", "the worst topic's"),
    "B_l1_symmetric": _error(
        "B_l1_symmetric",
        "L1 error of B (an unmatched topic costs 2)",
        "the mean when a spurious topic also costs 2",
    ),
    "B_l2": _error("B_l2", "Euclidean error of B", "mean Euclidean distance", EUCLIDEAN),
    "B_hellinger": _error("B_hellinger", "Hellinger error of B", "mean Hellinger distance", SHARE),
    "C_l1": _error("C_l1", "L1 error of C", "mean L1 error of the documents' mixtures"),
    "C_l1_worst": _error("C_l1_worst", "L1 error of the worst document", "the worst document's"),
    "P_l1": _error("P_l1", "L1 error of BC", "mean L1 error of the columns of BC"),
    "perplexity": Measure(_heldout_perplexity, "perplexity", (1, math.inf)),
    "coherence": Measure(_mean_coherence, "coherence", (-1, 1), "the mean NPMI of the top words"),
    "B": Measure(_topics, "topics"),
    "subspace_angle": Measure(_subspace_angle, "subspace angle", (0, math.pi / 2)),
    "component_mass": Measure(_component_mass, "component mass", SHARE),
    "accuracy": Measure(classes.accuracy, "accuracy", SHARE),
    "neighbours": Measure(classes.neighbours, "neighbours", SHARE),
    "positions": Measure(classes.positions, "positions"),
    "mean_average_precision": Measure(
        _SEARCH + "average_precision", "mean average precision", SHARE
    ),
    "precision_recall": Measure(_SEARCH + "precision_curve", "precision"),
    "B_hausdorff": Measure(_PAPERS + "B_hausdorff", "Hausdorff error of B", EUCLIDEAN),
    "reconstruction": Measure(_PAPERS + "reconstruction", "reconstruction", (-math.inf, 1)),
    "vertices_found": Measure(_PAPERS + "vertices_found", "vertices found", SHARE),
    "connected": Measure(_PAPERS + "connected", "connected", SHARE),
    "connected_limit": Measure(_PAPERS + "connected_limit", "limit of connected", SHARE),
    "documents_per_topic": Measure(_PAPERS + "documents_per_topic", "documents per topic"),
    "lemma_documents": Measure(_PAPERS + "lemma_documents", "documents in the lemma"),
    "tang_rate": Measure(_PAPERS + "tang_rate", "rate of Tang et al."),
}

# What `nmftopics score` prints. `P_l1` is left out, since it takes d·n·r operations.
ERRORS = ("B_l1", "B_l1_worst", "B_l1_symmetric", "B_l2", "B_hellinger", "C_l1", "C_l1_worst")
# Every row of an experiment has these, where they apply.
STANDARD = ("B_l1_symmetric", "B_l1", "B_l1_worst", "C_l1", "perplexity")
