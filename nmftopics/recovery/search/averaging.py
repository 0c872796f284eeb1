"""Average the chain until its mean stops moving."""

import numpy as np

from ..gibbs.chain import Chain
from ..gibbs.readout import Average
from ..persistence.checkpoints import Checkpoint
from .moves import topic_counts
from .search import Search

FIRST_WINDOW = 60
# Both are shares of the error that B is expected to have.
MAX_DRIFT = 0.15  # of a chain that is stationary
MAX_NOISE = 0.2  # which adds 2% to the error


def average(search: Search, checkpoint: Checkpoint) -> tuple[Average, bool]:
    """Return the mean of the last windows of sweeps, and whether it is steady and precise.

    Windows grow until it is, or until the sweeps allowed are spent. All that came before a window
    is forgotten if the chain has moved on since.
    """
    stop = search.sweeps + sweep_limit(search)
    stop, size, window = checkpoint.state.pop("average", (stop, FIRST_WINDOW, None))
    last = Average(**window) if window else search.mean(size)
    del window
    while True:
        checkpoint.save(search.state, average=(stop, size, vars(last)))
        before = last  # frees the window before it, so that only two are ever held
        last = search.mean(min(size, stop - search.sweeps))
        error = expected_error(search.chain, last.B)
        moved, noisy = drift(before.B, last.B) / error, noise(before, last) / error
        steady = moved < MAX_DRIFT
        done = steady and noisy < MAX_NOISE
        size = size * 3 // 2
        spent = stop - search.sweeps < size // 2
        only_slow = False
        if spent and not search.fits:
            search.test()
            only_slow = search.fits
        if only_slow:
            stop = search.sweeps + sweep_limit(search)
        elif done or spent:
            return last.merge(before), done
        if steady:
            last.merge(before)


def sweep_limit(search: Search) -> int:
    """Return the most sweeps to average.

    Topics that do not fit the corpus, or that a mixture prior leaves free, wander and
    never settle, so they are allowed fewer.
    """
    if not search.fits:
        return 6 * FIRST_WINDOW
    if len(search.chain.alphas) > 1:
        return 2 * FIRST_WINDOW
    return int(np.clip(6e8 / search.chain.T.sum(), 400, 900))


def drift(before: np.ndarray, after: np.ndarray) -> float:
    """Return how far the topics moved toward or away from one another, in L1.

    That is the slow motion of a chain. The rest of the difference is noise, which averages out.
    """
    weighted = after / np.sqrt(after.mean(axis=1, keepdims=True))
    change = (after - before) / np.sqrt(after.mean(axis=1, keepdims=True))
    mixing = np.linalg.lstsq(weighted.T @ weighted, weighted.T @ change, rcond=1e-6)[0]
    return float(np.abs(after @ mixing).sum())


def noise(before: Average, after: Average) -> float:
    """Return the sampler's own L1 error in the mean of two windows."""
    share = np.sqrt(before.count * after.count) / (before.count + after.count)
    return float(share * np.abs(after.B - before.B).sum())


def expected_error(chain: Chain, B: np.ndarray) -> float:
    """Return the total L1 error of a mean B: its tokens are finite, and their topics unsure."""
    gap = topic_counts(chain)  # in place from here, since this is where a large fit peaks
    gap += chain.beta[:, None]
    gap /= chain.T + chain.beta.sum()
    gap -= B
    return float(np.hypot(counting_error(B, chain.T), np.abs(gap, out=gap).sum()))


def counting_error(B: np.ndarray, T: np.ndarray) -> float:
    """Return the total L1 error that topics of T tokens would have if their tokens were known."""
    return float(np.sqrt(B).sum(axis=0, dtype=np.float64) @ np.sqrt(2 / np.pi / (T + 1)))
