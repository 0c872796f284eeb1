"""A picture of A, as it is or sorted into blocks."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from numpy.typing import ArrayLike
from scipy import sparse

from ..core import Matrix
from ..core.counts import as_weights
from .style import SHADES, styled

_CELLS = 300  # a side; a larger matrix is averaged down, so it is never made dense


def plot_frequencies(
    A: Matrix,
    term_labels: ArrayLike | None = None,
    document_labels: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw A, with terms and documents sorted by their labels.

    Parameters
    ----------
    A : array or sparse matrix, d × n
        The frequencies. A side of over 300 is averaged down.
    term_labels, document_labels : d and n integers, optional
        The clusters to sort by; -1 goes last.
    ax : Axes, optional
        Where to draw; by default, on a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.
    """
    A = as_weights("A", A)
    d, n = A.shape
    rows = _pooling("term_labels", term_labels, d)
    columns = _pooling("document_labels", document_labels, n)
    image = (rows @ A @ columns.T).toarray()
    darkest = np.quantile(image[image > 0], 0.95) if image.any() else 1
    ax = styled(ax)
    norm = PowerNorm(0.6, vmin=0, vmax=darkest)
    ax.imshow(image, SHADES, norm, aspect="auto", extent=(0, n, d, 0))
    ax.spines[:].set_visible(True)
    ax.set(xticks=[], yticks=[], xlabel=f"{n:,} documents", ylabel=f"{d:,} terms")
    return ax


def _pooling(name: str, labels: ArrayLike | None, size: int) -> sparse.csr_array:
    """Return the matrix that sorts `size` items by label and averages neighbours into cells."""
    labels = np.zeros(size, int) if labels is None else np.asarray(labels)
    if labels.shape != (size,):
        raise ValueError(f"{name} must hold {size:,} labels; got shape {labels.shape}")
    order = np.lexsort((labels, labels == -1))
    cell = np.arange(size) * min(size, _CELLS) // size
    return sparse.csr_array((1 / np.bincount(cell)[cell], (cell, order)))
