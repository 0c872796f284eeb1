"""The informed reference: a baseline that SEES THE TRUTH, and so is not a recovery method."""

import numpy as np

from ..core import Corpus, SyntheticCorpus, checks, own_threads
from ..core.runtime.random import resolve_seed
from ..recovery.gibbs.readout import Average
from ..recovery.gibbs.start import start_chain
from .data import Data

_FLOOR = 1e-12  # a token that the truth rules out then follows its term or its document


def informed_reference(
    data: SyntheticCorpus | Data, seed: int | None = 0, n_jobs: int | None = -1
) -> tuple[np.ndarray, np.ndarray]:
    """Return the B and C that Gibbs sampling reaches when it starts at the truth.

    It shows what the data allow when search is no obstacle. A token of term i in document j starts
    in topic k with probability proportional to B[i, k] C[k, j], which is how its true topic is
    distributed given the counts. For 100 sweeps the priors are relearned every tenth sweep, by ten
    steps of Minka's fixed point; then 300 sweeps are averaged.

    Parameters
    ----------
    data : SyntheticCorpus or Data
        Only its `corpus` (n × d), `B` (d × r) and `C` (r × n) are read.
    seed : int or None, default 0
    n_jobs : int, default -1
        Threads; -1 is every core.

    Returns
    -------
    B : ndarray, d × r
        The topics.
    C : ndarray, r × n
        The mixtures.
    """
    if missing := [name for name in ("corpus", "B", "C") if getattr(data, name, None) is None]:
        raise ValueError(
            f"informed_reference needs a corpus with its true B and C; data has no {missing[0]}"
        )
    corpus = data.corpus if isinstance(data.corpus, Corpus) else Corpus(data.corpus)
    B, C = checks.stochastic("the true B", data.B), checks.stochastic("the true C", data.C)
    (n, d), r = corpus.shape, B.shape[1]
    if (B.shape, C.shape) != ((d, r), (r, n)):
        raise ValueError(
            f"the corpus has {n:,} documents and {d:,} terms, so B must have shape {d, r} and C "
            f"{r, n}; got {B.shape} and {C.shape}"
        )
    priors = np.full(r, 0.1), np.full(d, 0.01)
    with own_threads(n_jobs) as workers:
        chain = start_chain("random", corpus, *priors, resolve_seed(seed), workers)
        chain.assign(B + _FLOOR, lambda documents: C.T[documents] + _FLOOR)
        average = Average.empty(n, d, r)
        for sweep in range(400):
            if sweep < 100 and sweep % 10 == 0:
                chain.learn(10, 10)
            chain.sweep()
            if sweep >= 100:
                average.add(chain)
    return average.estimate()
