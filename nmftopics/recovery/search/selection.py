"""Choose the number of topics."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from tqdm import tqdm

from ...core import Corpus, Workers
from ...metrics.perplexity import completion
from ..clustering.components import ranked_components
from ..persistence.checkpoints import Checkpoint
from ..spectral.cooccurrence import SIGNIFICANT, significant_directions
from ..spectral.start import spectral_start
from .moves import topic_counts
from .search import Search

FEWEST_DOCUMENTS = 20
MOST_TOKENS = 4_000_000
MIN_GAIN = 0.003  # nats a token that each topic must gain where the model does not fit
WEAK_Z_SCORE = 3 * SIGNIFICANT  # a spectrum whose weakest z-score is below this has no clear end
TEXT_CANDIDATES = (2, 3, 5, 7, 10, 14, 20, 30, 40, 60, 80, 120, 160, 240, 320)


class Selection:
    """Scores numbers of topics on a fifth of the documents, held out."""

    def __init__(
        self,
        corpus: Corpus,
        seed: int,
        workers: Workers,
        bar: tqdm,
        checkpoint: Checkpoint | None = None,
    ) -> None:
        self.corpus, self.seed, self.workers, self.bar = corpus, seed, workers, bar
        self._checkpoint = checkpoint or Checkpoint()
        self.spectrum = np.zeros(0)
        self._logs: dict[int, np.ndarray] = {}
        self._tokens = 1

    @property
    def perplexities(self) -> dict[int, float]:
        """The held-out perplexity of each number tried."""
        return {r: float(np.exp(-self._logs[r].sum() / self._tokens)) for r in sorted(self._logs)}

    def choose(self, candidates: Sequence[int] | None) -> int:
        """Return the best of `candidates`, or of those that a search from the spectrum tries."""
        found, self.spectrum = significant_directions(self.corpus, self.seed, self.workers)
        usable = self.corpus[self.corpus.lengths > 0]
        if usable.lengths.max() > 1:
            found = max(found, ranked_components(usable)[1])
        if len(usable) < FEWEST_DOCUMENTS:
            return min(candidates or [found], key=lambda r: abs(r - found))
        if usable.lengths.sum() > 1.25 * MOST_TOKENS:
            usable = usable.split(MOST_TOKENS / usable.lengths.sum(), self.seed)[0]
        self._test, self._train = usable.split(0.2, self.seed)
        if candidates:
            for r in candidates:
                self._once(f"score {r}", partial(self._try, r))
            return self._best()
        # A long spectrum that slopes away, and has no gap at its end, is that of text.
        sharp = found <= 160 or np.sum(self.spectrum > 2 * SIGNIFICANT) > 0.8 * found
        if sharp and self._once("walk", partial(self._explore, found)):
            return max(self._best(self._standard_error() / 2), found)
        for r in TEXT_CANDIDATES[2 * (found > 20) :]:
            self._once(f"score {r}", partial(self._try, r))
            if self._best(MIN_GAIN) <= r / 2:
                break
        return self._best(MIN_GAIN)

    def _once(self, name: str, step: Callable[[], bool]) -> bool:
        """Take a step that adds scores, unless the checkpoint has them."""
        fits, logs, self._tokens = self._checkpoint.once(
            name, lambda: (step(), list(self._logs.items()), self._tokens)
        )
        self._logs = dict(logs)
        return fits

    def _try(self, r: int) -> bool:
        return self._fit(r).fits

    def _explore(self, found: int) -> bool:
        """Score `found` topics and their neighbours; tell whether the model fits the corpus."""
        search = self._fit(found)
        if search.fits and np.sort(self.spectrum)[::-1][:found].min(initial=np.inf) < WEAK_Z_SCORE:
            self._descend(self._fit(found + 2 + found // 3), found)
        elif search.fits or found < 10:
            self._walk(search, found)
        return search.fits

    def _walk(self, search: Search, fewest: int) -> None:
        """Split suspect topics while that predicts better; then drop topics while that is free."""
        for _ in range(8):
            tests, suspects = search.test(), search.suspects(2 + search.r // 8)
            if not len(suspects):
                break
            counts = topic_counts(search.chain)
            search.split(tests, suspects)
            self._score(search)
            if self._best() < search.r:
                search.move(counts)
                break
        while search.r > 1:
            search.drop(1)
            self._score(search)
            if self._best() > search.r or search.r < fewest:
                break

    def _descend(self, search: Search, fewest: int) -> None:
        """Score every number down to `fewest`. Surplus topics cost too little to stop sooner."""
        while search.r > fewest:
            search.drop(1 + (search.r - fewest) // 12)
            self._score(search, sweeps=60)  # the differences are as small as the sampler's noise

    def _fit(self, r: int) -> Search:
        B = spectral_start(self._train, r, self.seed, self.workers, test=False)
        search = Search(self._train, B, self.seed, self.workers, self.bar)
        search.burn_in(r)
        search.test()
        self._score(search)
        return search

    def _score(self, search: Search, sweeps: int = 20) -> None:
        search.run(15)
        B, alpha = search.mean(sweeps).topics(), search.alpha()
        logs, tokens = completion(B, self._test.counts, self.workers, alpha)
        self._tokens = tokens.sum()
        if search.r not in self._logs or logs.sum() > self._logs[search.r].sum():
            self._logs[search.r] = logs

    def _standard_error(self) -> float:
        """Return the usual standard error between neighbouring scores, in nats a token.

        Surplus topics are nearly free, so without a penalty the luckiest of many scores would win.
        """
        steps = np.diff([self._logs[r] for r in sorted(self._logs)], axis=0)
        errors = steps.std(axis=1) * np.sqrt(steps.shape[1]) / self._tokens
        return float(np.median(errors)) if len(errors) else 0

    def _best(self, penalty: float = 0) -> int:
        """Return the smallest r within one standard error of the best, less a penalty a topic."""
        net = {r: logs - penalty * r * self._tokens / len(logs) for r, logs in self._logs.items()}
        best = max(net.values(), key=np.sum)
        return min(
            r
            for r, logs in net.items()
            if (best - logs).mean() <= (best - logs).std() / np.sqrt(len(best))
        )
