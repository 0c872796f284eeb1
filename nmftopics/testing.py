"""A one-line regression test for any recovery method."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import nnls
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator

from .core import File, checks
from .core.functions import find, name_of
from .generators.families import generate
from .metrics.evaluate import evaluate
from .metrics.recovery import RecoveryError
from .recovery.adapter import Method
from .recovery.methods import METHODS

__all__ = ["assert_recovers"]


def assert_recovers(
    method: str | Callable[..., object] | BaseEstimator,
    recipe: File,
    *,
    B_l1: float = 0.25,
    C_l1: float | None = None,
    max_lost: int = 0,
    seeds: int = 3,
    **settings: Any,
) -> list[RecoveryError]:
    """Fail unless `method` finds every topic, within the limits, on every seed's corpus.

    Parameters
    ----------
    method : str, function, class or estimator
        A name, an import path, a function of (corpus, r, seed), an estimator's class, or an
        estimator. An estimator keeps its own number of topics; the others are handed r.
    recipe : str or path
        A family or a recipe, as for `generate`.
    B_l1 : float, default 0.25
        The largest mean L1 error of B allowed. A missed or a spurious topic costs 2.
    C_l1 : float, optional
        The largest mean L1 error of C allowed.
    max_lost : int, default 0
        How many topics may be lost or spurious. A true topic is lost if no fitted one is matched
        to it, or if that one is a copy of another topic, a blend of several, or unlike any.
    seeds : int, default 3
        The number of corpora.
    **settings
        Passed to `generate`, such as `d`, `r` and `n`.

    Returns
    -------
    list of RecoveryError
        One for each seed.
    """
    __tracebackhide__ = True  # pytest points at the caller's line
    limits = {"B_l1_symmetric": checks.number("B_l1", B_l1, high=2)}
    if C_l1 is not None:
        limits["C_l1"] = checks.number("C_l1", C_l1, high=2)
    max_lost = checks.whole("max_lost", max_lost, low=0)
    runner = Method(name_of(method), find("method", method, METHODS))
    runner.check()
    errors = []
    for seed in range(checks.whole("seeds", seeds)):
        data = generate(recipe, seed=seed, **settings)
        fit = runner.fit(data.corpus, data.B.shape[1], seed, threads=-1)
        values = evaluate(data, fit, limits).values
        if fit.B is None or (error := fit.error) is None:
            raise AssertionError(f"{runner.label} gives no topics B")
        errors.append(error)
        run = f"{runner.label} on {recipe}, seed {seed}"
        for name, limit in limits.items():
            if (value := values[name]) > limit:
                raise AssertionError(f"{run}: {name} is {value:.4g}, above the limit {limit:g}")
        wrong = {
            "lost true topics": _lost(data.B, fit.B, error),
            "spurious topics": error.spurious,
        }
        if sum(map(len, wrong.values())) > max_lost:
            listed = "; ".join(f"{kind} {topics}" for kind, topics in wrong.items() if topics)
            raise AssertionError(f"{run}: {listed}, where max_lost is {max_lost}")
    return errors


def _lost(B: np.ndarray, B_hat: np.ndarray, error: RecoveryError) -> list[int]:
    """Return the true topics that have no estimate of their own.

    No fixed distance tells: dense topics are nearer to each other than sparse ones are to their
    estimates. So each estimate is written as a blend of the true topics, which noise hardly
    moves, and its own topic must have two thirds of the weight. A merged pair has half each.
    """
    gaps, errors = cdist(B.T, B.T, "cityblock"), error.B_l1_per_topic
    same = gaps < 1e-9
    # An estimate that is unlike any topic can have any blend, so it is told by its distance. It
    # shares under half its mass with its topic, or else it is both further off than another true
    # topic and far worse than the other estimates.
    nearest = np.where(same, 2, gaps).min(axis=1)
    unrelated = errors > np.minimum(1, np.maximum(nearest, 2 * np.median(errors)))
    Q, R = np.linalg.qr(B)

    def is_own(k: int) -> bool:
        weights = nnls(R, Q.T @ B_hat[:, error.matching[k]])[0]
        return weights[same[k]].sum() > 2 / 3 * weights.sum()

    return [k for k in range(len(errors)) if unrelated[k] or not is_own(k)]
