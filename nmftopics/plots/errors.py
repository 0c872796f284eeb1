"""Methods' errors side by side."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from .style import INK, LITERAL, colour, styled


def plot_errors(errors: Mapping[str, Mapping[str, float]], ax: Axes | None = None) -> Axes:
    """Draw a group of bars for each measure.

    Parameters
    ----------
    errors : {measure: {method: error}}
        Mean L1 errors. The keys label the groups and the bars.
    ax : Axes, optional
        Where to draw; by default, on a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.
    """
    ax = styled(ax)
    ticks: dict[float, str] = {}
    top = 0.0
    for measure, values in errors.items():
        where = ax.get_yaxis_transform()
        ax.text(0.02, top, measure, transform=where, va="center", color=INK, **LITERAL)
        places = top + 0.9 + np.arange(len(values))
        bars = ax.barh(places, list(values.values()), 0.72, color=list(map(colour, values)))
        ax.bar_label(bars, fmt="%.3f", padding=4, color=INK)
        ticks.update(zip(places, values, strict=True))
        top += len(values) + 1.3
    ax.set_yticks(list(ticks), list(ticks.values()), **LITERAL)
    ax.tick_params(axis="y", length=0)
    ax.margins(x=0.25)
    ax.set(ylim=(top - 0.7, -0.5), xlabel="mean L1 error (0 to 2)")
    return ax
