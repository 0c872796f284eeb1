"""Two kinds of panel: topics as images, and curves whose panels share one legend."""

from functools import wraps
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator

from ...plots.curves import plot_curves
from ...plots.style import INK, legend
from ...plots.words import plot_topic_images


def images(rows: pd.DataFrame, ax: Axes, *, y: str, z: str = "B") -> None:
    """Draw the first seed's topics, kept in column `z`: a row of images for each value of `y`."""
    first = rows[rows["seed"] == rows["seed"].iloc[0]].dropna(subset=[y, z])
    if first.empty:
        ax.text(0.5, 0.5, "no result", ha="center", color=INK)
        ax.set_axis_off()
        return
    labels = (f"{value:g}" if isinstance(value, float) else value for value in first[y])
    plot_topic_images(dict(zip(labels, first[z], strict=True)), ax=ax)
    ax.set(xlabel="topic", ylabel=y)


@wraps(plot_curves)
def multiples(rows: pd.DataFrame, ax: Axes, **options: Any) -> None:
    """Draw curves, and move their legend's new entries into one beside all the panels.

    A panel keeps its own legend if a label or a style would otherwise stand for two things.
    """
    page: Any = plot_curves(rows, ax, **options).figure
    low, high = ax.get_xlim()
    if ax.get_xscale() == "log" and high > 20 * low:  # a small panel has room only for decades
        ax.xaxis.set_major_locator(LogLocator(numticks=8))
    boxes = list(filter(None, [*page.legends, ax.get_legend()]))
    entries: list[tuple[str, Any]] = [
        (text.get_text(), line)
        for box in boxes
        for text, line in zip(box.get_texts(), box.legend_handles, strict=True)
    ]
    # Labels and looks must pair off one to one.
    looks = {(label, (k.get_color(), k.get_marker(), k.get_linestyle())) for label, k in entries}
    if len(dict(looks)) == len({look for _, look in looks}) == len(looks):
        for box in boxes:
            box.remove()
        legend(page, dict(entries).values(), dict(entries), loc="outside right center", fontsize=10)
