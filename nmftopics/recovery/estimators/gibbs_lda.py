"""GibbsLDA: the sampler as an estimator."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ...core import Corpus, Prior, Seed, Start, Workers, checks, progress
from ...core.runtime.random import resolve_seed
from ..base import TopicEstimator, check_outputs_fit
from ..gibbs.chain import Chain
from ..gibbs.layout import MAX_TOPICS
from ..gibbs.readout import Average, Readout, normalised
from ..gibbs.schedule import LEARN_EVERY, LEARN_FROM_RANDOM, Schedule
from ..gibbs.start import start_chain
from ..persistence.checkpoints import Checkpoint, State
from ..persistence.storage import fitted_state
from ..priors import checked_prior

DEFAULT_TOL = 5e-3
CHECKPOINT_EVERY = 10  # sweeps, at the least


class Run(NamedTuple):
    """What a fit keeps beside its chain. `trace` is ln p(tokens, z) after each sweep."""

    schedule: Schedule
    average: Average
    trace: list[float]


@dataclass(eq=False, repr=False)
class GibbsLDA(TopicEstimator):
    """Latent Dirichlet allocation by collapsed Gibbs sampling.

    Parameters
    ----------
    n_components : int, default 10
        The number of topics r, at most 16,384.
    alpha, beta : "auto", number or vector, default "auto"
        The Dirichlet priors on mixtures (r entries) and on topics (d entries). A number is the
        value of each entry. "auto" learns every entry. The classical setting is
        `alpha=50 / r, beta=0.01`.
    init : "random", B, or token topics, default "random"
        Token topics go by document, then by term, like `assignments_`.
    max_iter : int, default 1000
        The most sweeps in one call of `fit`.
    tol : float or None, default 0.005
        The trace of ln p(tokens, z) is level when the means of its last two quarters differ by
        less than `tol` a token, or by less than its noise. The run stops once it is level and
        15 read-outs are in. None runs every sweep.
    burn_in : "auto" or int, default "auto"
        Sweeps before read-outs begin. "auto" waits for a level trace, from 100 to 800 sweeps.
        A run that ends before any read-out gives its last state.
    thin : int, default 10
        Sweeps between read-outs.
    n_blocks : int or None, default None
        The most threads that can work at once. 1 is the exact chain, and the default below
        100,000 tokens.
    sampler : "collapsed" or "uncollapsed", default "collapsed"
        The uncollapsed sampler draws B and C explicitly. It is exact for any `n_blocks`, and
        mixes more slowly.
    order : "fixed" or "random", default "fixed"
        The order in which the collapsed sampler visits tokens. "random" is several times slower.
    spread : bool, default False
        Also keep the posterior standard deviations, which take about twice the means' memory.
    callback : function or None, default None
        Called with each `Readout`. Returning True stops the run.
    warm_start : bool, default False
        Continue the chain of the last fit, on the same corpus, bit for bit.
    random_state : int or None, default None
        The seed. None draws a fresh one.
    n_jobs : int or None, default -1
        Threads; -1 is every core. Results do not depend on it.

    Attributes
    ----------
    B_, C_ : ndarray, d × r and r × n
        Means of the read-outs. A large `C_` is formed on first use, from exact sums of counts.
    alpha_, beta_ : ndarray of r and of d numbers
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

    References
    ----------
    .. [1] Griffiths and Steyvers (2004). Finding scientific topics. PNAS 101.
    .. [2] Minka (2000). Estimating a Dirichlet distribution. Technical report.

    Examples
    --------
    >>> import nmftopics as nt
    >>> data = nt.generate("lda", d=200, r=4, n=500, m=60, seed=0)
    >>> model = nt.GibbsLDA(4, random_state=0).fit(data.corpus)
    >>> nt.recovery_error(data.B, model.B_).B_l1 < 0.2
    True
    """

    resumable = True
    # What a chain needs to resume to the bit, beyond its public attributes.
    saved_private = (
        *("_evidence", "_topic_sums", "_mixture_sums", "_alpha_sums"),
        *("_B_variance", "_C_variance"),
    )

    _alpha_sums: float | np.ndarray = field(default=0.0, init=False)

    n_components: int = 10
    _: KW_ONLY
    alpha: Prior = "auto"
    beta: Prior = "auto"
    init: Start = "random"
    max_iter: int = 1000
    tol: float | None = DEFAULT_TOL
    burn_in: int | str = "auto"
    thin: int = 10
    n_blocks: int | None = None
    sampler: str = "collapsed"
    order: str = "fixed"
    spread: bool = False
    callback: Callable[[Readout], object] | None = None
    warm_start: bool = False
    random_state: Seed = None
    n_jobs: int | None = -1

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

    def _fit(self, corpus: Corpus, workers: Workers, checkpoint: Checkpoint | None = None) -> None:
        r = checks.whole("n_components", self.n_components, 1, MAX_TOPICS)
        sweeps, schedule = checks.whole("max_iter", self.max_iter, 0), self._schedule(corpus)
        check_outputs_fit(corpus, r, 3 if self.spread else 2)
        resumed = self.warm_start and hasattr(self, "assignments_")
        if resumed and (corpus.fingerprint, r) != (self.fingerprint_, self.n_components_):
            raise ValueError("warm_start needs the same corpus and n_components as the last fit")
        checkpoint = checkpoint or Checkpoint()
        if checkpoint.state:  # it holds the attributes of a fit that stopped there
            self.__dict__.update(checkpoint.state)
            checkpoint.state.clear()
            resumed, sweeps = True, sweeps - self.n_iter_

        chain = self._start(corpus, r, resumed, workers)
        run = Run(schedule, Average.empty(*corpus.shape, r, self.spread), [])
        if resumed:
            self._resume(run)
        self.stop_reason_ = self._sample(chain, run, sweeps, checkpoint)
        self._keep_run(chain, run)
        if not run.average.count:
            run.average.add(chain)
            self.stop_reason_ += " before any read-out; the estimate is the last state"
        layout = chain.layout
        del chain  # each result takes the memory of what is no longer needed
        self.assignments_ = layout.assignments(workers)
        del layout
        self._keep_average(run.average)

    def _schedule(self, corpus: Corpus) -> Schedule:
        """Check the settings of the run."""
        checks.choice("sampler", self.sampler, ["collapsed", "uncollapsed"])
        checks.choice("order", self.order, ["fixed", "random"])
        if self.callback is not None and not callable(self.callback):
            raise ValueError(f"callback must be a function; got {self.callback!r}")
        tol = DEFAULT_TOL if self.tol is None else checks.number("tol", self.tol)
        automatic = checks.is_auto("burn_in", self.burn_in)
        burn_in = None if automatic else checks.whole("burn_in", self.burn_in, 0)
        return Schedule(burn_in, checks.whole("thin", self.thin), tol * corpus.lengths.sum())

    def _resume(self, run: Run) -> None:
        """Take up the last fit's trace, and its average unless the settings have changed."""
        schedule, average, trace = run
        trace += self.log_likelihood_.tolist()
        if schedule.burn_in is None:
            schedule.burn_in = self.burn_in_
        same_readouts = self.n_readouts_ and self.burn_in_ == schedule.burn_in
        if same_readouts and bool(self._B_variance.size) == self.spread:
            sums = self._topic_sums, self._mixture_sums
            average.restore(self.B_, self.C_, sums, self._alpha_sums)
            average.B_variance[:], average.C_variance[:] = self._B_variance, self._C_variance
            average.count = self.n_readouts_

    def _state(self, chain: Chain, run: Run) -> State:
        """Return the attributes that a fit would have if it stopped here."""
        stopped = GibbsLDA()
        stopped._keep_run(chain, run)
        stopped.assignments_ = chain.layout.assignments(chain.workers)
        if run.average.count:
            stopped._keep_average(run.average)
        return fitted_state(stopped)

    def _keep_run(self, chain: Chain, run: Run) -> None:
        self.n_readouts_, self.burn_in_ = run.average.count, run.schedule.burn_in
        self.alpha_, self.beta_ = chain.alphas[0], chain.beta
        self.log_likelihood_, self._evidence = np.array(run.trace), chain.evidence
        self.n_iter_, self.n_blocks_, self.seed_ = chain.sweeps, chain.blocks, chain.seed

    def _keep_average(self, average: Average) -> None:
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
        alpha = checked_prior("alpha", self.alpha, r, self.alpha_ if resumed else 0.1)
        beta = checked_prior("beta", self.beta, corpus.shape[1], self.beta_ if resumed else 0.01)
        if not resumed:
            seed = resolve_seed(self.random_state, "random_state")
            return start_chain(self.init, corpus, alpha, beta, seed, workers, blocks)
        chain = start_chain(self.assignments_, corpus, alpha, beta, self.seed_, workers, blocks)
        chain.sweeps = self.n_iter_
        if np.array_equal(alpha, self.alpha_) and np.array_equal(beta, self.beta_):
            chain.evidence = self._evidence  # adding it up afresh would round differently
        return chain

    def _sample(self, chain: Chain, run: Run, sweeps: int, checkpoint: Checkpoint) -> str:
        """Sweep, extending the trace and the average; return why the run stopped."""
        schedule, average, trace = run
        steps = 20 * isinstance(self.alpha, str), 5 * isinstance(self.beta, str)
        learn_from = LEARN_FROM_RANDOM if isinstance(self.init, str) else LEARN_EVERY
        collapsed = partial(chain.sweep, shuffle=self.order == "random")
        sweep = collapsed if self.sampler == "collapsed" else chain.sweep_uncollapsed
        with progress("Gibbs", sweeps, "sweep") as bar:
            for done in range(sweeps):
                if done and done % CHECKPOINT_EVERY == 0:
                    checkpoint.save(partial(self._state, chain, run))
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


def _deviation(variance: np.ndarray) -> np.ndarray:
    if not variance.size:
        raise AttributeError("the posterior spread was not kept; fit with spread=True")
    return np.sqrt(variance, dtype=np.float64)
