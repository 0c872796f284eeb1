"""Start a chain: at random, from a B, or from token topics."""

import numpy as np
from numpy.typing import ArrayLike

from ...core import Corpus, Start, Workers, checks, progress
from ...core.fold_in import fold_in_function
from ...core.runtime.random import stream
from .chain import Chain
from .layout import check_limits


def start_chain(
    init: Start,
    corpus: Corpus,
    alpha: np.ndarray,
    beta: np.ndarray,
    seed: int,
    workers: Workers,
    blocks: int | None = None,
    listed: np.ndarray | None = None,
) -> Chain:
    """Return a chain whose topics come from `init`: "random", a B, or token topics."""
    check_limits(corpus)
    r, tokens, B = len(alpha), int(corpus.lengths.sum()), None
    if isinstance(init, str):
        checks.choice("init", init, ["random"])
        z = stream(seed, "start").integers(r, size=tokens, dtype=np.uint16)
    elif np.ndim(init) == 2:
        B, z = checked_start(init, corpus, r), np.zeros(tokens, np.uint16)
    else:
        z = np.asarray(init)
        if z.shape != (tokens,) or z.dtype.kind not in "iu" or z.min() < 0 or z.max() >= r:
            raise ValueError(
                f"init must be 'random', a B, or one topic from 0 to {r - 1} for each of the "
                f"{tokens:,} tokens; got {z.dtype} values of shape {z.shape}"
            )
    z = np.require(z, np.uint16, ["C", "W"])
    chain = Chain(corpus, z, alpha, beta, seed, workers, blocks, listed=listed)
    if B is not None:
        del z
        restart(chain, B)
    return chain


def checked_start(B: ArrayLike, corpus: Corpus, r: int) -> np.ndarray:
    """Check a B that is given as `init`."""
    B = checks.stochastic("init", B)
    if B.shape != (corpus.shape[1], r):
        raise ValueError(f"init must have shape d × r = {corpus.shape[1], r}; got {B.shape}")
    return B


def restart(chain: Chain, B: np.ndarray) -> None:
    """Draw each token's topic from B and its document's rough fold-in."""
    B = B + 1e-6 / len(B)  # a term that B lacks follows its document
    with progress("fold-in", len(chain.corpus), "doc") as bar:
        fold = fold_in_function(B, chain.alphas[0], chain.workers, bar.update, max_passes=4)
        chain.assign(B, lambda documents: fold(chain.corpus.counts[documents]))
