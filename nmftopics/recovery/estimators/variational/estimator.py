"""VariationalLDA: mean-field variational Bayes, in batch and online."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ....core import Corpus, Documents, Prior, Seed, Start, Workers, checks, progress, spans
from ....core.fold_in import unit_rows
from ....core.runtime.random import resolve_seed, stream
from ...base import TopicEstimator, check_outputs_fit
from ...gibbs.start import checked_start
from ...priors import LARGEST, SMALLEST, checked_prior
from ...spectral.start import spectral_start
from .mean_field import e_step, minka_step, raise_evidence, term_weights

BLEND = 0.05  # the corpus mean's share of a starting topic, since a zero would stay for good
# exp ψ(λ) is near λ - 1/2, and near 0 below that, which shuts a rare term out of a topic before the
# topics have settled. Adding the half back keeps it open.
DIGAMMA_OFFSET = 0.5
WARM_UP = 8  # open passes before the bound is climbed
ONLINE_ROUNDS = 3  # of the start's eigensolver: one call's documents are too noisy to repay more
BETA_EVERY = 8  # online steps between updates of β, which read every term and not just a batch's


@dataclass(eq=False, repr=False)
class VariationalLDA(TopicEstimator):
    """Latent Dirichlet allocation by variational Bayes: `fit` in batch, `partial_fit` online.

    Parameters
    ----------
    n_components : int, default 10
        The number of topics, r.
    alpha : "auto", number or vector, default "auto"
        The Dirichlet prior on mixtures. "auto" learns each of its r entries.
    beta : "auto" or number, default "auto"
        Each entry of the Dirichlet prior on topics. "auto" learns that one number.
    init : "spectral", "random" or B, default "spectral"
    max_iter : int, default 200
        The most passes of `fit` over the corpus, after its warm-up.
    tol : float, default 0.0003
        `fit` stops when a pass raises the bound by no more than this, a token.
    batch_size : int, default 256
        The most documents in one step of `partial_fit`.
    learning_offset, learning_decay : float, default 2.0 and 0.6
        Step t of `partial_fit` has the weight (t + offset)^-decay, with decay from 0.5 to 1.
    total_samples : int or None, default None
        The number of documents that `partial_fit` takes its batches to be drawn from. None is
        the number seen so far; set it if documents come more than once.
    random_state : int or None, default None
        The seed. None draws a fresh one.
    n_jobs : int or None, default -1
        Threads; -1 is every core. Results do not depend on it.

    Attributes
    ----------
    B_, C_ : ndarray, d × r and r × n
        The variational posterior's means. C_ is for the documents of the last call.
    alpha_ : ndarray
    beta_ : float
    topic_counts_ : ndarray, d × r
        λ - β.
    bound_ : ndarray
        The lower bound on ln p(tokens) after each pass of `fit`. `partial_fit` empties it.
    converged_ : bool
        Whether `tol` stopped `fit`.
    n_iter_, n_documents_ : int
        Passes or steps so far, and the documents that `topic_counts_` stands for.

    References
    ----------
    .. [1] Blei, Ng and Jordan (2003). Latent Dirichlet allocation. JMLR 3.
    .. [2] Hoffman, Blei, Wang and Paisley (2013). Stochastic variational inference. JMLR 14.

    Examples
    --------
    >>> import nmftopics as nt
    >>> data = nt.generate("lda", d=200, r=4, n=500, m=60, seed=0)
    >>> model = nt.VariationalLDA(4, random_state=0).fit(data.corpus)
    >>> nt.recovery_error(data.B, model.B_).B_l1 < 0.2
    True
    """

    n_components: int = 10
    _: KW_ONLY
    alpha: Prior = "auto"
    beta: Prior = "auto"
    init: Start = "spectral"
    max_iter: int = 200
    tol: float = 3e-4
    batch_size: int = 256
    learning_offset: float = 2.0
    learning_decay: float = 0.6
    total_samples: int | None = None
    random_state: Seed = None
    n_jobs: int | None = -1

    def partial_fit(self, X: Documents, y: object = None) -> Self:
        """Take online steps through X, in order, going on from any earlier fit.

        The first call sets the terms and finds the start, so give it a fair sample. Later ones
        also take strings, and match terms by word.

        Parameters
        ----------
        X : Corpus or counts, n × d
        y : ignored

        Returns
        -------
        self
            The updated model.
        """
        if not hasattr(self, "topic_counts_"):
            return self._fit_by(self._begin_online, X)
        r = checks.whole("n_components", self.n_components)
        if self.topic_counts_.shape != (self.n_features_in_, r):
            raise ValueError(f"n_components={r} is not that of the model so far; use fit")
        counts, priors = self._aligned(X), self._priors(r, self.alpha_, self.beta_)
        with self._fitting() as workers:
            self._online(
                counts, self.topic_counts_, *priors, self.n_iter_, self.n_documents_, workers
            )
            self.fingerprint_ = None
        return self

    def _fit(self, corpus: Corpus, workers: Workers) -> None:
        max_iter = checks.whole("max_iter", self.max_iter)
        least = checks.number("tol", self.tol) * corpus.lengths.sum()
        B, alpha, beta = self._start(corpus, workers)
        steps = 3 * isinstance(self.alpha, str), int(isinstance(self.beta, str))
        bounds: list[float] = []
        with progress("VariationalLDA", WARM_UP + max_iter, "pass") as bar:
            soft = e_step(corpus.counts, unit_rows(B + 1e-9 / len(B)), alpha, workers)
            del B
            for _ in range(WARM_UP):
                W = term_weights(soft.N, beta.item() + DIGAMMA_OFFSET, workers)
                soft = e_step(corpus.counts, W, alpha, workers)
                bar.update()
            while True:
                alpha, of_mixtures = raise_evidence(soft.M, alpha, steps[0])
                beta, of_topics = raise_evidence(soft.N.T, beta, steps[1])
                bound = of_mixtures + of_topics + soft.entropy
                gain = bound - bounds[-1] if bounds else np.inf
                if gain >= 0:  # at the very top, rounding can cost more than a pass gains
                    bounds.append(bound)
                    kept = soft.N, soft.M, alpha, beta
                bar.update()
                if not gain > least or len(bounds) == max_iter:
                    break
                W = term_weights(soft.N, beta.item(), workers)
                soft = e_step(corpus.counts, W, alpha, workers, soft.M)
        self._read_out(*kept)
        self.bound_, self.converged_ = np.array(bounds), bool(gain <= least)
        self.n_iter_, self.n_documents_ = len(bounds), len(corpus)

    def _begin_online(self, corpus: Corpus, workers: Workers) -> None:
        B, alpha, beta = self._start(corpus, workers, rounds=ONLINE_ROUNDS)
        N = np.ascontiguousarray(B * (corpus.lengths.sum() / len(alpha)))
        self._online(corpus.counts, N, alpha, beta, 0, 0, workers)

    def _online(
        self,
        X: sparse.csr_array,
        N: np.ndarray,
        alpha: np.ndarray,
        beta: np.ndarray,
        step: int,
        seen: int,
        workers: Workers,
    ) -> None:
        """Go on after `step` steps from an N that stands for `seen` documents, or for X if 0."""
        n, size = X.shape[0], checks.whole("batch_size", self.batch_size)
        offset = checks.number("learning_offset", self.learning_offset)
        decay = checks.number("learning_decay", self.learning_decay, 0.5, 1)
        given = self.total_samples
        documents = seen + n if given is None else checks.whole("total_samples", given)
        offset_in_beta = DIGAMMA_OFFSET * isinstance(self.beta, str)
        # A copy, so that an interrupted call leaves the model as it was.
        N, M = N * (documents / (seen or n)), np.zeros((n, len(alpha)))
        with progress("VariationalLDA", n, "doc") as bar:
            # Batches are of equal size: a small remainder would weigh as much as a full one.
            for rows in spans(np.arange(n + 1), -(-n // size)):
                batch = X[rows]
                bar.update(batch.shape[0])
                if not batch.nnz:
                    continue
                step += 1
                weight = (step + offset) ** -decay
                terms = np.flatnonzero(np.bincount(batch.indices))
                W = term_weights(N, beta.item() + offset_in_beta, workers, terms)
                soft = e_step(batch[:, terms], W, alpha, workers)
                M[rows] = soft.M
                N *= 1 - weight
                N[terms] += weight * documents / batch.shape[0] * soft.N
                if isinstance(self.alpha, str):
                    alpha = alpha + weight * (minka_step(soft.M, alpha) - alpha)
                if isinstance(self.beta, str) and step % BETA_EVERY == 0:
                    beta = minka_step(N.T, beta)  # N is already an average over batches
        self._read_out(N, M, alpha, beta)
        self.bound_, self.converged_ = np.zeros(0), False
        self.n_iter_, self.n_documents_ = step, documents

    def _start(
        self, corpus: Corpus, workers: Workers, **spectral: Any
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the first B, α and β."""
        r = checks.whole("n_components", self.n_components)
        check_outputs_fit(corpus, r, 6)
        priors = self._priors(r, min(0.1, 2 / r), 0.1)
        seed = resolve_seed(self.random_state, "random_state")
        mean = corpus.frequencies[:, None] / corpus.frequencies.sum()
        if not isinstance(self.init, str):
            B = checked_start(self.init, corpus, r)
        elif checks.choice("init", self.init, ["spectral", "random"]) == "random":
            B = mean[:, :0]
        else:
            B = spectral_start(corpus, r, seed, workers, test=False, **spectral)
        # Topics that the start did not give are the corpus mean with noise.
        rest = mean * stream(seed, "start").exponential(size=(len(B), r - B.shape[1]))
        return (1 - BLEND) * np.hstack([B, rest / rest.sum(axis=0)]) + BLEND * mean, *priors

    def _priors(self, r: int, alpha: ArrayLike, beta: float) -> tuple[np.ndarray, np.ndarray]:
        """Return the settings' α and β, with these values for "auto"."""
        if not checks.is_auto("beta", self.beta):
            beta = checks.number("beta", self.beta, SMALLEST, LARGEST)
        return checked_prior("alpha", self.alpha, r, alpha), np.array([beta])

    def _read_out(self, N: np.ndarray, M: np.ndarray, alpha: np.ndarray, beta: np.ndarray) -> None:
        self.topic_counts_, self.alpha_, self.beta_ = N, alpha, beta.item()
        self.B_ = (N + beta) / (N.sum(axis=0) + len(N) * beta)
        self.C_ = (M + alpha).T / (M.sum(axis=1) + alpha.sum())
