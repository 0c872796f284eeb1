"""Samplers' traces."""

from collections.abc import Mapping
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes

from .style import colour, legend, styled

if TYPE_CHECKING:
    from ..recovery.estimators.gibbs_lda import GibbsLDA


def plot_traces(chains: Mapping[str, "GibbsLDA | list[GibbsLDA]"], ax: Axes | None = None) -> Axes:
    """Draw ln p(tokens, z) by sweep.

    A dot marks the end of each chain's burn-in.

    Parameters
    ----------
    chains : {name: a fitted GibbsLDA, or a list of them}
        The chains under one name share a colour.
    ax : Axes, optional
        Where to draw; by default, on a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.
    """
    groups = {
        name: group if isinstance(group, list | tuple) else [group]
        for name, group in chains.items()
    }
    models = [model for group in groups.values() for model in group]
    if not (groups and all(groups.values()) and all(hasattr(m, "log_likelihood_") for m in models)):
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
