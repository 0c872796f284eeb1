"""True against recovered topics."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from ..core import checks
from ..core.matching import match_topics
from .style import INK, colour, legend, styled


def plot_recovered_topics(B: Any, estimates: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """Plot each entry of B against each method's estimate of it, on square-root scales.

    Topics are matched first. A missed topic is drawn at zero, and a spurious one is left out.
    """
    B = checks.stochastic("B", B)
    if not estimates:
        raise ValueError("estimates is empty; pass {method's name: its B}")
    points = []
    for name, estimate in estimates.items():
        estimate = checks.stochastic(f"the B of {name}", estimate)
        if len(estimate) != len(B):
            raise ValueError(f"the B of {name} has {len(estimate):,} terms, but B has {len(B):,}")
        matching = match_topics(B, estimate)
        points.append(np.where(matching >= 0, estimate[:, matching], 0).ravel())

    ax = styled(ax)
    top = 1.05 * max(B.max(), np.max(points))
    ax.plot([0, top], [0, top], color=INK, linewidth=0.6)
    dot: dict[str, Any] = {"linestyle": "", "marker": "o", "markeredgewidth": 0}
    # Later methods get smaller dots, so that methods which agree all stay in view.
    sizes = np.linspace(2.4, 2.4 + 0.9 * (len(points) - 1), len(points))[::-1]
    for name, values, size in zip(estimates, points, sizes, strict=True):
        ax.plot(B.ravel(), values, color=colour(name), ms=size, alpha=0.75, rasterized=True, **dot)
    ax.set_xscale("function", functions=(_root, _square))
    ax.set_yscale("function", functions=(_root, _square))
    step = MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(0, top)[1]
    ticks = [tick for tick in step * np.array([0, 0.2, 1, 2, 4]) if tick <= top]
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks(ticks, [f"{tick:g}" for tick in ticks])
    limits = (-top / 2000, top)  # a margin, so that dots at zero are whole
    ax.set(xlim=limits, ylim=limits, xlabel="true probability", ylabel="recovered probability")
    handles = [Line2D([], [], color=colour(name), **dot) for name in estimates]
    legend(ax, handles, estimates, loc="upper left", handletextpad=0, borderaxespad=0)
    return ax


def _root(x: Any) -> Any:
    return np.sign(x) * np.sqrt(np.abs(x))


def _square(x: Any) -> Any:
    return x * np.abs(x)
