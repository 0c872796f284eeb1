"""The package's plots, as images inside the page."""

import base64
import io
from collections.abc import Callable

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..recovery.base import TopicEstimator
from ..recovery.methods import METHODS


def embedded(draw: Callable[[Axes], object], caption: str) -> dict[str, str]:
    """Return a plot as a data URL, with its caption. Without pyplot, it needs no display."""
    figure, png = Figure(figsize=(4.6, 3.3), layout="constrained"), io.BytesIO()
    draw(figure.add_subplot())
    figure.savefig(png, format="png", dpi=200, facecolor="white", metadata={"Software": None})
    url = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
    return {"url": url, "caption": caption}


def method_name(model: TopicEstimator) -> str:
    """Return the name that gives a method its colour in every figure."""
    return {cls: name for name, cls in METHODS.items()}.get(type(model), type(model).__name__)
