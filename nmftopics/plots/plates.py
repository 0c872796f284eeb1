"""Plate diagrams of the models."""

from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.patches import Circle, Rectangle

from ..core import checks
from .style import FAINT, INK, Style, styled


class Diagram(NamedTuple):
    """One model's variables, the arrows between them, and the plates that repeat them."""

    title: str
    nodes: dict[str, tuple[float, float]]
    parameters: tuple[str, ...]  # fixed or fitted, not drawn from a prior
    arrows: tuple[tuple[str, str], ...]
    tokens_from: float  # the left edge of the plate of tokens


_SHARED = {"z": (2.2, 0.0), "w": (3.3, 0.0), "b_k": (4.9, 0.0)}
_TOKEN = (("z", "w"), ("b_k", "w"))
MODELS = {
    "pure": Diagram("one topic a document", _SHARED | {"z": (1.1, 0)}, ("b_k",), _TOKEN, 2.8),
    "plsa": Diagram(
        "pLSA", _SHARED | {"c_j": (1.1, 0)}, ("c_j", "b_k"), (("c_j", "z"), *_TOKEN), 1.7
    ),
    "lda": Diagram(
        "LDA",
        _SHARED | {"c_j": (1.1, 0), r"\alpha": (0, 0), r"\beta": (6, 0)},
        (r"\alpha", r"\beta"),
        ((r"\alpha", "c_j"), ("c_j", "z"), *_TOKEN, (r"\beta", "b_k")),
        1.7,
    ),
}


def plot_plate(model: str, ax: Axes | None = None) -> Axes:
    """Draw the plate diagram of a model.

    Circles are random, and the shaded one is observed. Bare symbols are parameters.

    Parameters
    ----------
    model : "pure", "plsa" or "lda"
    ax : Axes, optional
        Where to draw; by default, on a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.
    """
    diagram = MODELS[checks.choice("model", model, MODELS)]
    ax = styled(ax, (5.5, 2))
    look: Style = {"color": INK, "parse_math": True}
    for count, left, right, low, high in [
        ("n", 0.6, 4.15, -0.85, 0.7),
        ("m", diagram.tokens_from, 3.85, -0.62, 0.5),
        ("r", 4.4, 5.4, -0.62, 0.5),
    ]:
        ax.add_patch(
            Rectangle((left, low), right - left, high - low, fill=False, color=INK, lw=0.7)
        )
        ax.text(right - 0.06, low + 0.05, f"${count}$", ha="right", va="bottom", **look)
    discs = {}
    for name, place in diagram.nodes.items():
        edge, face = "none" if name in diagram.parameters else INK, FAINT if name == "w" else "none"
        discs[name] = ax.add_patch(Circle(place, 0.3, edgecolor=edge, facecolor=face))
        ax.text(*place, f"${name}$", ha="center", va="center", fontsize="large", **look)
    for tail, head in diagram.arrows:
        arrow = {"arrowstyle": "-|>", "color": INK, "patchA": discs[tail], "patchB": discs[head]}
        ax.annotate("", diagram.nodes[head], diagram.nodes[tail], arrowprops=arrow)
    ax.set_title(diagram.title, color=INK)
    ax.set(xlim=(-0.4, 6.4), ylim=(-0.95, 0.8), aspect="equal")
    ax.set_axis_off()
    return ax
