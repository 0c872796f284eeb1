"""A one-line regression test for any recovery method."""

import os
from typing import Any

from .core import checks
from .core.functions import find, name_of
from .generators.families import generate
from .metrics.recovery import RecoveryError, recovery_error
from .recovery.adapter import Method
from .recovery.methods import METHODS

__all__ = ["assert_recovers"]


def assert_recovers(
    method: Any,
    recipe: str | os.PathLike[str],
    *,
    B_l1: float = 0.25,
    C_l1: float | None = None,
    seeds: int = 3,
    **settings: Any,
) -> list[RecoveryError]:
    """Fail unless `method` is within the limits on every seed's corpus; return the errors.

    Parameters
    ----------
    method
        A name, an import path, a function of (corpus, r, seed) or an estimator.
    recipe, **settings
        As for `generate`.
    B_l1, C_l1 : float
        The largest mean L1 errors allowed. A missed or a spurious topic costs 2.
    """
    __tracebackhide__ = True  # pytest points at the caller's line
    limits = {"B_l1_symmetric": checks.number("B_l1", B_l1, high=2)}
    if C_l1 is not None:
        limits["C_l1"] = checks.number("C_l1", C_l1, high=2)
    runner = Method(name_of(method), find("method", method, METHODS))
    runner.check()
    errors = []
    for seed in range(checks.whole("seeds", seeds)):
        data = generate(recipe, seed=seed, **settings)
        fit = runner.fit(data.corpus, data.B.shape[1], seed, threads=-1)
        if fit.B is None:
            raise AssertionError(f"{runner.label} gives no topics B")
        errors.append(recovery_error(data.B, fit.B, data.C, fit.C))
        for name, limit in limits.items():
            if (value := getattr(errors[-1], name)) > limit:
                raise AssertionError(
                    f"{runner.label} on {recipe}, seed {seed}: "
                    f"{name} is {value:.4g}, above the limit {limit:g}"
                )
    return errors
