"""The table of figures, and the layout of their panels.

An entry is `function(rows, ax, **options)`, which draws one panel from rows of the results.
"""

import math
import textwrap
from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ..core import checks
from ..core.functions import check_call, parameters
from ..plots.curves import check_log, plot_curves
from ..plots.grouping import describe, separate, settings_of
from ..plots.phase import plot_phase
from ..plots.ranking import recall_panel
from ..plots.style import INK, LITERAL
from .class_panels import plot_map, plot_neighbours
from .papers.figures import images, multiples

FIGURES: dict[str, Callable[..., Any]] = {
    "curves": plot_curves,
    "phase": plot_phase,
    "precision_recall": recall_panel,
    "multiples": multiples,
    "images": images,
    "neighbours": plot_neighbours,
    "map": plot_map,
}

Panel = dict[str, Any]
_FIGURE = ("panels", "columns", "size")
_PANEL = ("kind", "title", "where", "split", "xlabel", "ylabel", "xlim", "ylim")
# Options whose values name columns.
_COLUMNS = ("x", "y", "z", "by", "along", "split", "theory", "shapes", "bounds")


def panels_of(figure: dict[str, Any], defaults: Panel, columns: list[str]) -> list[Panel]:
    """Return the checked options of each panel: its own, over those of the figure."""
    checks.whole("the figure's columns", figure.get("columns", 1))
    checks.vector("the figure's size", figure.get("size", 1), 2, 0.5, 50)
    shared = {name: value for name, value in figure.items() if name not in _FIGURE}
    panels = []
    for own in figure.get("panels", [{}]):
        if not isinstance(own, dict):
            raise ValueError("panels must be a list of tables, each under [[figure.panels]]")
        panel = {"kind": "curves"} | shared | own
        function = FIGURES[checks.choice("figure", panel["kind"], FIGURES)]
        if function is plot_curves:
            panel = defaults | panel
        for name in panel:
            checks.choice("key of the figure:", name, [*parameters(function, 2), *_PANEL, *_FIGURE])
        check_call(f"the figure {panel['kind']!r}", function, panel.keys() - {*_PANEL}, skip=2)
        for column in [*_named(panel, _COLUMNS), *panel.get("where", {})]:
            checks.choice("column in the figure:", column, columns)
        check_log(panel.get("log") or "")
        panels.append(panel)
    return panels


def check_selections(panels: list[Panel], cells: pd.DataFrame) -> None:
    """Refuse a `where` that picks a value which no cell has."""
    for where in (panel.get("where", {}) for panel in panels):
        for column in where.keys() & set(cells.dropna(axis=1, how="all")):
            if not cells[column].isin(_named(where, [column])).any():
                raise ValueError(f"no cell has {column} = {where[column]!r}, as the figure asks")


def shows_time(panels: list[Panel]) -> bool:
    """Tell whether any panel is about time."""
    return any("seconds" in _named(panel, _COLUMNS) for panel in panels)


def draw(
    table: pd.DataFrame, panels: list[Panel], figure: dict[str, Any], title: str, note: str
) -> Figure:
    """Return the figure."""
    parts = [part for panel in panels for part in _parts(table, panel)]
    across = min(len(parts), figure.get("columns", 2 if len(parts) == 4 else 3))
    down = math.ceil(len(parts) / across)
    width, height = checks.vector("size", figure.get("size", (5.2, 4.0)), 2)
    page = Figure(figsize=(width * across, height * down + 0.5), layout="constrained")
    for place, (rows, panel) in enumerate(parts, 1):
        ax = page.add_subplot(down, across, place)
        FIGURES[panel["kind"]](rows, ax, **{k: v for k, v in panel.items() if k not in _PANEL})
        ax.set_title(panel.get("title", ""), loc="left", size=11, color=INK, **LITERAL)
        ax.set(**{name: panel[name] for name in ("xlim", "ylim") if name in panel})
        ax.set_xlabel(panel.get("xlabel", ax.get_xlabel()), **LITERAL)
        ax.set_ylabel(panel.get("ylabel", ax.get_ylabel()), **LITERAL)
    text: dict[str, Any] = {"x": 0.01, "ha": "left", "color": INK, "wrap": True, **LITERAL}
    if title:
        page.suptitle(title, size=13, weight="bold", **text)
    if note:
        page.supxlabel(note, size=9, style="italic", **text)
    return page


def apology(reason: str) -> Figure:
    """Return a page that says why there is no figure."""
    page = Figure(figsize=(6, 2))
    text = "\n".join(textwrap.wrap(reason, 70))
    page.text(0.5, 0.5, text, ha="center", va="center", color=INK, **LITERAL)
    return page


def _parts(table: pd.DataFrame, panel: Panel) -> Iterator[tuple[pd.DataFrame, Panel]]:
    """Yield a panel's rows and options. A kind that has no `by` gets a panel for each group."""
    rows, panel = table, dict(panel)
    for column in panel.get("where", {}):
        rows = rows[rows[column].isin(_named(panel["where"], [column]))]
    if rows.empty:
        raise ValueError(f"no row matches the figure's where = {panel['where']}")
    options, split = parameters(FIGURES[panel["kind"]], 2), _named(panel, ["split"])
    if "along" in options and panel["x"] not in [*settings_of(table), "method"]:
        panel.setdefault("along", "method")  # x is measured: each curve is one point
    if "by" in options:
        panel["by"] = list(dict.fromkeys(["method", *_named(panel, ["by"])]))
        parts = rows.groupby(split, dropna=False, sort=False) if split else [((), rows)]
        groups = [(dict(zip(split, values, strict=True)), part) for values, part in parts]
    else:
        axes = _named(panel, ["x", "y"])
        groups = separate(rows.dropna(subset=axes), axes, split)
    for settings, part in groups:
        title = ": ".join(filter(None, [panel.get("title"), describe(settings)]))
        if "by" not in options and part["sees_truth"].any():  # curves say so in their legend
            title += " (sees the truth)"
        yield part, panel | {"title": title}


def _named(panel: Panel, options: Any) -> list[Any]:
    """Return the values of these options, each of which is one, a list or a table of them."""
    found: list[Any] = []
    for value in (panel[name] for name in options if name in panel):
        value = list(value.values()) if isinstance(value, dict) else value
        found += value if isinstance(value, list | tuple) else [value]
    return found
