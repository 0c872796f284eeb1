"""What a model recorded about its own fit."""

import numpy as np
from matplotlib.axes import Axes

from ..plots import plot_heldout, plot_traces
from ..recovery.base import TopicEstimator
from ..recovery.search.residuals import SUSPECT
from .figures import embedded, method_name


def convergence(model: TopicEstimator) -> dict[str, list]:
    """Return `notes` and `figures` from whichever attributes the model has."""
    notes, figures = [], []
    sampler = hasattr(model, "beta_") and hasattr(model, "burn_in_")
    step = "sweep" if sampler or hasattr(model, "excess_") else "iteration"
    if hasattr(model, "n_iter_"):
        notes.append(f"The fit ran {model.n_iter_:,} {step}{'s' * (model.n_iter_ != 1)}.")
    if hasattr(model, "stop_reason_"):
        notes.append(f"It ended with “{model.stop_reason_}”.")
    elif hasattr(model, "converged_"):
        notes.append(
            "It converged."
            if model.converged_
            else f"It did not converge: the topics were still moving when its {step}s ran out."
        )
    if hasattr(model, "excess_"):
        notes.append(
            f"Topics with an excess above {SUSPECT}: {np.sum(model.excess_ > SUSPECT):,} of "
            f"{len(model.excess_):,}. Such a topic holds more structure than one distribution of "
            "words, as most topics of real text do."
        )

    def trace(ax: Axes) -> None:
        plot_traces({method_name(model): model}, ax)
        if not sampler:
            ax.set(xlabel=step, ylabel="log-likelihood")

    if len(getattr(model, "log_likelihood_", ())):
        dot = " A dot marks the end of burn-in." if getattr(model, "burn_in_", None) else ""
        figures.append(embedded(trace, f"Log-likelihood after each {step}.{dot}"))
    if len(getattr(model, "heldout_", ())):
        caption = "Held-out perplexity of each number of topics tried; lower is better."
        figures.append(embedded(lambda ax: plot_heldout(model, ax), caption))
    if not notes and not figures:
        notes.append(
            f"{type(model).__name__} does not iterate toward a fit, "
            "so there is no convergence to show."
        )
    return {"notes": notes, "figures": figures}
