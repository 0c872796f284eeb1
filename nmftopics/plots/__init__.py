"""Plots. Each function draws on the axes it is given, or on new ones, and returns them."""

from .errors import plot_errors
from .frequencies import plot_frequencies
from .style import colour
from .topics import plot_recovered_topics

__all__ = ["colour", "plot_errors", "plot_frequencies", "plot_recovered_topics"]
