"""Find the topics: a spectral start, grown to r topics, tested, and repaired."""

from typing import Any

import numpy as np
from tqdm import tqdm

from ...core import Corpus, Workers, even_spans
from ...core.runtime.random import key, stream
from ..gibbs.chain import Chain
from ..gibbs.readout import Average
from ..gibbs.start import start_chain
from ..persistence.checkpoints import Checkpoint
from ..priors import LARGEST, SMALLEST
from ..spectral.start import cluster_counts
from .mixture_prior import adopt_mixture, relearn_mixture, wants_mixture
from .moves import document_gram, drop, split, topic_counts
from .residuals import SUSPECT, Residual, residuals
from .twins import find_twins, pseudo_counts

MAX_TOPICS = 4096
REPAIRS = 3
MAX_SIZE_RATIO = 5  # of the heaviest topic to the lightest, for k-means to find them
FIXED_ALPHA_SWEEPS = 35
TWINS_STREAM = "loans"  # its name seeds it, so renaming it would change results
SPARSE, MIXED, DIFFUSE = 0.4, 1.2, 3.0  # values of Σα


class Search:
    """A chain that learns its priors and can change its number of topics."""

    chain: Chain
    # A search over shards has its own of these, and of the other steps that read documents.
    _wants_mixture = staticmethod(wants_mixture)
    _adopt_mixture = staticmethod(adopt_mixture)
    _relearn_mixture = staticmethod(relearn_mixture)

    def __init__(
        self, corpus: Corpus, B: np.ndarray, seed: int, workers: Workers, bar: tqdm
    ) -> None:
        self.corpus, self.seed, self.workers, self.bar = corpus, seed, workers, bar
        self.sweeps = self.repairs = 0
        self.excess = np.zeros(0)
        self._restart(B, np.full(B.shape[1], min(0.1, 2 / B.shape[1])), np.full(len(B), 0.01))

    def state(self, **progress: Any) -> dict[str, Any]:
        """Return all that `resumed` needs between two steps, beside the caller's `progress`."""
        chain = self.chain
        priors = chain.alphas, chain.groups, chain.beta
        return progress | {
            "chain": (chain.layout.assignments(self.workers), priors, chain.seed, chain.sweeps),
            "search": (self.seed, self.sweeps, self.repairs, self.excess),
        }

    @classmethod
    def resumed(
        cls, corpus: Corpus, state: dict[str, Any], workers: Workers, bar: tqdm
    ) -> "Search":
        """Return the search that gave this `state`, taking its parts out."""
        self = cls.__new__(cls)
        self.corpus, self.workers, self.bar = corpus, workers, bar
        self.seed, self.sweeps, self.repairs, self.excess = state.pop("search")
        z, (alphas, groups, beta), seed, sweeps = state.pop("chain")
        self.chain = start_chain(z, corpus, alphas[0], beta, seed, workers)
        self.chain.set_priors(alphas, groups, beta)
        self.chain.sweeps = sweeps
        return self

    @property
    def r(self) -> int:
        """The present number of topics."""
        return len(self.chain.T)

    @property
    def fits(self) -> bool:
        """Whether most topics passed their last test. Few do on text, whose words are bursty."""
        return bool(np.median(self.excess) <= SUSPECT)

    def alpha(self) -> np.ndarray:
        """Return the one Dirichlet that best fits the documents."""
        return self.chain.document_tally().learn(self.chain.alphas.mean(axis=0), 50)

    def run(self, sweeps: int, relaxation: float = 1, mean: Average | None = None) -> None:
        """Sweep, learning the priors, and add every other state to `mean`.

        Σα moves `relaxation` times as far as Minka's rule says. At 1 it converges slowly, because
        the topics and α each depend on the other. At 0, α is fixed.
        """
        chain, twins = self.chain, find_twins(self.chain) if mean else []
        every = 10 if mean else 5
        for span in even_spans(sweeps, every):
            with pseudo_counts(chain, twins, stream(self.seed, TWINS_STREAM, self.sweeps)):
                for sweep in range(span.start, span.stop):
                    chain.sweep()
                    self.sweeps += 1
                    self.bar.update()
                    if mean and sweep % 2:
                        mean.add(chain)
            if span.stop % every == 0:
                self._learn(relaxation)

    def mean(self, sweeps: int) -> Average:
        """Return the mean over some more sweeps."""
        mean = Average.empty(*self.corpus.shape, self.r)
        self.run(sweeps, 2, mean)
        return mean

    def burn_in(self, r: int) -> None:
        """Grow to r topics, choose the prior on mixtures, and burn in."""
        self.run(15)
        while self.r < r:
            self.split(self.test(), self.suspects(r - self.r, spare=r - self.r))
            self.run(15)
        strength = self.chain.alphas.sum()
        # Documents also look correlated while α is on its way to 0, or while topics are wrong.
        rng = stream(self.seed, "prior")
        correlated = strength > MIXED and self._wants_mixture(self.chain, rng)
        if correlated or strength > DIFFUSE:
            self.test()
            if correlated and self.fits:
                self._adopt_mixture(self.chain, rng)
                return self.run(20)
            if self.fits:
                self._find_vertices(r)
        self.run(20, relaxation=3)

    def repair(self, checkpoint: Checkpoint, r: int, first: int = 0) -> None:
        """Split suspect topics and drop the least needed, down to r, while that changes things."""
        for attempt in range(first, REPAIRS + 1):
            checkpoint.save(self.state, repair=attempt)
            tests, suspects, spare = self.test(), self.suspects(2 + r // 8), self.r > r
            if attempt >= (REPAIRS if self.fits else 1) or r == 1 or not (len(suspects) or spare):
                return
            halves = self.r + np.arange(len(suspects))
            if len(suspects):
                self.split(tests, suspects)
            self.run(20)
            kept = self.drop(self.r - r)
            self.run(10)
            both_halves = np.isin(suspects, kept) & np.isin(halves, kept)
            self.repairs += int(both_halves.sum())
            if not (both_halves.any() or spare):
                return

    def test(self) -> list[Residual]:
        """Test each topic for a second one inside it, and note its `excess`."""
        z = self.chain.layout.assignments(self.workers)
        tests = residuals(self.corpus, z, self.chain.T, self.chain.seed, self.workers)
        self.excess = np.array([test.excess for test in tests])
        return tests

    def suspects(self, most: int, spare: int = 0) -> np.ndarray:
        """Return the topics that failed their last test, worst first, made up to `spare` topics.

        With no sign of two topics in one, the heaviest is the likeliest to hold two.
        """
        failed = self.excess > SUSPECT
        order = np.lexsort((-self.chain.T, -self.excess * failed))
        return order[: min(max(failed.sum(), spare), most)]

    def split(self, tests: list[Residual], topics: np.ndarray) -> None:
        """Cut each of `topics` in two."""
        self.move(split(topic_counts(self.chain), tests, topics))

    def drop(self, count: int) -> np.ndarray:
        """Drop the `count` least needed topics; return those that stay."""
        N, kept = drop(self.chain, count, self._document_gram())
        self.move(N)
        return kept

    def move(self, N: np.ndarray) -> None:
        """Start again from term-topic counts, with priors as strong as the present ones."""
        shares, beta = N.sum(axis=0) + 1, self.chain.beta
        alpha = np.maximum(self.chain.alphas.sum(axis=1).mean() * shares / shares.sum(), SMALLEST)
        mixture = len(self.chain.alphas) > 1
        del self.chain
        self._restart((N + beta[:, None]) / (shares - 1 + beta.sum()), alpha, beta)
        if mixture:
            self._adopt_mixture(self.chain, stream(self.seed, "prior", self.sweeps))

    def _document_gram(self) -> np.ndarray:
        return document_gram(self.chain)

    def _find_vertices(self, r: int) -> None:
        """Pull the topics toward clusters of documents.

        Without clear anchors, a fitted α leaves the vertices of the simplex almost free. If topics
        are about equally strong, k-means finds them. Otherwise a few sweeps
        under a small, fixed α do.
        """
        T = self.chain.T
        even = self.r - r <= r / 6 and T.max() < MAX_SIZE_RATIO * T.min()
        if even and (N := self._cluster_counts(np.argsort(-T)[:r])) is not None:
            self._scale_alpha(MIXED / self.chain.alphas.sum())
            self.move(N)
            self.run(20, relaxation=0)  # or α, which the poor start inflated, soon comes back
        else:
            self._scale_alpha(SPARSE / self.chain.alphas.sum())
            self.run(FIXED_ALPHA_SWEEPS, relaxation=0)

    def _cluster_counts(self, topics: np.ndarray) -> np.ndarray | None:
        N = topic_counts(self.chain)[:, topics]
        return cluster_counts(self.corpus, N / N.sum(axis=0), self.seed, self.workers)

    def _learn(self, relaxation: float) -> None:
        chain = self.chain
        if len(chain.alphas) > 1:
            chain.learn(0, 4)
            self._relearn_mixture(chain, stream(self.seed, "groups", self.sweeps))
        else:
            before = chain.alphas.sum()
            chain.learn(20 if relaxation else 0, 4)
            self._scale_alpha(np.clip(chain.alphas.sum() / before, 0.7, 1.4) ** (relaxation - 1))

    def _scale_alpha(self, factor: float) -> None:
        chain = self.chain
        chain.set_priors(
            np.clip(chain.alphas * factor, SMALLEST, LARGEST), chain.groups, chain.beta
        )

    def _restart(self, B: np.ndarray, alpha: np.ndarray, beta: np.ndarray) -> None:
        seed = int(key(self.seed, "chain", self.sweeps, len(alpha)))
        self.chain = start_chain(B, self.corpus, alpha, beta, seed, self.workers)
