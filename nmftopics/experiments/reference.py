"""The informed reference: a baseline that SEES THE TRUTH, and so is not a recovery method."""

import numpy as np

from ..core.random import resolve_seed
from ..core.synthetic import SyntheticCorpus
from ..recovery.base import own_threads
from ..recovery.gibbs.readout import Average
from ..recovery.gibbs.start import start_chain


def informed_reference(
    data: SyntheticCorpus, seed: int | None = 0, n_jobs: int | None = -1
) -> tuple[np.ndarray, np.ndarray]:
    """Return the B and C that Gibbs sampling reaches when it starts at each token's true topic.

    It shows what the data allow when search is no obstacle. For 100 sweeps the priors are relearned
    every tenth sweep, by ten steps of Minka's fixed point; then 300 sweeps are averaged.
    """
    if getattr(data, "assignments", None) is None:
        raise ValueError(
            "data must hold its tokens' true topics: generate it with keep_topics=True"
        )
    d, r = data.B.shape
    priors = np.full(r, 0.1), np.full(d, 0.01)
    with own_threads(n_jobs) as workers:
        chain = start_chain(data.assignments, data.corpus, *priors, resolve_seed(seed), workers)
        average = Average.empty(len(data.corpus), d, r)
        for sweep in range(400):
            if sweep < 100 and sweep % 10 == 0:
                chain.learn(10, 10)
            chain.sweep()
            if sweep >= 100:
                average.add(chain)
    return average.estimate()
