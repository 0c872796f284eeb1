"""PLSA: the aspect model, which is column-stochastic NMF of A."""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import islice

import numpy as np

from ....core import Corpus, Seed, Start, Workers, checks, progress
from ....core.runtime.random import resolve_seed, stream
from ....core.runtime.simd import LANES, pad
from ....core.weighted import Weighted
from ...base import TopicEstimator, check_outputs_fit
from ...gibbs.start import checked_start
from ...priors import matching_prior
from ...spectral.start import spectral_start
from .steps import EM, FLOOR, LeastSquares

WINDOW = 10  # iterations over which `tol` measures the gain
RANDOM_SHARE = 0.1  # the share of a spectral topic that is random, since EM is slow to leave a zero
Iterates = Iterator[tuple[float, np.ndarray]]


@dataclass(eq=False, repr=False)
class PLSA(TopicEstimator):
    """Hofmann's probabilistic latent semantic analysis: maximise Σ X ln(BC), with no priors.

    X may hold fractional weights, such as tf-idf.

    Parameters
    ----------
    n_components : int, default 10
        The number of topics r.
    method : "accelerated", "em" or "least_squares", default "accelerated"
        "em" is plain EM, and "accelerated" extrapolates it. "least_squares" minimises ‖A - BC‖²
        instead, under the same constraints.
    tempering : float from 0.1 to 1, default 1.0
        Hofmann's β: a token's topic has probability ∝ (B[i, k] C[k, j])^β. Below 1 it overfits
        less, and the likelihood becomes Σ X ln Σ_k (B[i, k] C[k, j])^β / β.
    init : "spectral", "random" or a B, default "spectral"
    max_iter : int, default 1000
    tol : float or None, default 0.0001
        Stop when 10 iterations gain at most this share of all that was gained. None runs them all.
    random_state : int or None, default None
        The seed. None draws a fresh one.
    n_jobs : int or None, default -1
        Threads; -1 is every core. Results do not depend on it.

    Attributes
    ----------
    B_, C_ : ndarray, d × r and r × n
    alpha_ : ndarray
        The prior for `transform`, which matches the mean and the spread of `C_`.
    log_likelihood_, squared_error_ : ndarray
        The method's objective after each iteration. The other one is empty.
    n_iter_ : int
    converged_ : bool
        Whether `tol` ended the fit.

    References
    ----------
    .. [1] Hofmann (1999). Probabilistic latent semantic indexing. SIGIR.

    Examples
    --------
    >>> import nmftopics as nt
    >>> data = nt.generate("lda", d=200, r=4, n=500, m=60, seed=0)
    >>> model = nt.PLSA(4, random_state=0).fit(data.corpus)
    >>> nt.recovery_error(data.B, model.B_).B_l1 < 0.2
    True
    """

    takes_fractions = True

    n_components: int = 10
    _: KW_ONLY
    method: str = "accelerated"
    tempering: float = 1.0
    init: Start = "spectral"
    max_iter: int = 1000
    tol: float | None = 1e-4
    random_state: Seed = None
    n_jobs: int | None = -1

    def _fit(self, corpus: Corpus, workers: Workers) -> None:
        r = checks.whole("n_components", self.n_components)
        method = checks.choice("method", self.method, ["accelerated", "em", "least_squares"])
        beta, squares = (
            checks.number("tempering", self.tempering, 0.1, 1),
            method == "least_squares",
        )
        if squares and beta != 1:
            raise ValueError("tempering applies to EM, and not to method='least_squares'")
        max_iter = checks.whole("max_iter", self.max_iter)
        tol = None if self.tol is None else checks.number("tol", self.tol)
        check_outputs_fit(corpus, r, copies=5 + 3 * LANES / r)
        (n, d), used = corpus.shape, corpus.lengths > 0
        documents = corpus if used.all() else corpus[used]
        F = np.vstack([self._start(documents, r, workers), np.full((len(documents), r), 1 / r)])
        if squares:
            iterates = plain(LeastSquares(documents.A, workers), F)
        else:
            step, F = EM(documents.counts, r, workers, beta, method != "em"), pad(F + FLOOR)
            iterates = plain(step, F) if method == "em" else accelerated(step, F)
        trace, F, self.converged_ = _run(iterates, max_iter, tol)
        self.n_iter_ = len(trace)
        self.log_likelihood_ = np.zeros(0) if squares else trace
        self.squared_error_ = -trace if squares else np.zeros(0)

        B, mixtures = np.split(F[:, :r].astype(np.float64), [d])
        if not squares:
            B[corpus.frequencies == 0] = 0
        self.B_ = B / B.sum(axis=0)
        mixtures /= mixtures.sum(axis=1, keepdims=True)
        prior = matching_prior(mixtures.mean(axis=0) + FLOOR, r * np.mean(mixtures**2))
        self.alpha_ = prior * min(1, corpus.counts.data.mean())  # lest it drown light weights
        self.C_ = np.tile((prior / prior.sum())[:, None], n)
        self.C_[:, used] = mixtures.T

    def _start(self, corpus: Corpus, r: int, workers: Workers) -> np.ndarray:
        """Return the first B. Topics that the spectrum cannot give are random."""
        seed = resolve_seed(self.random_state, "random_state")
        if not isinstance(self.init, str):
            return checked_start(self.init, corpus, r)
        B = stream(seed, "start").uniform(0.1, 1, (corpus.shape[1], r))
        B *= corpus.frequencies[:, None]
        B /= B.sum(axis=0)
        if checks.choice("init", self.init, ["spectral", "random"]) == "spectral":
            if isinstance(corpus, Weighted):  # Q counts pairs of tokens
                X = corpus.counts / corpus.counts.data.mean()
                corpus = Corpus(X.ceil())
            topics = spectral_start(corpus, r, seed, workers, test=False)
            found = B[:, : topics.shape[1]]
            found += (1 - RANDOM_SHARE) * (topics - found)
        return B


def plain(step: Callable[[np.ndarray], tuple[float, np.ndarray]], F: np.ndarray) -> Iterates:
    """Yield the objective and the factors: at the start, then after each step."""
    while True:
        value, new = step(F)
        yield value, F
        F = new


def accelerated(step: EM, F: np.ndarray) -> Iterates:
    """As `plain`, with Nesterov's momentum wherever that does not lower the objective."""
    value, new = step(F)
    old, run = new, 0
    while True:
        yield value, F
        F = step.extrapolate(old, new, min(run / (run + 3), 0.95))
        reached, after = step(F)
        run += 1
        if not reached >= value:
            F, run = new, run // 4
            reached, after = step(F)
        value, old, new = reached, new, after


def _run(
    iterates: Iterates, max_iter: int, tol: float | None
) -> tuple[np.ndarray, np.ndarray, bool]:
    """Return the objective after each iteration, the last factors, and whether `tol` was met."""
    trace, converged = [next(iterates)[0]], False
    with progress("PLSA", None) as bar:
        for value, F in islice(iterates, max_iter):  # noqa: B007
            trace.append(value)
            bar.update()
            if tol is not None and len(trace) > WINDOW:
                converged = value - trace[-1 - WINDOW] <= tol * abs(value - trace[0])
                if converged:
                    break
    return np.array(trace[1:]), F, converged
