"""One way to call any method: ours, a user's function, or a scikit-learn-style estimator."""

import copy
import inspect
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..core import checks
from ..core.corpus import Corpus
from ..core.fold_in import fold_in
from ..core.functions import check_call, parameters
from ..core.random import key
from ..core.stopwatch import Stopwatch
from ..core.threads import Workers

_STOPWATCH = Stopwatch()


@dataclass
class Fit:
    """What a method found.

    Attributes
    ----------
    B, C : ndarray or None
        None for a method that has no topics, such as a representation.
    model
        The fitted estimator, or whatever else a function wants to hand to the measures.
    C_from : str
        "method", or "fold-in" if the method gave only B.
    seconds : float
        The method's own time, without compilation or that fold-in.
    error : RecoveryError or None
        Set by the runner, where there is a true B.
    """

    B: Any = None
    C: Any = None
    model: Any = None
    C_from: str = ""
    seconds: float = 0.0
    error: Any = None


@dataclass(frozen=True)
class Method:
    """A function of (corpus, r, seed), or an estimator or its class, with its parameters."""

    label: str
    target: Any
    params: dict[str, Any] = field(default_factory=dict)

    def check(self) -> None:
        """Refuse something that is no method, or a parameter that it does not take."""
        what = f"the method {self.label!r}"
        if not hasattr(self.target, "fit"):
            check_call(what, self.target, self.params.keys() - {"n_components"}, skip=3)
            return
        for name in self.params:
            checks.choice(f"parameter of {what}", name, self._defaults())

    def fit(self, observed: Any, r: int | None, seed: int, threads: int = 1) -> Fit:
        """Run the method. It gets a seed of its own, derived from the corpus's `seed`."""
        seed = int(key(seed, "method")) % 2**31
        if hasattr(self.target, "fit"):
            fit = _fit_estimator(self._estimator(r, seed, threads), observed)
        else:
            fit = self._call(observed, r, seed, threads)
        if fit.B is not None:
            _complete(fit, getattr(observed, "corpus", observed), threads)
        return fit

    def _call(self, observed: Any, r: int | None, seed: int, threads: int) -> Fit:
        params = dict(self.params)
        r = params.pop("n_components", r)
        if "n_jobs" in parameters(self.target, 3):
            params["n_jobs"] = threads
        result, seconds = _STOPWATCH.time(self.target, observed, r, seed, **params)
        if result is None or (isinstance(result, tuple) and len(result) != 2):
            raise ValueError("a method must return B, or (B, C)")
        if not isinstance(result, Fit):
            result = Fit(*result) if isinstance(result, tuple) else Fit(result)
        result.seconds = seconds
        return result

    def _defaults(self) -> dict[str, Any]:
        if inspect.isclass(self.target):
            return parameters(self.target)
        known = self.target.get_params() if hasattr(self.target, "get_params") else {}
        return known | parameters(type(self.target))

    def _estimator(self, r: int | None, seed: int, threads: int) -> Any:
        from sklearn.base import clone  # a second to import, which a function's worker is spared

        defaults = self._defaults()
        supplied = {"n_components": r, "random_state": seed}
        supplied = {k: v for k, v in supplied.items() if k in defaults and v is not None}
        if inspect.isclass(self.target):
            model: Any = self.target(**supplied | self.params)
        else:
            # What the user changed from its default stays as they set it.
            unset = {k: v for k, v in supplied.items() if _is_default(self.target, k, defaults)}
            if hasattr(self.target, "set_params"):
                model = clone(self.target).set_params(**unset | self.params)
            else:
                model = copy.deepcopy(self.target)
                vars(model).update(unset | self.params)
        if getattr(model, "n_jobs", None) is not None:
            model.n_jobs = threads
        return model


def _is_default(model: Any, name: str, defaults: dict[str, Any]) -> bool:
    return getattr(model, name, defaults[name]) == defaults[name]


def _fit_estimator(model: Any, observed: Any) -> Fit:
    from .representation import Representation

    ours = any(base.__module__.startswith("nmftopics.") for base in type(model).__mro__)
    X = observed.counts if isinstance(observed, Corpus) and not ours else observed
    transforms = not ours and hasattr(model, "fit_transform")
    W, seconds = _STOPWATCH.time(model.fit_transform if transforms else model.fit, X)
    if hasattr(model, "B_"):
        return Fit(model.B_, getattr(model, "C_", None), model, seconds=seconds)
    H = getattr(model, "components_", None)
    if isinstance(model, Representation) or H is None or np.min(H) < 0:  # no topics
        return Fit(model=model, seconds=seconds)
    C = None
    if transforms:
        # LDA's rows are mixtures already. In X ≈ WH, a topic's scale is shared between W and H.
        W = np.asarray(W)
        C = _normalised(W.T if np.allclose(W.sum(axis=1), 1) else (W * H.sum(axis=1)).T)
    return Fit(_normalised(H.T), C, model, seconds=seconds)


def _normalised(matrix: np.ndarray) -> np.ndarray:
    """Scale columns to sum to 1. One of zeros, a dead topic or an empty document, is uniform."""
    matrix = np.where(matrix.any(axis=0), matrix, 1.0)
    return matrix / matrix.sum(axis=0)


def _complete(fit: Fit, corpus: Any, threads: int) -> None:
    """Check B and C, and fold in a missing C."""
    fit.B = checks.stochastic("the method's B", fit.B)
    d, r = fit.B.shape
    if isinstance(corpus, Corpus) and d != corpus.shape[1]:
        raise ValueError(f"the method's B has {d:,} rows, for {corpus.shape[1]:,} terms")
    if fit.C is not None:
        fit.C, fit.C_from = checks.stochastic("the method's C", fit.C), "method"
    elif isinstance(corpus, Corpus):
        with Workers(threads) as workers:
            fit.C = fold_in(corpus.counts, fit.B, np.full(r, min(0.1, 5 / r)), workers).T
        fit.C_from = "fold-in"
