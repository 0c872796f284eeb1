"""GibbsLDA: the sampler as an estimator."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from ...core import checks
from ...core.corpus import Corpus
from ...core.runtime.progress import progress
from ...core.runtime.random import resolve_seed
from ...core.runtime.threads import Workers
from ..base import TopicEstimator, check_outputs_fit
from ..gibbs.chain import Chain
from ..gibbs.layout import MAX_TOPICS
from ..gibbs.readout import Average, Readout, normalised
from ..gibbs.schedule import LEARN_EVERY, LEARN_FROM_RANDOM, Schedule
from ..gibbs.start import start_chain
from ..priors import LARGEST, SMALLEST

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
    sampler : "collapsed" or "uncollapsed"
        The uncollapsed sampler draws B and C explicitly. It is exact for any `n_blocks`, and
        mixes more slowly.
    order : "fixed" or "random"
        The order in which the collapsed sampler visits tokens. "random" is several times slower.
    spread : bool
        Also keep the posterior standard deviations, which take about twice the means' memory.
    callback : function or None
        Called with each `Readout`. Returning True stops the run.
    warm_start : bool
        Continue the chain of the last fit, on the same corpus, bit for bit.
    random_state : int or None
    n_jobs : int or None
        Threads; -1 is every core. Results do not depend on it.

    Attributes
    ----------
    B_, C_ : ndarray
        Means of the read-outs. A large `C_` is formed on first use, from exact sums of counts.
    alpha_, beta_ : ndarray
    log_likelihood_ : ndarray
        ln p(tokens, z) after each sweep.
    assignments_ : ndarray
        The last topic of each token.
    B_std_, C_std_ : ndarray
        With `spread=True`.
    stop_reason_ : str
    n_iter_, n_readouts_, n_blocks_ : int
    burn_in_ : int or None
        None if an automatic burn-in has not ended.
    """

    beta_: np.ndarray
    assignments_: np.ndarray
    log_likelihood_: np.ndarray
    burn_in_: int | None
    n_iter_: int
    n_readouts_: int
    seed_: int
    _evidence: float | None
    _topic_sums: np.ndarray
    _mixture_sums: np.ndarray
    _count_sums: np.ndarray
    _alpha_sums: Any = 0.0
    _B_variance: np.ndarray
    _C_variance: np.ndarray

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
        sampler: str = "collapsed",
        order: str = "fixed",
        spread: bool = False,
        callback: Callable[[Readout], Any] | None = None,
        warm_start: bool = False,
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
        self.sampler = sampler
        self.order = order
        self.spread = spread
        self.callback = callback
        self.warm_start = warm_start
        self.random_state = random_state
        self.n_jobs = n_jobs

    @cached_property
    def C_(self) -> np.ndarray:  # type: ignore[override]
        """The mean mixtures, r × n. They take four times the memory of the sums they replace."""
        C = normalised(self._count_sums, self._alpha_sums, self._mixture_sums).T
        del self._count_sums
        return C

    @property
    def converged_(self) -> bool:
        """Whether the run stopped because its trace was level, with enough read-outs."""
        return self.stop_reason_.startswith("converged")

    @property
    def B_std_(self) -> np.ndarray:
        """The posterior standard deviation of each entry of B."""
        return _deviation(self._B_variance)

    @property
    def C_std_(self) -> np.ndarray:
        """The posterior standard deviation of each entry of C."""
        return _deviation(self._C_variance.T)

    def _fit(self, corpus: Corpus, workers: Workers) -> None:
        r = checks.whole("n_components", self.n_components, 1, MAX_TOPICS)
        checks.whole("max_iter", self.max_iter, 0)
        checks.choice("sampler", self.sampler, ["collapsed", "uncollapsed"])
        checks.choice("order", self.order, ["fixed", "random"])
        if self.callback is not None and not callable(self.callback):
            raise ValueError(f"callback must be a function; got {self.callback!r}")
        tol = DEFAULT_TOL if self.tol is None else checks.number("tol", self.tol)
        automatic = checks.is_auto("burn_in", self.burn_in)
        burn_in = None if automatic else checks.whole("burn_in", self.burn_in, 0)
        schedule = Schedule(burn_in, checks.whole("thin", self.thin), tol * corpus.lengths.sum())
        check_outputs_fit(corpus, r, 3 if self.spread else 2)
        resumed = self.warm_start and hasattr(self, "assignments_")
        if resumed and (corpus.fingerprint, r) != (self.fingerprint_, self.n_components_):
            raise ValueError("warm_start needs the same corpus and n_components as the last fit")

        chain = self._start(corpus, r, resumed, workers)
        average, trace = Average.empty(*corpus.shape, r, self.spread), []
        if resumed:
            trace = self.log_likelihood_.tolist()
            schedule.burn_in = self.burn_in_ if automatic else burn_in
            same = (self.burn_in_, bool(self._B_variance.size)) == (schedule.burn_in, self.spread)
            if same and self.n_readouts_:
                sums = self._topic_sums, self._mixture_sums
                average.restore(self.B_, self.C_, sums, self._alpha_sums)
                average.B_variance[:], average.C_variance[:] = self._B_variance, self._C_variance
                average.count = self.n_readouts_
        self.stop_reason_ = self._run(chain, schedule, average, trace)

        self.n_readouts_, self.burn_in_ = average.count, schedule.burn_in
        if not average.count:
            average.add(chain)
            self.stop_reason_ += " before any read-out; the estimate is the last state"
        self.alpha_, self.beta_ = chain.alphas[0], chain.beta
        self.log_likelihood_, self._evidence = np.array(trace), chain.evidence
        self.n_iter_, self.n_blocks_ = chain.sweeps, chain.blocks
        self.seed_ = chain.seed
        layout = chain.layout
        del chain  # each result takes the memory of what is no longer needed
        self.assignments_ = layout.assignments(workers)
        del layout
        self._keep(average)

    def _keep(self, average: Average) -> None:
        for name in ("C_", "_count_sums"):  # of an earlier fit
            self.__dict__.pop(name, None)
        if average.counted:
            self.B_, self._count_sums = average.topics(), average.C
        else:
            self.B_, self.C_ = average.estimate()
        (self._topic_sums, self._mixture_sums), self._alpha_sums = average.sums(), average.alpha
        self._B_variance, self._C_variance = average.B_variance, average.C_variance

    def _start(self, corpus: Corpus, r: int, resumed: bool, workers: Workers) -> Chain:
        blocks = None if self.n_blocks is None else checks.whole("n_blocks", self.n_blocks, 1, 256)
        alpha = _prior("alpha", self.alpha, r, self.alpha_ if resumed else 0.1)
        beta = _prior("beta", self.beta, corpus.shape[1], self.beta_ if resumed else 0.01)
        if not resumed:
            seed = resolve_seed(self.random_state, "random_state")
            return start_chain(self.init, corpus, alpha, beta, seed, workers, blocks)
        chain = start_chain(self.assignments_, corpus, alpha, beta, self.seed_, workers, blocks)
        chain.sweeps = self.n_iter_
        if np.array_equal(alpha, self.alpha_) and np.array_equal(beta, self.beta_):
            chain.evidence = self._evidence  # adding it up afresh would round differently
        return chain

    def _run(self, chain: Chain, schedule: Schedule, average: Average, trace: list[float]) -> str:
        """Sweep, extending the trace and the average; return why the run stopped."""
        steps = 20 * isinstance(self.alpha, str), 5 * isinstance(self.beta, str)
        learn_from = LEARN_FROM_RANDOM if isinstance(self.init, str) else LEARN_EVERY
        collapsed = partial(chain.sweep, shuffle=self.order == "random")
        sweep = collapsed if self.sampler == "collapsed" else chain.sweep_uncollapsed
        with progress("Gibbs", int(self.max_iter), "sweep") as bar:
            for _ in range(int(self.max_iter)):
                sweep()
                if any(steps) and chain.sweeps >= learn_from and chain.sweeps % LEARN_EVERY == 0:
                    chain.learn(*steps)
                trace.append(chain.log_likelihood())
                bar.update()
                if not schedule.reads_out(trace):
                    continue
                average.add(chain)
                if self.callback:
                    now, means = Average.of(chain).estimate(), average.estimate()
                    answer = self.callback(Readout(chain.sweeps, trace[-1], *now, *means))
                    if answer is True or answer is np.True_:
                        return "stopped by the callback"
                if self.tol is not None and schedule.is_done(trace, average.count):
                    return f"converged: the trace is level, and {average.count} read-outs are in"
        return "reached max_iter"


def _prior(name: str, value: Any, size: int, learned: Any) -> np.ndarray:
    value = learned if checks.is_auto(name, value) else value
    return checks.vector(name, value, size, SMALLEST, LARGEST)


def _deviation(variance: np.ndarray) -> np.ndarray:
    if not variance.size:
        raise AttributeError("the posterior spread was not kept; fit with spread=True")
    return np.sqrt(variance, dtype=np.float64)
