"""Fit so that a killed run can carry on, to the same bits as one that was never stopped."""

import hashlib
import time
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone

from ... import __version__
from ...core import checks
from ...core.archive import encode, read_archive, write_archive
from ...core.corpus import Corpus
from ...core.weighted import as_corpus
from ...io.output import output
from ..estimators.gibbs_lda import GibbsLDA
from ..estimators.topic_model import TopicModel
from .checkpoint import Journal
from .storage import fitted_state

KIND = "checkpoint"
FIRST_LEG = 10  # sweeps; later legs are sized by the clock, which cannot change the result


def fit_with_checkpoints(model: Any, X: Any, path: str | PathLike[str], every: float = 60) -> Any:
    """Fit a TopicModel or a GibbsLDA, saving its progress to `path` and resuming from there.

    Progress is saved between steps, about `every` seconds apart or more. A checkpoint of another
    corpus, other settings or another release is refused. Delete it once the model is saved.
    """
    check_resumable(model)
    corpus = as_corpus(X)
    journal = _open(Path(path).expanduser(), _job(model, corpus), checks.number("every", every))
    if isinstance(model, TopicModel):
        return model._fit_by(partial(model._fit, journal=journal), corpus)
    vars(model).update(fitted_state(_in_legs(clone(model), corpus, journal, model.callback)))
    return model


def check_resumable(model: Any) -> None:
    """Refuse a model whose fit has no checkpoints."""
    if not isinstance(model, TopicModel | GibbsLDA):
        raise ValueError(f"only TopicModel and GibbsLDA keep checkpoints; got {model!r}")
    if getattr(model, "warm_start", False):
        raise ValueError("a checkpoint belongs to a fresh fit, so warm_start must be False")
    if isinstance(model.random_state, np.random.Generator | np.random.RandomState):
        raise ValueError("with a checkpoint, random_state must be a number or None")


def _job(model: Any, corpus: Corpus) -> dict[str, Any]:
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


def _open(path: Path, job: dict[str, Any], every: float) -> Journal:
    """Return the journal in `path`, or a new one if there is no such file."""

    def write(done: dict[str, Any], state: dict[str, Any]) -> None:
        with output(path) as file:
            write_archive(file, KIND, {"job": job, "done": done, "state": state})

    if not path.exists():
        write({}, {})  # an unwritable path fails before the work
    saved = read_archive(path, KIND)
    for name, value in job.items():
        if saved["job"].get(name) != value:
            raise ValueError(
                f"{path} is the checkpoint of a fit with another {name}; "
                "repeat that fit exactly to resume it, or delete the file to start afresh"
            )
    return Journal(saved["done"], saved["state"], write, every)


def _in_legs(chain: Any, corpus: Corpus, journal: Journal, callback: Any) -> GibbsLDA:
    """Run the chain through `warm_start`, noting its state after each leg but the last."""
    total, leg = checks.whole("max_iter", chain.max_iter, 0), FIRST_LEG
    chain.set_params(warm_start=True, callback=callback)  # the caller's own, not clone's copy
    vars(chain).update(journal.state)
    journal.state.clear()
    while True:
        began = time.monotonic()
        chain.set_params(max_iter=min(leg, total - getattr(chain, "n_iter_", 0))).fit(corpus)
        if chain.n_iter_ == total or not chain.stop_reason_.startswith("reached max_iter"):
            return chain
        journal.note(partial(fitted_state, chain))
        # A little too long, so that each leg ends with a checkpoint due.
        fitting = 1.1 * journal.every * leg / max(time.monotonic() - began, 1e-3)
        leg = max(FIRST_LEG, int(min(fitting, total)))
