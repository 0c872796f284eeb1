"""Average the chain until its mean stops moving."""

import numpy as np

from ..gibbs.readout import Average
from ..journal import Journal
from .search import DIFFUSE, Search

FIRST_WINDOW = 60
STEADY = 0.12


def average(search: Search, journal: Journal) -> tuple[Average, bool]:
    """Return the mean of the last two windows of sweeps, and whether they agree.

    Windows grow until they do, or until the sweeps allowed are spent.
    """
    stop = search.sweeps + allowance(search)
    stop, size, window = journal.state.pop("average", (stop, FIRST_WINDOW, None))
    last = Average(**window) if window else search.mean(size)
    del window
    while True:
        journal.note(search.state, average=(stop, size, vars(last)))
        before = last  # frees the window before it, so that only two are ever held
        last = search.mean(min(size, stop - search.sweeps))
        limit = STEADY if search.chain.alphas.sum() < DIFFUSE else STEADY / 1.5  # slower to move
        steady = drift(before.B, last.B, search.chain.T) < limit
        size = size * 3 // 2
        spent = stop - search.sweeps < size // 2
        if spent and not search.fits and search.test() and search.fits:  # it was only slow
            stop = search.sweeps + allowance(search)
        elif steady or spent:
            return last.merge(before), steady


def allowance(search: Search) -> int:
    """Return the most sweeps to average.

    Topics that do not fit the corpus, or that a mixture prior leaves free, wander and
    never settle, so they are allowed fewer.
    """
    if not search.fits:
        return 6 * FIRST_WINDOW
    if len(search.chain.alphas) > 1:
        return 2 * FIRST_WINDOW
    return int(np.clip(6e8 / search.chain.T.sum(), 400, 1500))


def drift(before: np.ndarray, after: np.ndarray, T: np.ndarray) -> float:
    """Return how far the topics moved toward or away from one another, over their counting error.

    That is the slow motion of a chain. The rest of the difference is noise, which averages out.
    """
    weighted = after / np.sqrt(after.mean(axis=1, keepdims=True))
    change = (after - before) / np.sqrt(after.mean(axis=1, keepdims=True))
    mixing = np.linalg.lstsq(weighted.T @ weighted, weighted.T @ change, rcond=1e-6)[0]
    return float(np.abs(after @ mixing).sum() / counting_error(after, T))


def counting_error(B: np.ndarray, T: np.ndarray) -> float:
    """Return the total L1 error that topics of T tokens would have if their tokens were known."""
    return float(np.sqrt(B * (2 / np.pi) / (T + 1)).sum())
