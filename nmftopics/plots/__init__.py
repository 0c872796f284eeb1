"""Plots. Each function draws on the axes it is given, or on new ones, and returns them."""

from .curves import plot_curves
from .errors import plot_errors
from .frequencies import plot_frequencies
from .phase import plot_phase
from .plates import plot_plate
from .ranking import plot_precision_recall
from .selection import plot_heldout, plot_spectrum
from .simplex import plot_anchor_simplex, plot_dirichlet
from .style import colour
from .topics import plot_recovered_mixtures, plot_recovered_topics
from .traces import plot_traces
from .words import plot_top_words, plot_topic_images

__all__ = [
    "colour",
    "plot_anchor_simplex",
    "plot_curves",
    "plot_dirichlet",
    "plot_errors",
    "plot_frequencies",
    "plot_heldout",
    "plot_phase",
    "plot_plate",
    "plot_precision_recall",
    "plot_recovered_mixtures",
    "plot_recovered_topics",
    "plot_spectrum",
    "plot_top_words",
    "plot_topic_images",
    "plot_traces",
]
