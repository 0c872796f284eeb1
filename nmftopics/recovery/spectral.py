"""The spectral start that the likelihood methods share."""

import numpy as np

from ..core.corpus import Corpus
from ..core.threads import Workers
from .anchor_words import by_bayes, low_rank_anchors
from .cooccurrence import Cooccurrence, significant_directions, spectrum

MOST_DIRECTIONS = 320  # further topics come cheaper by splitting


def spectral_start(
    corpus: Corpus, r: int, seed: int, workers: Workers, *, test: bool = True, rounds: int = 8
) -> tuple[np.ndarray, int]:
    """Return up to r anchor-word topics, and how many of their directions may be noise.

    The `test` for noise can double the time; without it the count is 0. `rounds` are those of the
    subspace iteration.
    """
    if r == 1 or corpus.lengths.max() < 2:
        return corpus.frequencies[:, None] / corpus.frequencies.sum(), 0
    Q = Cooccurrence(corpus, workers)
    top = spectrum(Q, min(r, MOST_DIRECTIONS), seed, rounds)
    k = sure = min(r, MOST_DIRECTIONS, top.rank)
    if test and k < len(top.values) and top.values[k - 1] < 1.2 * top.values[k]:  # no gap
        sure = min(k, significant_directions(corpus, seed, workers, most=k)[0])
    return by_bayes(low_rank_anchors(Q, top.top(k), workers)[1], Q.p), k - sure
