"""Pictures on a triangle: Dirichlet densities, and terms among three anchors."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from matplotlib.tri import Triangulation, UniformTriRefiner
from numpy.typing import ArrayLike

from ..core import Corpus, Counts, Workers, checks
from ..recovery.spectral.cooccurrence import Cooccurrence
from ..theory import dirichlet_log_density, dirichlet_posterior
from .style import INK, LITERAL, SHADES, SLATE, styled

CORNERS = np.array([[0, 0], [1, 0], [0.5, 0.75**0.5]])
_MARK = "#E69F00"


def plot_dirichlet(
    alpha: ArrayLike,
    counts: ArrayLike | None = None,
    names: Sequence[str] = "123",
    ax: Axes | None = None,
) -> Axes:
    """Shade the density of Dirichlet(α) on three categories, or of its update by `counts`.

    Darker is denser, on each plot's own scale. A dot is the mean, and a cross the counts' shares.

    Parameters
    ----------
    alpha : float, or 3 of them
        The prior.
    counts : 3 numbers, optional
        How often each category was seen.
    names : 3 strings, default "123"
        The labels of the corners.
    ax : Axes, optional
        Where to draw; by default, on a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.
    """
    seen = checks.vector("counts", 0 if counts is None else counts, 3)
    posterior = dirichlet_posterior(seen, alpha)
    ax = _triangle(names, ax)
    mesh = UniformTriRefiner(Triangulation(*CORNERS.T)).refine_triangulation(subdiv=7)
    # At the cells' centres, since the density is infinite on the boundary when an α is below 1.
    centres = np.stack([mesh.x, mesh.y, np.ones_like(mesh.x)])[:, mesh.triangles].mean(axis=2)
    weights = np.linalg.solve(np.vstack([CORNERS.T, np.ones(3)]), centres).T
    log_density = dirichlet_log_density(weights, posterior)
    density = np.exp(log_density - log_density.max())
    # A prior with spikes is capped, or all but the spikes would be blank.
    cap = np.quantile(density, 0.97) if posterior.max() < 1 else 1
    darkest = max(cap, 3 * np.median(density))  # a flat density is a middle shade
    ax.tripcolor(mesh, facecolors=density, cmap=SHADES, vmin=0, vmax=darkest, rasterized=True)
    ax.plot(*(posterior / posterior.sum() @ CORNERS), "o", color=_MARK, markersize=4)
    title = f"α = {_listed(posterior - seen)}"
    if seen.any():
        ax.plot(*(seen / seen.sum() @ CORNERS), "x", color=_MARK, markersize=7)
        title += f" + {_listed(seen)}"
    ax.set_title(title, color=INK, fontsize="medium")
    return ax


def plot_anchor_simplex(corpus: Counts, anchors: ArrayLike, ax: Axes | None = None) -> Axes:
    """Project each term's co-occurrence row, scaled to sum to 1, onto the plane of three anchors'.

    With three anchored topics the terms fill the triangle, and only noise puts one outside. A
    dot's area grows with the term's frequency, and rings mark the anchors.

    Parameters
    ----------
    corpus : Corpus or counts (n × d)
    anchors : 3 integers
        The anchors' term numbers, such as a model's `anchors_`.
    ax : Axes, optional
        Where to draw; by default, on a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.
    """
    corpus = corpus if isinstance(corpus, Corpus) else Corpus(corpus)
    anchors = [checks.whole("anchors", i, 0, corpus.shape[1] - 1) for i in np.ravel(anchors)]
    if len(anchors) != 3:
        raise ValueError(f"anchors must be three term numbers; got {len(anchors)}")
    with Workers(1) as workers:
        Q = Cooccurrence(corpus, workers)
        vertices = Q.rows(np.array(anchors)) / np.maximum(Q.p[anchors, None], 1e-300)
        edges = (vertices[1:] - vertices[0]) * Q.scale
        if not Q.p[anchors].all() or np.linalg.matrix_rank(edges) < 2:
            raise ValueError(f"the anchors {anchors} span no triangle: one is repeated or unseen")
        along = np.linalg.pinv(edges) * Q.scale[:, None]
        seen = Q.p > 0
        points = ((Q @ along)[seen] / Q.p[seen, None] - vertices[0] @ along) @ CORNERS[1:]
    words = corpus.vocabulary
    ax = _triangle([words[i] if words else f"term {i}" for i in anchors], ax)
    area = 40 * np.sqrt(Q.p[seen] / Q.p.max())
    ax.scatter(points[:, 0], points[:, 1], s=area, c=SLATE, alpha=0.6, linewidths=0)
    ax.plot(*CORNERS.T, "o", color=_MARK, fillstyle="none", markersize=8, markeredgewidth=1.8)
    return ax


def _triangle(names: Sequence[str], ax: Axes | None) -> Axes:
    if len(names) != 3:
        raise ValueError(f"names must be three, one for each corner; got {len(names)}")
    ax = styled(ax)
    ax.add_patch(Polygon(CORNERS, fill=False, edgecolor=INK, linewidth=0.7, zorder=2))
    for name, (x, y), shift in zip(names, CORNERS, (-0.08, -0.08, 0.07), strict=True):
        ax.text(x, y + shift, name, ha="center", va="center", color=INK, **LITERAL)
    ax.update_datalim([(-0.1, -0.1), (1.1, 0.95)])  # room for the names
    ax.autoscale()
    ax.set_aspect("equal")
    ax.set_axis_off()
    return ax


def _listed(values: np.ndarray) -> str:
    return f"({', '.join(f'{value:g}' for value in values)})"
