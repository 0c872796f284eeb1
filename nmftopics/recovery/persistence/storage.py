"""What a model's file holds: its class's name, its parameters and its fitted attributes."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from sklearn.base import BaseEstimator

from ...core import checks
from ...core.archive import read_archive, storable, write_archive
from ...core.corpus import checked_vocabulary
from ...io.output import output

KIND = "model"


def fitted_state(model: BaseEstimator) -> dict[str, Any]:
    """Return the attributes that fitting set."""
    getattr(model, "C_", None)  # GibbsLDA may form it on first use
    return _fitted(model, vars(model))


def write_model(model: BaseEstimator, path: Path) -> None:
    """Save a fitted estimator. A parameter that cannot be stored is left at its default."""
    parameters, state = model.get_params(deep=False), fitted_state(model)
    for name in [name for name, value in parameters.items() if not storable(value)]:
        kind = type(parameters.pop(name)).__name__
        warnings.warn(
            f"{name} is a {kind}, which cannot be stored; the loaded model will have the default",
            stacklevel=3,
        )
    content = {"class": type(model).__name__, "parameters": parameters, "fitted": state}
    with output(path) as file:
        write_archive(file, KIND, content)


def read_model(path: Path, classes: Iterable[type[BaseEstimator]]) -> BaseEstimator:
    """Return the saved estimator, which must be of one of these classes."""
    known = {cls.__name__: cls for cls in classes}
    name, parameters, state = read_archive(path, KIND, _checked)
    if name not in known:
        raise ValueError(
            f"{path} holds a {name}, which is none of {', '.join(known)}; upgrade nmftopics, or "
            "pass your own class as load_model(path, cls)"
        )
    try:
        model = known[name](**parameters)
    except TypeError as error:
        raise ValueError(f"{path} needs a newer nmftopics: {error}") from None
    vars(model).update(_fitted(model, state))
    return model


def _fitted(model: BaseEstimator, attributes: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in attributes.items()
        if name in model.saved_private or (name.endswith("_") and not name.startswith("_"))
    }


def _checked(content: dict[str, Any]) -> tuple[str, dict[str, Any], dict[str, Any]]:
    """Check the shapes that the kernels of fold-in rely on."""
    state = content["fitted"]
    if "B_" in state:
        d, r = checks.stochastic("B_", state["B_"]).shape
        checks.vector("alpha_", state["alpha_"], r)
    else:  # a representation, whose NumPy code checks its own shapes
        d = checks.whole("n_features_in_", state["n_features_in_"])
    if state["vocabulary_"] is not None:
        state["vocabulary_"] = checked_vocabulary(state["vocabulary_"], d)
    return str(content["class"]), content["parameters"], state
