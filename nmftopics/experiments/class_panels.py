"""Panels for the measures in `classes`. They stand apart, so that workers need no Matplotlib."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..plots.curves import plot_curves
from ..plots.style import INK, legend, styled

# Okabe and Ito's colours, then two of Tol's.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#332288", "#999933")


def plot_neighbours(
    rows: pd.DataFrame, ax: Axes, *, y: str = "neighbours", by: Sequence[str] = ("method",)
) -> None:
    """Draw the curves that `neighbours` kept in column `y`."""
    kept = [curve for curve in rows[y] if np.ndim(curve)]
    lost = (kept[0] if kept else np.ones((1, 2))) * [1, np.nan]  # so that a failed row shows
    curves = [curve if np.ndim(curve) else lost for curve in rows[y]]
    points = rows.assign(**{y: curves}).explode(y, ignore_index=True)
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
