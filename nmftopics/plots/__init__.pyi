# The public names. `lazy_loader` reads this file, and imports each on first use.
from .curves import plot_curves as plot_curves
from .errors import plot_errors as plot_errors
from .frequencies import plot_frequencies as plot_frequencies
from .phase import plot_phase as plot_phase
from .plates import plot_plate as plot_plate
from .ranking import plot_precision_recall as plot_precision_recall
from .selection import plot_heldout as plot_heldout
from .selection import plot_spectrum as plot_spectrum
from .simplex import plot_anchor_simplex as plot_anchor_simplex
from .simplex import plot_dirichlet as plot_dirichlet
from .style import colour as colour
from .topics import plot_recovered_mixtures as plot_recovered_mixtures
from .topics import plot_recovered_topics as plot_recovered_topics
from .traces import plot_traces as plot_traces
from .words import plot_top_words as plot_top_words
from .words import plot_topic_images as plot_topic_images
