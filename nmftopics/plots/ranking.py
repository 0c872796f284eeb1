"""Precision against recall."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..core import checks
from ..metrics.ranking import RECALLS
from .curves import plot_curves


def plot_precision_recall(curves: Mapping[str, ArrayLike], ax: Axes | None = None) -> Axes:
    """Draw precision against recall.

    Parameters
    ----------
    curves : {label: 11 precisions}
        What `precision_recall` returns, for each method.
    ax : Axes, optional
        Where to draw; by default, on a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.
    """
    rows = pd.DataFrame({"method": list(curves), "curve": list(curves.values())})
    return recall_panel(rows, ax, y="curve")


def recall_panel(
    rows: pd.DataFrame, ax: Axes | None, *, y: str, by: str | Sequence[str] = "method"
) -> Axes:
    """Draw the curves that an experiment kept in column `y`: means over seeds, with 95% bands."""
    lost = np.full(len(RECALLS), np.nan)  # a failed row
    curves = [checks.vector(y, c, len(RECALLS), 0, 1) if np.ndim(c) else lost for c in rows[y]]
    points = rows.assign(recall=[RECALLS] * len(rows), precision=curves)
    points = points.explode(["recall", "precision"]).astype({"recall": float, "precision": float})
    ax = plot_curves(points, ax, x="recall", y="precision", by=by, log="")
    ax.set_ylim(0, 1.03)
    return ax
