"""Scores for the term clusters S_l and the document clusters T_l."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from ..core import Counts, checks
from ..core.components import components
from ..core.weighted import as_corpus

if TYPE_CHECKING:
    import pandas as pd


def clustering_accuracy(
    true_labels: ArrayLike, labels: ArrayLike, weights: ArrayLike | None = None
) -> float:
    """Return the share of items in the right cluster, under the best one-to-one renaming.

    Parameters
    ----------
    true_labels, labels : n labels each, of any kind
        The number -1, None and NaN mean unassigned: such an item is wrong in `labels`, and left
        out in `true_labels`. Where the true labels are just -1 and 1, those are two classes.
    weights : n numbers, optional
        What each item counts for: a term's frequency, for example.

    Returns
    -------
    float
        From 0 to 1.
    """
    truth, found = _labels("true_labels", true_labels), _labels("labels", labels)
    signs = set(truth.dropna()) == {-1, 1}  # as SVMlight files have them
    unassigned = [] if signs else [-1]
    truth, found = (x.mask(x.isin(unassigned)).factorize()[0] for x in (truth, found))
    if len(truth) != len(found):
        raise ValueError(f"true_labels has {len(truth):,} items, but labels has {len(found):,}")
    weights = checks.vector("weights", 1 if weights is None else weights, len(truth))
    total = weights[truth >= 0].sum()
    if total == 0:
        raise ValueError("nothing to score: true_labels is -1, or weights is 0, for every item")
    assigned = (truth >= 0) & (found >= 0)
    true_names, rows = np.unique(truth[assigned], return_inverse=True)
    names, columns = np.unique(found[assigned], return_inverse=True)
    shape = len(true_names), len(names)
    checks.fits_in_memory(f"matching {shape[0]:,} labels to {shape[1]:,}", 16 * shape[0] * shape[1])
    overlap = np.zeros(shape)
    np.add.at(overlap, (rows, columns), weights[assigned])
    return min(float(overlap[linear_sum_assignment(overlap, maximize=True)].sum() / total), 1.0)


def largest_component_mass(B: ArrayLike, corpus: Counts) -> np.ndarray:
    """Return, for each topic, the most of its true mass that one connected component holds.

    Terms are linked when they share a document, and an unseen term is a component of its own.

    Parameters
    ----------
    B : array, d × r
    corpus : Corpus, or counts, n × d

    Returns
    -------
    ndarray of r floats
        Each from 0 to 1.
    """
    B = checks.stochastic("B", B)
    X = as_corpus(corpus).counts
    if X.shape[1] != len(B):
        raise ValueError(f"B has {len(B):,} terms, but corpus has {X.shape[1]:,}")
    component, _ = components(X)
    return np.array([np.bincount(component, topic).max() for topic in B.T])


def _labels(name: str, value: ArrayLike | None) -> "pd.Series":
    import pandas as pd  # slow to import, and only this score needs it

    if value is None:
        raise ValueError(f"{name} is None: only disjoint topics and pure documents have clusters")
    if np.ndim(value) != 1 or not np.size(value):
        raise ValueError(f"{name} must be a nonempty list of labels; got shape {np.shape(value)}")
    return pd.Series(np.asarray(value, object))
