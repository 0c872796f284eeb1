"""The noisy separable matrices on which Gillis tests vertex finders."""

from functools import partial
from itertools import combinations

import numpy as np

from ...core import checks
from ...core.runtime.random import stream
from ..data import Data, Source


def near_separable(
    noise: float, points: str = "dirichlet", d: int = 20, r: int = 10, n: int = 100
) -> Source:
    """W [I, H] with noise and its columns shuffled, for a uniform d × r matrix W.

    With `points="dirichlet"`, H has n Dirichlet(1) columns, and Gaussian noise has `noise` times
    the data's Frobenius norm. With "middle", H holds the midpoints of all pairs, and each is
    pushed outward by `noise` times its distance from the centre.
    """
    checks.choice("points", points, ["dirichlet", "middle"])
    d, r, n = checks.whole("d", d), checks.whole("r", r, low=2), checks.whole("n", n)
    n = r * (r - 1) // 2 if points == "middle" else n
    checks.fits_in_memory(f"a matrix of {n + r:,} points", 32 * (d + r) * (n + r))
    sizes = {"points": points, "d": d, "r": r, "n": n}
    return Source(partial(_draw, checks.number("noise", noise), points, d, r, n), sizes)


def _draw(noise: float, points: str, d: int, r: int, n: int, seed: int, n_jobs: int) -> Data:
    rng = stream(seed, "near_separable")
    W = rng.random((d, r))
    if points == "middle":
        middles = W[:, list(combinations(range(r), 2))].mean(axis=2)
        M = np.hstack([W, middles + noise * (middles - W.mean(axis=1, keepdims=True))])
    else:
        M = np.hstack([W, W @ rng.dirichlet(np.ones(r), n).T])
        gaussian = rng.standard_normal(M.shape)
        M += noise * np.linalg.norm(M) / np.linalg.norm(gaussian) * gaussian
    order = rng.permutation(r + n)
    return Data(matrix=M[:, order], r=r, vertices=np.flatnonzero(order < r))
