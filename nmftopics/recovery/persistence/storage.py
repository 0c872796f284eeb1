"""What a model's file holds: its class's name, its parameters and its fitted attributes."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

import nmftopics

from ...core import checks
from ...core.archive import read_archive, storable, write_archive
from ...core.corpus import Corpus, checked_vocabulary
from ...core.fold_in import fold_in
from ...core.runtime.threads import Workers
from ...io.output import output

KIND = "model"
# Private attributes stay out of files, but for those that a Gibbs chain needs to resume.
PRIVATE = ("_evidence", "_topic_sums", "_mixture_sums", "_alpha_sums", "_B_variance", "_C_variance")


def fitted_state(model: Any) -> dict[str, Any]:
    """Return the attributes that fitting set."""
    getattr(model, "C_", None)  # GibbsLDA may form it on first use
    return _fitted(vars(model))


def write_model(model: Any, path: Path) -> None:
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


def read_model(path: Path, classes: Iterable[type]) -> Any:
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
    vars(model).update(state)
    return model


class SavedTopics(SimpleNamespace):
    """A topic model's fitted attributes, which are all that folding in and scoring need."""

    def transform(self, corpus: Corpus) -> np.ndarray:
        """Return the mixtures of a corpus that is in the model's terms."""
        with Workers(self.n_jobs) as workers:
            return fold_in(corpus.counts, self.B_, self.alpha_, workers)


def read_topics(path: Path, n_jobs: int) -> SavedTopics | None:
    """Read one of our topic models without its class, which is slow to import; else None."""
    name, _, state = read_archive(path, KIND, _checked)
    if name not in nmftopics.__all__ or "B_" not in state:
        return None
    return SavedTopics(**state | {"n_features_in_": len(state["B_"]), "n_jobs": n_jobs})


def _fitted(attributes: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in attributes.items()
        if name in PRIVATE or (name.endswith("_") and not name.startswith("_"))
    }


def _checked(content: dict[str, Any]) -> tuple[str, dict[str, Any], dict[str, Any]]:
    """Check the shapes that the kernels of fold-in rely on."""
    state = _fitted(content["fitted"])
    if "B_" in state:
        d, r = checks.stochastic("B_", state["B_"]).shape
        checks.vector("alpha_", state["alpha_"], r)
    else:  # a representation, whose NumPy code checks its own shapes
        d = checks.whole("n_features_in_", state["n_features_in_"])
    if state["vocabulary_"] is not None:
        state["vocabulary_"] = checked_vocabulary(state["vocabulary_"], d)
    return str(content["class"]), content["parameters"], state
