"""DistributedLDA: TopicModel's fit, on a corpus that no one process holds."""

import copy
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from tqdm import tqdm

from ..core import Corpus, Counts, File, Prior, Seed, Start, Workers, checks, progress
from ..core.fold_in import fold_in
from ..core.runtime.random import resolve_seed, stream
from ..recovery.base import TopicEstimator
from ..recovery.gibbs.readout import Average
from ..recovery.gibbs.schedule import LEARN_EVERY, LEARN_FROM_RANDOM
from ..recovery.gibbs.start import checked_start
from ..recovery.persistence.checkpoints import Checkpoint
from ..recovery.priors import checked_prior
from ..recovery.search.averaging import average
from ..recovery.search.search import MAX_TOPICS
from .chain import ShardedChain, no_documents
from .cluster import Cluster
from .connection import connected
from .pool import Pool, Shard
from .search import ShardedSearch
from .sources import CorpusShards, Shards
from .spectral import spectral_start
from .terms import Terms, adopt

if TYPE_CHECKING:
    from distributed import Client

STARTS = ("spectral", "random")
THIN = 10  # sweeps between read-outs, when `max_iter` is given


@dataclass(eq=False, repr=False)
class DistributedLDA(TopicEstimator):
    """LDA by Gibbs sampling over shards (AD-LDA), with `TopicModel`'s start and repairs.

    `fit` takes `FileShards` or `RecipeShards`, as well as a Corpus or X. The result depends on the
    seed and the shards, and not on the workers.

    Parameters
    ----------
    n_components : int, default 10
        The number of topics r, at most 4,096.
    scheduler : address, Dask client or None, default None
        None works through the shards in this process. It is not saved with the model.
    n_shards : int or None, default None
        The parts that a Corpus or X is cut into: by default 8, or one for each 50 million tokens.
    init : "spectral", "random" or B, default "spectral"
    max_iter : "auto" or int, default "auto"
        "auto" repairs lost topics, and stops as `TopicModel` does. A number is plain AD-LDA: just
        so many sweeps, with every tenth of their second half averaged.
    alpha, beta : "auto", number or vector, default "auto"
        As for `GibbsLDA`. Fixed priors and a random start need a number for `max_iter`.
    keep_mixtures : bool, default False
        Bring `C_` back from `FileShards` or `RecipeShards`, at 8 r bytes a document.
    checkpoint_every : float, default 60
        Seconds between checkpoints on a cluster, and so about the most work that a lost shard
        repeats. It is stretched to ten times what the last one took.
    random_state : int or None, default None
        The seed. None draws a fresh one.
    n_jobs : int or None, default -1
        Threads in this process; -1 is every core. A worker uses all of its own.

    Attributes
    ----------
    B_, alpha_, beta_ : ndarray
    C_ : ndarray
        The fold-in, as `transform` gives it. It has no columns if the mixtures were not kept.
    shares_ : ndarray of r numbers
        Each topic's share of the tokens.
    census_ : dict
        The numbers of `documents`, `terms`, `tokens`, `empty_documents` and `dropped_terms`,
        and the commonest `dropped_words`.
    n_iter_, n_shards_ : int
    excess_, converged_, n_repairs_
        With `max_iter="auto"`: as for `TopicModel`.

    References
    ----------
    .. [1] Newman, Asuncion, Smyth and Welling (2009). Distributed algorithms for topic models.
       JMLR 10.

    Examples
    --------
    >>> import nmftopics as nt
    >>> data = nt.generate("lda", d=200, r=4, n=500, m=60, seed=0)
    >>> model = nt.DistributedLDA(4, n_shards=2, random_state=0).fit(data.corpus)
    >>> nt.recovery_error(data.B, model.B_).B_l1 < 0.2
    True
    """

    n_components: int = 10
    _: KW_ONLY
    scheduler: "str | Client | None" = None
    n_shards: int | None = None
    init: Start = "spectral"
    max_iter: int | str = "auto"
    alpha: Prior = "auto"
    beta: Prior = "auto"
    keep_mixtures: bool = False
    checkpoint_every: float = 60
    random_state: Seed = None
    n_jobs: int | None = -1

    def fit(self, X: Counts | Shards, y: object = None) -> Self:
        """Fit the model to a corpus in shards.

        Parameters
        ----------
        X : FileShards, RecipeShards, Corpus or counts (n × d)
        y : ignored

        Returns
        -------
        self
            The fitted model.
        """
        if isinstance(X[0] if isinstance(X, list) and X else X, str | os.PathLike):
            raise ValueError("X must be counts; for files pass FileShards(paths)")
        if not isinstance(X, Shards):
            return super().fit(X)
        if self.n_shards not in (None, X.n_shards):
            raise ValueError(
                f"n_shards={self.n_shards!r}, but X has {X.n_shards:,}; give it to "
                f"{type(X).__name__} instead"
            )
        with self._fitting() as workers:
            terms = self._fit_shards(X, workers, self.keep_mixtures)
            self._keep_terms(terms.vocabulary, terms.tokenizer, None)
        return self

    def __sklearn_clone__(self) -> Self:
        """A clone shares the client, which cannot be copied."""
        plain = copy.copy(self).set_params(scheduler=None)
        return TopicEstimator.__sklearn_clone__(plain).set_params(scheduler=self.scheduler)

    def __getstate__(self) -> dict[str, Any]:
        """A client is pickled as its scheduler's address."""
        address = getattr(getattr(self.scheduler, "scheduler", None), "address", None)
        connection = hasattr(self.scheduler, "get_executor")
        return super().__getstate__() | {"scheduler": address if connection else self.scheduler}

    def save(self, path: File) -> None:
        """Write the fitted model to one file, without `scheduler`: a file must not pick a host.

        Parameters
        ----------
        path : path
        """
        TopicEstimator.save(copy.copy(self).set_params(scheduler=None), path)

    def _fit(self, corpus: Corpus, workers: Workers) -> None:
        self._fit_shards(CorpusShards(corpus, self.n_shards), workers, keep_mixtures=True)

    def _fit_shards(self, shards: Shards, workers: Workers, keep_mixtures: bool) -> Terms:
        r, searching = self._checked()
        seed = resolve_seed(self.random_state, "random_state")
        with self._pool(shards, workers) as pool, progress("DistributedLDA", None, "sweep") as bar:
            terms = shards._terms(pool)
            frequencies, census = adopt(pool, terms)
            d, n = census["terms"], census["documents"] * keep_mixtures
            what = f"n_components={r:,} with d={d:,}, {len(pool):,} shards and {n:,} mixtures kept"
            here = 8 * len(pool) * (self.scheduler is None)
            checks.fits_in_memory(what, r * ((48 + here) * d + 16 * n))
            alpha = checked_prior("alpha", self.alpha, r, 0.1)
            beta = checked_prior("beta", self.beta, d, 0.01)
            if not isinstance(self.init, str):
                start = checked_start(self.init, no_documents(d), r)
            elif self.init == "spectral":
                start = spectral_start(pool, frequencies, r, seed, workers, test=searching)
            else:
                start = None
            if searching and start is not None:
                search = ShardedSearch(pool, start, seed, workers, bar)
                mean, found = _search(search, r)
                chain = search.chain
            else:
                init: Start = "random" if start is None else _widened(start, frequencies, r, seed)
                chain = ShardedChain(pool, init, alpha, beta, seed, workers)
                mean = self._sweep(chain, bar)
                found = {"alpha_": chain.alphas[0], "n_iter_": chain.sweeps}
            B, mixtures = mean.topics(), [np.zeros((0, r))]
            if keep_mixtures:
                mixtures = pool.ask(_fold_in, B, found["alpha_"])
        for name in ("excess_", "converged_", "n_repairs_"):  # of an earlier fit
            self.__dict__.pop(name, None)
        self.__dict__.update(found)
        self.B_, self.C_, self.beta_ = B, np.vstack(mixtures).T, chain.beta
        self.shares_, self.census_, self.n_shards_ = chain.T / chain.T.sum(), census, len(pool)
        return terms

    def _checked(self) -> tuple[int, bool]:
        """Check what can be checked before any shard is read; return r, and whether to search."""
        r = checks.whole("n_components", self.n_components, 1, MAX_TOPICS)
        checks.number("checkpoint_every", self.checkpoint_every)
        checks.flag("keep_mixtures", self.keep_mixtures)
        plain = [n for n in ("alpha", "beta") if not checks.is_auto(n, getattr(self, n))]
        named = isinstance(self.init, str) and checks.choice("init", self.init, STARTS)
        if named == "random":
            plain.append("init")
        if not (searching := checks.is_auto("max_iter", self.max_iter)):
            checks.whole("max_iter", self.max_iter)
        elif plain:
            raise ValueError(
                f"with this {plain[0]}, set max_iter to a number of sweeps; max_iter='auto' "
                "learns the priors, and starts from topics"
            )
        return r, searching

    @contextmanager
    def _pool(self, shards: Shards, workers: Workers) -> Iterator[Pool]:
        if self.scheduler is None:
            yield Pool(shards._sources(), workers)
            return
        with (
            connected(self.scheduler) as client,
            closing(Cluster(shards._sources(), client, self.checkpoint_every)) as cluster,
        ):
            yield cluster

    def _sweep(self, chain: ShardedChain, bar: tqdm) -> Average:
        """Run `max_iter` sweeps, learning the priors when `GibbsLDA` would."""
        last, mean = int(self.max_iter), Average.empty(*chain.corpus.shape, len(chain.T))
        steps = 20 * isinstance(self.alpha, str), 5 * isinstance(self.beta, str)
        at_random = isinstance(self.init, str) and self.init == "random"
        for sweep in range(1, last + 1):
            chain.sweep()
            bar.update()
            if any(steps) and sweep >= LEARN_FROM_RANDOM * at_random and sweep % LEARN_EVERY == 0:
                chain.learn(*steps)
            if sweep > last // 2 and (last - sweep) % THIN == 0:
                mean.add(chain)
        return mean


def _search(search: ShardedSearch, r: int) -> tuple[Average, dict[str, Any]]:
    search.burn_in(r)
    search.repair(Checkpoint(), r)
    mean, converged = average(search, Checkpoint())
    return mean, {
        "alpha_": search.alpha(),
        "n_iter_": search.sweeps,
        "excess_": search.excess,
        "converged_": converged,
        "n_repairs_": search.repairs,
    }


def _widened(B: np.ndarray, frequencies: np.ndarray, r: int, seed: int) -> np.ndarray:
    """Make B up to r topics, with noisy copies of the corpus mean."""
    rest = frequencies[:, None] * stream(seed, "rest").exponential(size=(len(B), r - B.shape[1]))
    return np.hstack([B, rest / rest.sum(axis=0)])


def _fold_in(shard: Shard, B: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    return fold_in(shard.corpus.counts, B, alpha, shard.workers)
