"""Measures and panels that judge any method's vectors by the classes of held-out documents."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer
from sklearn.svm import LinearSVC

from ..core import checks
from ..plots.curves import plot_curves
from ..plots.style import INK, legend, styled
from ..recovery.adapter import Fit

# Okabe and Ito's colours, then two of Tol's.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#332288", "#999933")


def accuracy(truth: Any, fit: Fit) -> float | None:
    """The test accuracy of a linear SVM on the method's vectors, scaled to unit length."""
    if not _applies(truth, fit):
        return None
    encode = FunctionTransformer(fit.model.transform)  # it is fitted already, and saw no labels
    pipeline = make_pipeline(encode, Normalizer(), LinearSVC(random_state=0))
    pipeline.fit(truth.corpus.counts, truth.corpus.labels)
    return pipeline.score(truth.test.counts, truth.test.labels)


def neighbours(truth: Any, fit: Fit, most: int = 1023) -> np.ndarray | None:
    """Rows of (k, the share of a test document's k nearest training documents in its class).

    Nearness is by cosine, and k is 1, 3, 7, ... up to `most`.
    """
    if not _applies(truth, fit):
        return None
    most = min(checks.whole("most", most), len(truth.corpus))
    index = NearestNeighbors(n_neighbors=most, metric="cosine")
    index.fit(fit.model.transform(truth.corpus.counts))
    nearest = index.kneighbors(fit.model.transform(truth.test.counts), return_distance=False)
    _, classes = np.unique([*truth.corpus.labels, *truth.test.labels], return_inverse=True)
    hits = (classes[nearest] == classes[len(truth.corpus) :, None]).mean(axis=0).cumsum()
    k = 2 ** np.arange(1, (most + 1).bit_length()) - 1
    return np.column_stack([k, hits[k - 1] / k])


def positions(truth: Any, fit: Fit, most: int = 5000) -> np.ndarray | None:
    """Rows of (x, y, class in sorted order) for test documents, if the vectors have 2 entries."""
    if not _applies(truth, fit):
        return None
    shown = slice(None, None, -(-len(truth.test) // checks.whole("most", most)))
    vectors = fit.model.transform(truth.test.counts[shown])
    if vectors.shape[1] != 2:
        return None
    known = np.union1d(truth.corpus.labels, truth.test.labels)
    return np.column_stack([vectors, np.searchsorted(known, truth.test.labels[shown])])


def _applies(truth: Any, fit: Fit) -> bool:
    test = getattr(truth, "test", None)
    if test is None or test.labels is None:
        raise ValueError("it needs a data set with classes, and held_out above 0")
    return hasattr(fit.model, "transform")


def plot_neighbours(
    rows: pd.DataFrame, ax: Axes, *, y: str = "neighbours", by: Sequence[str] = ("method",)
) -> None:
    """Draw the curves that `neighbours` kept in column `y`."""
    points = rows.dropna(subset=[y]).explode(y, ignore_index=True)
    points["retrieved"], points[y] = points[y].str[0], points[y].str[1]
    plot_curves(points, ax, x="retrieved", y=y, by=by, log="x")
    ax.set(xlabel="documents retrieved", ylabel="share in the query's class")


def plot_map(
    rows: pd.DataFrame, ax: Axes, *, z: str = "positions", names: Sequence[str] = ()
) -> None:
    """Draw the first seed's `positions`. Classes with the same one of `names` share a colour."""
    kept = rows[z].dropna()
    styled(ax).set(xticks=[], yticks=[])
    if kept.empty:
        ax.text(0.5, 0.5, "no result", ha="center", color=INK)
        return
    x, y, classes = np.random.default_rng(0).permutation(kept.iloc[0]).T  # no class is on top
    if names and len(names) <= classes.max():
        raise ValueError(f"the map has {len(names)} names, for {classes.max() + 1:.0f} classes")
    groups, found = pd.factorize(pd.Series(names or range(int(classes.max()) + 1)))
    colours = np.resize(_COLOURS, len(found))
    ax.scatter(x, y, s=7, c=colours[groups[classes.astype(int)]], linewidths=0, rasterized=True)
    dots = [Line2D([], [], marker="o", linestyle="", color=colour) for colour in colours]
    place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "ncols": 4, "fontsize": 8}
    legend(ax, dots, map(str, found), columnspacing=0.6, handletextpad=0, **place)
