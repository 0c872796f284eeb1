"""Fit so that a killed run can carry on, to the same bits as one that was never stopped."""

import hashlib
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ... import __version__
from ...core import Corpus, Counts, File, checks
from ...core.archive import encode, read_archive, write_archive
from ...core.weighted import as_corpus
from ...io.output import output
from ..base import Estimator

KIND = "checkpoint"
State = dict[str, Any]
T = TypeVar("T")
Model = TypeVar("Model", bound=Estimator)


class Checkpoint:
    """The results of a fit's finished steps (`done`), and the `state` of the step in hand.

    An estimator with `resumable = True` takes one in `_fit`. It starts from `state` if there is
    any, and calls `save` wherever it could resume. Without a `path`, nothing is written.
    """

    def __init__(
        self, path: Path | None = None, job: State | None = None, every: float = 0
    ) -> None:
        self._path, self._job, self._every = path, job or {}, every
        self.done: State = {}
        self.state: State = {}
        self._written = time.monotonic()
        if path and path.exists():
            self._read(path)
        elif path:
            self._write(path, {})  # an unwritable path fails before the work

    def once(self, name: str, step: Callable[[], T]) -> T:
        """Return `step()`, or what it returned in the run that was interrupted."""
        if name not in self.done:
            self.done[name] = step()
            self.save(dict)
        return self.done[name]

    def save(self, state: Callable[..., State], **more: Any) -> None:
        """Write `state(**more)`, if enough time has passed since the last write."""
        if self._path and time.monotonic() - self._written >= self._every:
            self._write(self._path, state(**more))

    def _write(self, path: Path, state: State) -> None:
        with output(path) as file:
            write_archive(file, KIND, {"job": self._job, "done": self.done, "state": state})
        self._written = time.monotonic()

    def _read(self, path: Path) -> None:
        saved = read_archive(path, KIND)
        for name, value in self._job.items():
            if saved["job"].get(name) != value:
                raise ValueError(
                    f"{path} is the checkpoint of a fit with another {name}; "
                    "repeat that fit exactly to resume it, or delete the file to start afresh"
                )
        self.done, self.state = saved["done"], saved["state"]


def fit_with_checkpoints(model: Model, X: Counts, path: File, every: float = 60) -> Model:
    """Fit a TopicModel or a GibbsLDA, saving its progress to `path` and resuming from there.

    A checkpoint of another corpus, other settings or another release is refused. Delete the file
    once the model is saved.

    Parameters
    ----------
    model : TopicModel or GibbsLDA
    X : Corpus or counts, n × d
    path : path
    every : float, default 60
        The least time between checkpoints, in seconds.

    Returns
    -------
    TopicModel or GibbsLDA
        `model`, fitted, with the same bits as from `model.fit(X)`.
    """
    check_resumable(model)
    corpus, every = as_corpus(X), checks.number("every", every)
    checkpoint = Checkpoint(Path(path).expanduser(), _job(model, corpus), every)
    fit: Callable[..., None] = model._fit
    return model._fit_by(partial(fit, checkpoint=checkpoint), corpus)


def check_resumable(model: Estimator) -> None:
    """Refuse a model whose fit has no checkpoints."""
    if not getattr(model, "resumable", False):
        raise ValueError(f"only TopicModel and GibbsLDA keep checkpoints; got {model!r}")
    if getattr(model, "warm_start", False):
        raise ValueError("a checkpoint belongs to a fresh fit, so warm_start must be False")
    if isinstance(model.random_state, np.random.Generator | np.random.RandomState):
        raise ValueError("with a checkpoint, random_state must be a number or None")


def _job(model: Estimator, corpus: Corpus) -> State:
    """Return all that decides the result."""
    settings = {
        name: encode(value, _digest)
        for name, value in model.get_params(deep=False).items()
        if name not in ("n_jobs", "callback")
    }
    counts = [*corpus.shape, corpus.fingerprint]
    return {"release": __version__, "corpus": counts, "method": type(model).__name__} | settings


def _digest(array: np.ndarray) -> str:
    return hashlib.sha256(np.ascontiguousarray(array).data).hexdigest()
