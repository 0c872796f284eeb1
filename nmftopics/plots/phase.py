"""Phase diagrams: a measure over two settings, with bounds drawn on."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke

from .curves import LABELS, label_axes, summarise
from .style import INK, LITERAL, legend, styled

_BOUNDS = (("#D55E00", "-"), (INK, "--"), ("#CC79A7", "-."))


def plot_phase(
    table: pd.DataFrame,
    ax: Axes | None = None,
    *,
    x: str,
    y: str,
    z: str,
    log: str = "xy",
    bounds: Mapping[str, str] | None = None,
) -> Axes:
    """Colour each cell of the settings `x` and `y` by the mean of column `z`.

    `bounds` is {label: column}, where the column holds the bound's `y` at each row's `x`. A cell
    with a failed row is crossed.
    """
    cells = summarise(table, [y, x], z)
    means = cells["mean"].unstack().sort_index().sort_index(axis=1)
    edges = _edges(x, means.columns, "x" in log), _edges(y, means.index, "y" in log)
    ax = styled(ax)
    share: dict[str, Any] = {"vmin": 0, "vmax": 1} if table[z].dropna().isin([0, 1]).all() else {}
    mesh = ax.pcolormesh(*edges, means.to_numpy(), cmap="cividis", **share)
    bar = ax.figure.colorbar(mesh, ax=ax)
    bar.set_label(f"share of runs: {z}" if share else LABELS.get(z, z), color=INK, **LITERAL)

    entries = {}
    halo: dict[str, Any] = {"path_effects": [withStroke(linewidth=3.5, foreground="white")]}
    for number, (label, column) in enumerate((bounds or {}).items()):
        line, (ink, dashes) = (
            summarise(table, [x], column)["mean"].sort_index(),
            _BOUNDS[number % 3],
        )
        entries[label] = ax.plot(line.index, line, color=ink, ls=dashes, lw=1.8, **halo)[0]
    if len(failed := cells[~cells["complete"]].index):
        places = failed.get_level_values(1), failed.get_level_values(0)
        entries["some runs failed"] = ax.plot(*places, "x", color=INK, **halo)[0]
    ax.set(xlim=edges[0][[0, -1]], ylim=edges[1][[0, -1]])
    label_axes(ax, x, y, log)
    if entries:
        place: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.16)}
        legend(ax, entries.values(), entries, fontsize=9, ncols=2, **place)
    return ax


def _edges(name: str, centres: pd.Index, log: bool) -> np.ndarray:
    """Return the borders of the cells: halfway between centres, on the axis's own scale."""
    if not pd.api.types.is_numeric_dtype(centres) or (log and centres.min() <= 0):
        raise ValueError(f"{name} must be numbers, and above 0 on a logarithmic axis (see log)")
    at = np.log(centres.to_numpy(float)) if log else centres.to_numpy(float)
    padded = np.pad(at, 1, "reflect", reflect_type="odd") if len(at) > 1 else at + np.arange(-1, 2)
    middles = (padded[1:] + padded[:-1]) / 2
    return np.exp(middles) if log else middles
