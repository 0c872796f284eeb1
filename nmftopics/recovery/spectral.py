"""The spectral start that the likelihood methods share."""

import numpy as np

from ..core.corpus import Corpus
from ..core.threads import Workers
from .anchor_words import by_bayes, low_rank_anchors
from .cooccurrence import Cooccurrence, Spectrum, significant_directions, spectrum

MOST_DIRECTIONS = 320  # further topics come cheaper by splitting
CLEAR, CLIFF = 1.5, 2  # ratios of eigenvalues


def spectral_start(
    corpus: Corpus, r: int, seed: int, workers: Workers, *, test: bool = True, rounds: int = 8
) -> np.ndarray:
    """Return about r anchor-word topics.

    Without the `test` for noise, which can double the time, there are at most r. `rounds` are those
    of the subspace iteration.
    """
    if r == 1 or corpus.lengths.max() < 2:
        return corpus.frequencies[:, None] / corpus.frequencies.sum()
    Q = Cooccurrence(corpus, workers)
    top = spectrum(Q, min(r, MOST_DIRECTIONS), seed, rounds)
    k = sure = min(r, MOST_DIRECTIONS, top.rank)
    if test and k < len(top.values) and top.values[k - 1] < 1.2 * top.values[k]:  # no gap
        sure = min(k, significant_directions(corpus, seed, workers, most=k)[0])
    return with_spares(Q, top, k, k - sure, workers)


def with_spares(
    Q: Cooccurrence, top: Spectrum, k: int, doubtful: int, workers: Workers
) -> np.ndarray:
    """Return k topics and a spare one for each doubtful direction, up to k / 3.

    Noise may have pushed a weak topic's direction out of the first k. But if the spectrum falls
    off a cliff into noise, the missing topics hide inside the clear ones: only those are returned.
    """
    if doubtful:
        clear = int(np.sum(top.values > CLEAR * top.values[k]))
        if clear >= k / 2 and top.values[clear - 1] > CLIFF * top.values[clear]:
            k, doubtful = clear, 0
    spare = min(doubtful, k // 3)
    weights = low_rank_anchors(Q, top.top(min(k + spare, top.rank)), workers)[1]
    return by_bayes(weights, Q.p)
