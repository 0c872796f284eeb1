"""The demo's figure: a row for each corpus, from shuffled counts to errors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from ..core.runtime.random import stream
from ..plots import plot_errors, plot_frequencies, plot_recovered_topics
from ..plots.style import INK, Style
from .demo_trials import Trial


def draw(trials: Sequence[Trial]) -> Figure:
    """Return the figure. It is made without pyplot, so it needs no display."""
    layout = ConstrainedLayoutEngine(w_pad=0.12, h_pad=0.12)
    figure = Figure(figsize=(14, 4 * len(trials)), layout=layout)
    grid = figure.subplots(len(trials), 4, width_ratios=[1, 1, 1, 0.85], squeeze=False)
    for axes, trial in zip(grid, trials, strict=True):
        _draw_row(axes, trial)
    widest = max(ax.get_xlim() for ax in grid[:, -1])
    for ax in grid[:, -1]:
        ax.set_xlim(widest)  # one scale, so that the rows compare
    return figure


def _draw_row(axes: Sequence[Axes], trial: Trial) -> None:
    data, results = trial.data, trial.results
    models = {name: result.fit.model for name, result in results.items()}
    rng = stream(data.seed, "shuffle")
    terms, documents = (rng.permutation(size) for size in data.A.shape)
    plot_frequencies(data.A[terms][:, documents], ax=axes[0])

    # The order comes from a fit and not from the truth, so it shows what was recovered.
    sorter = next(name for name, result in results.items() if not result.caveat)
    B, C = models[sorter].B_, models[sorter].C_
    terms = terms[np.argsort(-B[terms].max(axis=1), kind="stable")]
    A = data.A[terms][:, documents]
    plot_frequencies(A, B[terms].argmax(axis=1), C[:, documents].argmax(axis=0), axes[1])

    plot_recovered_topics(data.B, {name: model.B_ for name, model in models.items()}, axes[2])
    errors = {
        "Topics B": {name: result.errors["B_l1"] for name, result in results.items()},
        "Mixtures C": {name: result.errors["C_l1"] for name, result in results.items()},
    }
    plot_errors(errors, axes[3])

    titles = ("A, shuffled", f"A, sorted by {sorter}", "B, true against recovered", "Errors")
    for ax, title in zip(axes, titles, strict=True):
        ax.set_title(title, loc="left", size=11, color=INK)
    # Blank lines reserve the heading's height; its width must not stretch the first column.
    axes[0].set_title(f"\n\n{titles[0]}", loc="left", size=11, color=INK)
    _heading(axes[0], 0, trial.heading, size=13, weight="bold")
    caveats = " ".join(result.caveat for result in results.values() if result.caveat)
    _heading(axes[3], 1, caveats, ha="right", size=10, style="italic")


def _heading(ax: Axes, x: float, text: str, **style: Any) -> None:
    place: Style = {"xycoords": "axes fraction", "textcoords": "offset points"}
    ax.annotate(text, (x, 1), (0, 28), color=INK, in_layout=False, **place, **style)
