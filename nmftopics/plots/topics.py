"""True against recovered topics and mixtures."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ..core import checks
from ..core.matching import match_topics
from .style import INK, Style, colour, legend, styled


def plot_recovered_topics(
    B: ArrayLike, estimates: Mapping[str, ArrayLike], ax: Axes | None = None
) -> Axes:
    """Plot each entry of B against each method's estimate of it, on square-root scales.

    Topics are matched first. A missed topic is drawn at zero, and a spurious one is left out.

    Parameters
    ----------
    B : array, d × r
        The true topics.
    estimates : {method: its B}
        Each is d × r_hat.
    ax : Axes, optional
        Where to draw; by default, on a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.
    """
    B = checks.stochastic("B", B)
    points = {}
    for name, estimate in estimates.items():
        estimate, matching = _matched(B, name, estimate)
        points[name] = np.where(matching >= 0, estimate[:, matching], 0)
    return _against(B, points, "probability", ax)


def plot_recovered_mixtures(
    B: ArrayLike,
    C: ArrayLike,
    estimates: Mapping[str, tuple[ArrayLike, ArrayLike]],
    ax: Axes | None = None,
) -> Axes:
    """Plot each entry of C against each method's estimate of it.

    Topics are matched on B, as in `recovery_error`.

    Parameters
    ----------
    B, C : array, d × r and r × n
        The true topics and mixtures.
    estimates : {method: (its B, its C)}
        These are d × r_hat and r_hat × n.
    ax : Axes, optional
        Where to draw; by default, on a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.
    """
    B, C = checks.stochastic("B", B), checks.stochastic("C", C)
    if len(C) != B.shape[1]:
        raise ValueError(f"C has {len(C):,} topics, but B has {B.shape[1]:,}")
    points = {}
    for name, pair in estimates.items():
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise ValueError(f"the estimate of {name} must be a pair: (its B, its C)")
        B_hat, matching = _matched(B, name, pair[0])
        C_hat = checks.stochastic(f"the C of {name}", pair[1])
        if C_hat.shape != (shape := (B_hat.shape[1], C.shape[1])):
            raise ValueError(f"the C of {name} must have shape {shape}; got {C_hat.shape}")
        points[name] = np.where(matching[:, None] >= 0, C_hat[matching], 0)
    return _against(C, points, "weight", ax)


def _matched(B: np.ndarray, name: str, estimate: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    estimate = checks.stochastic(f"the B of {name}", estimate)
    if len(estimate) != len(B):
        raise ValueError(f"the B of {name} has {len(estimate):,} terms, but B has {len(B):,}")
    return estimate, match_topics(B, estimate)


def _against(truth: np.ndarray, points: dict[str, np.ndarray], what: str, ax: Axes | None) -> Axes:
    if not points:
        raise ValueError("estimates is empty; pass {method's name: its estimate}")
    ax = styled(ax)
    top = 1.05 * max(values.max() for values in (truth, *points.values()))
    ax.plot([0, top], [0, top], color=INK, linewidth=0.6)
    dot: Style = {"linestyle": "", "marker": "o", "markeredgewidth": 0}
    # Later methods get smaller dots, so that methods which agree all stay in view.
    sizes = np.linspace(2.4, 2.4 + 0.9 * (len(points) - 1), len(points))[::-1]
    for (name, values), size in zip(points.items(), sizes, strict=True):
        x, y = truth.ravel(), values.ravel()
        ax.plot(x, y, color=colour(name), ms=size, alpha=0.75, rasterized=True, **dot)
    ax.set_xscale("function", functions=(_root, _square))
    ax.set_yscale("function", functions=(_root, _square))
    step = MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(0, top)[1]
    ticks = [tick for tick in step * np.array([0, 0.2, 1, 2, 4]) if tick <= top]
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks(ticks, [f"{tick:g}" for tick in ticks])
    limits = (-top / 2000, top)  # a margin, so that dots at zero are whole
    ax.set(xlim=limits, ylim=limits, xlabel=f"true {what}", ylabel=f"recovered {what}")
    handles = [Line2D([], [], color=colour(name), **dot) for name in points]
    legend(ax, handles, points, loc="upper left", handletextpad=0, borderaxespad=0)
    return ax


def _root(x: ArrayLike) -> np.ndarray:
    return np.sign(x) * np.sqrt(np.abs(x))


def _square(x: ArrayLike) -> np.ndarray:
    return np.abs(x) * x
