"""GibbsLDA: the sampler as an estimator."""

from typing import Any

import numpy as np

from ...core import checks
from ...core.corpus import Corpus
from ...core.progress import progress
from ...core.random import resolve_seed
from ...core.threads import Workers
from ..base import TopicEstimator, check_outputs_fit
from ..dirichlet import LARGEST, SMALLEST
from .chain import Chain
from .layout import MAX_TOPICS, check_limits
from .readout import Average
from .start import initial_topics

LEARN_EVERY = 10
# Learning at once from random topics would settle on priors that make all topics alike.
LEARN_FROM_RANDOM = 50
SHORTEST_BURN_IN, LONGEST_BURN_IN = 100, 800
FEWEST_READOUTS = 15
DEFAULT_TOL = 5e-3


class GibbsLDA(TopicEstimator):
    """Latent Dirichlet allocation by collapsed Gibbs sampling.

    Parameters
    ----------
    n_components : int
        r, at most 16,384.
    alpha, beta : "auto", number or vector
        The Dirichlet priors on mixtures (r entries) and on topics (d entries). A number is the
        value of each entry. "auto" learns every entry. The classical setting is
        `alpha=50 / r, beta=0.01`.
    init : "random", B, or token topics
        Token topics go by document, then by term, like `assignments_`.
    max_iter : int
        The most sweeps in one call of `fit`.
    tol : float or None
        The trace of ln p(tokens, z) is level when the means of its last two quarters differ by
        less than `tol` a token, or by less than its noise. The run stops once it is level and
        15 read-outs are in. None runs every sweep.
    burn_in : "auto" or int
        Sweeps before read-outs begin. "auto" waits for a level trace, from 100 to 800 sweeps.
        A run that ends before any read-out gives its last state.
    thin : int
        Sweeps between read-outs.
    n_blocks : int or None
        The most threads that can work at once. 1 is the exact chain, and the default below
        100,000 tokens.
    random_state : int or None
    n_jobs : int or None
        Threads; -1 is every core. Results do not depend on it.

    Attributes
    ----------
    B_, C_ : ndarray
        Means of the read-outs.
    alpha_, beta_ : ndarray
    log_likelihood_ : ndarray
        ln p(tokens, z) after each sweep.
    assignments_ : ndarray
        The last topic of each token.
    n_iter_, n_readouts_, n_blocks_ : int
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        alpha: Any = "auto",
        beta: Any = "auto",
        init: Any = "random",
        max_iter: int = 1000,
        tol: float | None = DEFAULT_TOL,
        burn_in: int | str = "auto",
        thin: int = 10,
        n_blocks: int | None = None,
        random_state: Any = None,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.beta = beta
        self.init = init
        self.max_iter = max_iter
        self.tol = tol
        self.burn_in = burn_in
        self.thin = thin
        self.n_blocks = n_blocks
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, corpus: Corpus, workers: Workers) -> None:
        r = checks.whole("n_components", self.n_components, 1, MAX_TOPICS)
        max_iter, thin = checks.whole("max_iter", self.max_iter, 0), checks.whole("thin", self.thin)
        tol = DEFAULT_TOL if self.tol is None else checks.number("tol", self.tol)
        burn_in = (
            None
            if checks.is_auto("burn_in", self.burn_in)
            else checks.whole("burn_in", self.burn_in, 0)
        )
        blocks = None if self.n_blocks is None else checks.whole("n_blocks", self.n_blocks, 1, 256)
        alpha = _prior("alpha", self.alpha, r, 0.1)
        beta = _prior("beta", self.beta, corpus.shape[1], 0.01)
        steps = 20 * checks.is_auto("alpha", self.alpha), 5 * checks.is_auto("beta", self.beta)
        check_limits(corpus)
        check_outputs_fit(corpus, r)
        tokens = int(corpus.lengths.sum())
        checks.fits_in_memory(f"X with {tokens:,} tokens", 11 * tokens)
        seed = resolve_seed(self.random_state, "random_state")
        z = initial_topics(self.init, corpus, alpha, seed, workers)
        chain = Chain(corpus, z, alpha, beta, seed, workers, blocks)
        del z
        learn_from = LEARN_FROM_RANDOM if isinstance(self.init, str) else LEARN_EVERY
        average, trace = Average.empty(*corpus.shape, r), []
        with progress("Gibbs", max_iter, "sweep") as bar:
            for _ in range(max_iter):
                chain.sweep()
                t = chain.sweeps
                if any(steps) and t >= learn_from and t % LEARN_EVERY == 0:
                    chain.learn(*steps)
                trace.append(chain.log_likelihood())
                bar.update()
                if burn_in is None:
                    if t >= LONGEST_BURN_IN or (
                        t >= SHORTEST_BURN_IN and level(trace, tol * tokens)
                    ):
                        burn_in = t
                elif t > burn_in and (t - burn_in) % thin == 0:
                    average.add(chain)
                    enough = self.tol is not None and average.count >= FEWEST_READOUTS
                    if enough and level(trace, tol * tokens):
                        break
        estimate = average if average.count else Average.of(chain)
        self.B_, self.C_ = estimate.B, estimate.C.T
        self.alpha_, self.beta_ = chain.alpha, chain.beta
        self.log_likelihood_ = np.array(trace)
        self.assignments_ = chain.layout.assignments(workers)
        self.n_iter_, self.n_readouts_, self.n_blocks_ = chain.sweeps, average.count, chain.blocks


def level(trace: list[float], tolerance: float) -> bool:
    """Tell whether the last two quarters of a trace agree, within `tolerance` or its noise."""
    quarter = len(trace) // 4
    if quarter < 5:
        return False
    before, last = np.reshape(trace[-2 * quarter :], (2, quarter))
    return abs(last.mean() - before.mean()) <= max(tolerance, last.std())


def _prior(name: str, value: Any, size: int, start: float) -> np.ndarray:
    return checks.vector(
        name, start if checks.is_auto(name, value) else value, size, SMALLEST, LARGEST
    )
