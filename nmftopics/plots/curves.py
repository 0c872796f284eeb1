"""A measure against a setting: means over seeds, with 95% bands."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter
from scipy import special

from ..core import checks
from .style import INK, LITERAL, colour, legend, styled

LABELS = {
    "n": "documents n",
    "m": "tokens per document m",
    "d": "terms d",
    "r": "topics r",
    "B_l1": "L1 error of B",
    "B_l1_symmetric": "L1 error of B (an unmatched topic costs 2)",
    "B_l1_worst": "L1 error of the worst topic",
    "C_l1": "L1 error of C",
}
_MARKERS, _DASHES = "os^Dv<>P", ("-", "--", ":", "-.")
_GUIDES = ("--", ":", "-.")


def summarise(table: pd.DataFrame, keys: Sequence[str], y: str) -> pd.DataFrame:
    """Return `mean`, its 95% interval `low` to `high`, and `complete`, for each value of `keys`.

    The interval is Student's, or Wilson's where `y` is all 0 and 1. A point is incomplete if one
    of its rows failed or has no finite value.
    """
    for column in (*keys, y):
        checks.choice("column", column, map(str, table.columns))
    values = pd.to_numeric(table[y].map(lambda v: v if np.ndim(v) == 0 else None)).astype(float)
    values = values.where(np.isfinite(values))
    good = values.notna()
    if "failure" in table:
        good &= table["failure"].fillna("") == ""
    groups = pd.DataFrame({"y": values, "good": good}).groupby([table[k] for k in keys], sort=False)
    mean, size = groups["y"].mean(), groups["y"].count()
    if y not in LABELS and values.dropna().isin([0, 1]).all():  # an error of 0 is no success
        z2 = special.ndtri(0.975) ** 2
        centre = (size * mean + z2 / 2) / (size + z2)
        half = np.sqrt(z2 * (size * mean * (1 - mean) + z2 / 4)) / (size + z2)
    else:
        centre, half = mean, special.stdtrit(size - 1, 0.975) * groups["y"].sem()
    columns = {"mean": mean, "low": centre - half, "high": centre + half}
    return pd.DataFrame(columns | {"complete": groups["good"].all()})


def fitted_slope(points: pd.DataFrame) -> float | None:
    """Return the least-squares slope of ln `mean` on ln `x`, over the complete points."""
    kept = points[points["complete"] & (points["mean"] > 0) & (points["x"] > 0)]
    if kept["x"].nunique() < 2:
        return None
    return float(np.polyfit(np.log(kept["x"]), np.log(kept["mean"]), 1)[0])


def describe(columns: Sequence[str], values: Sequence[Any]) -> str:
    """Return the label of a group of rows, such as "gibbs, m = 20"."""
    words = []
    for column, value in zip(columns, values, strict=True):
        if isinstance(value, str):
            words.append(value)
        elif not pd.isna(value):
            shown = f"{value:g}" if isinstance(value, float) else value
            words.append(f"{column.removeprefix('method.')} = {shown}")
    return ", ".join(filter(None, words))


def check_log(log: str) -> None:
    """Check for the names of the axes that are logarithmic."""
    if log not in ("", "x", "y", "xy"):
        raise ValueError(f'log must be "", "x", "y" or "xy"; got {log!r}')


def label_axes(ax: Axes, x: str, y: str, log: str) -> None:
    """Name the axes after their columns, and make those in `log` logarithmic, in plain numbers."""
    check_log(log)
    for name, axis, column in (("x", ax.xaxis, x), ("y", ax.yaxis, y)):
        axis.set_label_text(LABELS.get(column, column), color=INK, **LITERAL)
        if name in log:
            ax.set(**{f"{name}scale": "log"})
            low, high = axis.get_view_interval()
            if high < 300 * low:
                axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
            axis.set_minor_formatter(NullFormatter())


def plot_curves(
    table: pd.DataFrame,
    ax: Axes | None = None,
    *,
    x: str,
    y: str = "B_l1_symmetric",
    by: str | Sequence[str] = "method",
    along: str | None = None,
    log: str | None = None,
    slope: float | None = None,
    fit_slopes: bool = False,
    theory: Mapping[str, str] | None = None,
    shapes: Mapping[str, str] | None = None,
    marks: Mapping[str, float] | None = None,
) -> Axes:
    """Draw the mean of column `y` against column `x`, for each group of rows in `by`.

    A point with a failed row is hollow, and one with no value at all is a cross on the top edge.

    Parameters
    ----------
    along : str, optional
        The setting that tells points apart, where `x` is itself measured, as `seconds` is.
    log : "", "x", "y" or "xy", optional
        By default, each axis that is positive and spans a factor of 8; both, with a slope.
    slope : float, optional
        Draw a guide with this log-log slope. It implies `fit_slopes`.
    fit_slopes : bool
        Put each curve's fitted log-log slope in the legend.
    theory, shapes : {label: column}, optional
        Draw these columns too: as they are, or scaled to meet the first curve.
    marks : {label: x}, optional
        Vertical lines.
    """
    by = [by] if isinstance(by, str) else list(by)
    for column in (x, y, *by):
        checks.choice("column", column, map(str, table.columns))
    table = table[table[along or x].notna()].reset_index(drop=True)
    ax, names = styled(ax), None
    if not pd.api.types.is_numeric_dtype(table[x]) or table[x].dtype == bool:
        places, names = pd.factorize(table[x])
    table = table.assign(_x=table[x].astype(float) if names is None else places.astype(float))
    entries: list[tuple[Any, str]] = []
    curves, seen = [], Counter[str]()
    groups = list(table.groupby(by, dropna=False, sort=False)) if by else [((), table)]
    for number, (values, rows) in enumerate(groups):
        points = _points(rows, along or x, y)
        name = rows.iloc[0].get("algorithm", rows.iloc[0].get("method"))
        ink = colour(name) if isinstance(name, str) and name else INK
        style: dict[str, Any] = {"color": ink}
        style |= {"marker": _MARKERS[seen[ink] % 8], "ls": _DASHES[seen[ink] % 4]}
        seen[ink] += 1
        if names is not None:  # categories: side by side, and not joined
            style["ls"] = ""
            points["x"] += 0 if x in by else 0.6 * ((number + 0.5) / len(groups) - 0.5)
        label = describe(by, values)
        if "sees_truth" in rows and rows["sees_truth"].any():
            label += " (sees the truth)"
        if (fit_slopes or slope is not None) and (fitted := fitted_slope(points)) is not None:
            label += f"{', ' * bool(label)}slope {fitted:.2f}"
        _draw_curve(ax, points, style)
        entries.append((Line2D([], [], ms=4.5, **style), label))
        curves.append(points)
    if not curves:
        raise ValueError(f"no row has a value of {along or x}")

    every = pd.concat(curves)
    guides = _guides(table, along or x, curves[0], slope, theory or {}, shapes or {})
    for number, (label, (xs, ys)) in enumerate(guides.items()):
        entries.append((ax.plot(xs, ys, color="#6b7480", lw=1.1, ls=_GUIDES[number % 3])[0], label))
    for label, place in (marks or {}).items():
        ax.axvline(place, color="#6b7480", lw=0.8)
        where = ax.get_xaxis_transform()
        ax.text(place, 0.99, f" {label}", transform=where, va="top", size=9, color=INK, **LITERAL)
    key: dict[str, Any] = {"color": INK, "ls": "", "mfc": "white"}
    if (~every["complete"] & every["mean"].notna()).any():
        entries.append((Line2D([], [], marker="o", **key), "some runs failed"))
    if every["mean"].isna().any():
        entries.append((Line2D([], [], marker="x", **key), "no result"))

    if log is None:
        sloped = fit_slopes or slope is not None
        log = "x" * (names is None and _wants_log(every["x"], sloped))
        log += "y" * _wants_log(every["mean"], sloped)
    if "y" in log and (every["mean"] > 0).any():  # a band may reach below zero
        drawn = np.concatenate([every["mean"], *(ys for _, ys in guides.values())])
        floor = drawn[drawn > 0].min()
        low = np.clip(np.nanmin([floor, *every["low"]]), floor / 2, floor)
        ax.set_ylim(low / 1.15, 1.15 * np.nanmax([*drawn, *every["high"]]))
    label_axes(ax, x, y, log)
    if names is not None:
        tilt: dict[str, Any] = {"rotation": 25, "ha": "right"} if len(names) > 3 else {}
        ax.set_xticks(range(len(names)), list(map(str, names)), **tilt, **LITERAL)
        ax.set_xlim(-0.5, len(names) - 0.5)
    if entries := [entry for entry in entries if entry[1]]:
        legend(ax, [line for line, _ in entries], [text for _, text in entries], fontsize=9)
    return ax


def _points(rows: pd.DataFrame, along: str, y: str) -> pd.DataFrame:
    points = summarise(rows, [along], y).assign(x=rows.groupby(along, sort=False)["_x"].mean())
    return points.sort_values("x")


def _draw_curve(ax: Axes, points: pd.DataFrame, style: dict[str, Any]) -> None:
    x, mean, ink = points["x"], points["mean"], style["color"]
    if style["ls"] and mean.count() > 1:
        ax.fill_between(x, points["low"], points["high"], color=ink, alpha=0.16, lw=0)
    else:
        ax.vlines(x, points["low"], points["high"], color=ink, alpha=0.5)
    ax.plot(x, mean, ms=4.5, lw=1.5, **style)
    if (partly := ~points["complete"] & mean.notna()).any():
        ax.plot(x[partly], mean[partly], style["marker"], ms=7, color=ink, mfc="white")
    if (lost := mean.isna()).any():
        edge: dict[str, Any] = {"transform": ax.get_xaxis_transform(), "clip_on": False}
        ax.plot(x[lost], np.ones(lost.sum()), "x", color=ink, **edge)


def _guides(
    table: pd.DataFrame,
    along: str,
    first: pd.DataFrame,
    slope: float | None,
    theory: Mapping[str, str],
    shapes: Mapping[str, str],
) -> dict[str, tuple[pd.Series, pd.Series]]:
    """Return the lines from theory. Those known up to a constant meet the first curve."""
    lines = {name: _points(table, along, column) for name, column in {**theory, **shapes}.items()}
    guides = {label: (points["x"], points["mean"]) for label, points in lines.items()}
    if slope is not None:
        x = first["x"].where(first["x"] > 0)
        guides[f"slope {slope:g} (theory)"] = x, x**slope
    for label in guides.keys() - theory.keys():
        x, y = guides[label]
        ratio = first["mean"] / y
        guides[label] = x, y * np.exp(np.log(ratio[ratio > 0]).mean())
    return guides


def _wants_log(values: pd.Series, sloped: bool) -> bool:
    return bool(values.min() > 0 and (sloped or values.max() >= 8 * values.min()))
