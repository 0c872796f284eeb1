"""Phase diagrams: a measure over two settings, with bounds drawn on."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import Normalize
from matplotlib.patheffects import withStroke

from ..core import checks
from .curves import label_axes, label_of
from .grouping import separate
from .intervals import scale_of, summarise
from .style import INK, LITERAL, Style, legend, styled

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
    """Colour each cell of the settings `x` and `y` by the mean of column `z` over seeds.

    A cell with a failed row is crossed. All diagrams of `z` in one figure share a colour scale.

    Parameters
    ----------
    table : DataFrame
        Rows from `run_experiment`, or from its results.csv. Several methods, or another setting
        that varies within a cell, are refused.
    ax : Axes, optional
        Where to draw; by default, on a new figure.
    x, y, z : str
        Columns.
    log : "", "x", "y" or "xy", default "xy"
    bounds : {label: column}, optional
        The column holds the bound's `y` at each row's `x`. If it changes with `y` too, each row of
        cells has its own line.

    Returns
    -------
    Axes
        The axes that were drawn on.
    """
    for column in (x, y):
        checks.choice("column", column, map(str, table.columns))
    table = table.dropna(subset=[x, y]).reset_index(drop=True)
    if table.empty:
        raise ValueError(f"no row has values of both {x} and {y}")
    if varied := separate(table, [y, x])[0][0]:
        raise ValueError(
            f"the table has several values of {' and '.join(varied)}, and a phase diagram pools "
            "only seeds; pass the rows of one"
        )
    scale = scale_of(table, z)
    cells = summarise(table, [y, x], z, scale)
    means = cells["mean"].unstack().sort_index().sort_index(axis=1)
    edges = _edges(x, means.columns, "x" in log), _edges(y, means.index, "y" in log)
    ax = styled(ax)
    mesh = ax.pcolormesh(*edges, means.to_numpy(), cmap="cividis", label=f"_phase of {z}")
    bar = ax.figure.colorbar(mesh, ax=ax)
    name = f"share of runs: {z}" if scale.success else label_of(z)
    bar.set_label(name, color=INK, **LITERAL)
    _share_colours(ax, mesh, [0, 1] if scale.success else [])

    entries = {}
    halo: Style = {"path_effects": [withStroke(linewidth=3.5, foreground="white")]}
    for number, (label, column) in enumerate((bounds or {}).items()):
        ink, dashes = _BOUNDS[number % 3]
        lines = summarise(table, [x, y], column)["mean"].unstack().sort_index()
        if np.allclose(lines.min(axis=1), lines.max(axis=1), 1e-9, 0, equal_nan=True):
            lines = lines.max(axis=1)
        entries[label] = ax.plot(lines.index, lines, color=ink, ls=dashes, lw=1.8, **halo)[0]
    if len(failed := cells[~cells["complete"]].index):
        places = failed.get_level_values(1), failed.get_level_values(0)
        entries["some runs failed"] = ax.plot(*places, "x", color=INK, **halo)[0]
    ax.set(xlim=edges[0][[0, -1]], ylim=edges[1][[0, -1]])
    label_axes(ax, x, y, log)
    if entries:
        place: Style = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.16)}
        legend(ax, entries.values(), entries, fontsize=9, ncols=2, **place)
    return ax


def _share_colours(ax: Axes, mesh: QuadMesh, included: list[float]) -> None:
    """Give the figure's diagrams of this mesh's measure one scale, which spans `included` too."""
    drawn = (other for axes in ax.figure.axes for other in axes.collections)
    meshes: list[Any] = [other for other in drawn if other.get_label() == mesh.get_label()]
    values = np.concatenate([included, *(np.ma.compressed(other.get_array()) for other in meshes)])
    for other in meshes if len(values) else ():
        other.set_norm(Normalize(values.min(), values.max()))


def _edges(name: str, centres: pd.Index, log: bool) -> np.ndarray:
    """Return the borders of the cells: halfway between centres, on the axis's own scale."""
    if not pd.api.types.is_numeric_dtype(centres) or (log and centres.min() <= 0):
        raise ValueError(f"{name} must be numbers, and above 0 on a logarithmic axis (see log)")
    at = np.log(centres.to_numpy(float)) if log else centres.to_numpy(float)
    padded = np.pad(at, 1, "reflect", reflect_type="odd") if len(at) > 1 else at + np.arange(-1, 2)
    middles = (padded[1:] + padded[:-1]) / 2
    return np.exp(middles) if log else middles
