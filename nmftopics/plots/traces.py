"""Samplers' traces."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .style import colour, legend, styled


def plot_traces(chains: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """Draw ln p(tokens, z) by sweep, from `{name: a fitted GibbsLDA, or a list of them}`.

    A dot marks the end of each chain's burn-in.
    """
    groups = {
        name: group if isinstance(group, list | tuple) else [group]
        for name, group in chains.items()
    }
    models = [model for group in groups.values() for model in group or [None]]
    if not models or not all(hasattr(model, "log_likelihood_") for model in models):
        raise ValueError("chains must map names to fitted samplers, which have log_likelihood_")
    ax, handles = styled(ax), []
    for (name, group), dashes in zip(groups.items(), cycle(["-", "--", ":", "-."])):
        for model in group:
            trace, burn_in = model.log_likelihood_, getattr(model, "burn_in_", None) or 0
            (line,) = ax.plot(
                np.arange(1, len(trace) + 1),
                trace,
                color=colour(name),
                linestyle=dashes,
                linewidth=1.1,
                marker="o",
                markersize=7,
                markeredgecolor="white",
                markevery=[burn_in - 1] if 0 < burn_in <= len(trace) else [],
            )
        handles.append(line)
    ax.set(xscale="log", xlabel="sweep", ylabel="ln p(tokens, z)")
    ax.xaxis.set_major_formatter("{x:g}")
    legend(ax, handles, groups, loc="lower right")
    return ax
