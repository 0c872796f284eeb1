"""Topics as their top words, or as images."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..core import checks
from ..metrics.coherence import top_terms
from ..metrics.scores import Topics, topics_of
from .style import INK, LITERAL, SHADES, SLATE, Style, styled

_ACROSS = 5
_LONGEST = 18  # characters of a word that fit in its column


def plot_top_words(
    model: Topics,
    k: int = 8,
    topics: Iterable[int] | None = None,
    vocabulary: Iterable[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """List the k top words of each topic, five topics to a row.

    The bar behind a word is its probability, as a share of the top word's.

    Parameters
    ----------
    model : a fitted model, or a plain B (d × r)
    k : int, default 8
        Words for each topic.
    topics : list of int, optional
        The topics to show; by default, all.
    vocabulary : d strings, optional
        The words of a plain B.
    ax : Axes, optional
        Where to draw; by default, on a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.
    """
    B, words = topics_of(model, vocabulary)
    r, k = B.shape[1], min(checks.whole("k", k), len(B))
    shown = [checks.whole("topics", t, 0, r - 1) for t in (range(r) if topics is None else topics)]
    if not shown:
        raise ValueError("topics is empty")
    width, height = min(len(shown), _ACROSS), math.ceil(len(shown) / _ACROSS) * (k + 1.6)
    ax = styled(ax, (1.6 * width, 0.21 * height))
    look: Style = {"va": "center", "color": INK, "fontsize": "small", **LITERAL}
    for place, (topic, terms) in enumerate(zip(shown, top_terms(B[:, shown], k), strict=True)):
        x, top = place % _ACROSS, place // _ACROSS * (k + 1.6)
        rows, shares = top + 1 + np.arange(k), B[terms, topic] / B[terms[0], topic]
        ax.text(x, top, f"topic {topic}", fontweight="bold", **look)
        ax.barh(rows, 0.92 * shares, 0.85, x, color=SLATE, alpha=0.3)
        for y, i in zip(rows, terms, strict=True):
            word = words[i] if words else f"term {i}"
            word = word if len(word) <= _LONGEST else word[: _LONGEST - 1] + "…"
            ax.text(x + 0.02, y, word, **look)
    ax.set(xlim=(0, width), ylim=(height - 1, -0.6))
    ax.set_axis_off()
    return ax


def plot_topic_images(
    topics: ArrayLike | Mapping[Any, ArrayLike],
    shape: tuple[int, int] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each topic as an image.

    All images share one scale.

    Parameters
    ----------
    topics : array (d × r), or {label: such an array}
        A B, or several, each of which gets a row of images.
    shape : (rows, columns), optional
        The grid that the terms fill, row by row; by default, a square.
    ax : Axes, optional
        Where to draw; by default, on a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.
    """
    given = topics if isinstance(topics, Mapping) else {"": topics}
    rows = [checks.stochastic(f"B {label}".strip(), B) for label, B in given.items()]
    if len({len(B) for B in rows}) != 1:
        raise ValueError("topics must be one B or more, all with the same terms")
    d, r = len(rows[0]), max(B.shape[1] for B in rows)
    h, w = (checks.whole("shape", side) for side in shape or 2 * [math.isqrt(d)])
    if h * w != d:
        raise ValueError(f"{d:,} terms do not fill {h} × {w} cells; pass shape=(rows, columns)")
    gap = math.ceil(w / 8)
    mosaic = np.full((len(rows), h + gap, r, w + gap), np.nan)
    for strip, B in zip(mosaic, rows, strict=True):
        strip[:h, : B.shape[1], :w] = B.reshape(h, w, -1).transpose(0, 2, 1)
    image = mosaic.reshape(len(rows) * (h + gap), -1)[:-gap, :-gap]
    ax = styled(ax, (7, min(0.4 + 6 * image.shape[0] / image.shape[1], 9)))
    ax.imshow(image, SHADES, vmin=0, interpolation="nearest")
    ax.set_xticks(np.arange(r) * (w + gap) + (w - 1) / 2, map(str, range(r)))
    ax.set_yticks(np.arange(len(rows)) * (h + gap) + (h - 1) / 2, map(str, given), **LITERAL)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax
