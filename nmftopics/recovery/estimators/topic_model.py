"""TopicModel: the estimator to pick without knowing the corpus."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core import checks
from ...core.corpus import Corpus
from ...core.runtime.progress import progress
from ...core.runtime.random import resolve_seed
from ...core.runtime.threads import Workers
from ..base import TopicEstimator, check_outputs_fit
from ..gibbs.layout import check_limits
from ..gibbs.start import checked_start
from ..persistence.checkpoint import Journal
from ..search.averaging import average
from ..search.purity import pure_estimate
from ..search.search import MAX_TOPICS, Search
from ..search.selection import Selection
from ..spectral.start import spectral_start


class TopicModel(TopicEstimator):
    """A spectral start, refined by Gibbs sampling with learned priors, with lost topics repaired.

    Parameters
    ----------
    n_components : int or "auto"
        r, at most 4,096.
    init : "spectral" or B
        Any method's B can be given the same refinement. Repairs may renumber its topics.
    candidates : list of int, optional
        The numbers of topics that "auto" scores and chooses from, in place of its own search.
    random_state : int or None
    n_jobs : int or None
        Threads; -1 is every core. Results do not depend on it.

    Attributes
    ----------
    B_, C_, alpha_, beta_ : ndarray
    prior_ : "dirichlet", "mixture" or "pure"
        The prior on mixtures that the corpus called for.
    excess_ : ndarray of r numbers
        Each topic's test: about 1 for one distribution, and above 1.2 if it holds more structure.
    converged_ : bool
        Whether the average stopped moving within the sweeps allowed.
    n_iter_, n_repairs_ : int
    spectrum_, heldout_ : ndarray
        With "auto": the z-score of each direction of Q, and rows of (r, held-out perplexity).
    """

    def __init__(
        self,
        n_components: int | str = "auto",
        *,
        init: Any = "spectral",
        candidates: Sequence[int] | None = None,
        random_state: Any = None,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_components = n_components
        self.init = init
        self.candidates = candidates
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, corpus: Corpus, workers: Workers, journal: Journal | None = None) -> None:
        journal = journal or Journal()
        seed = journal.once("seed", lambda: resolve_seed(self.random_state, "random_state"))
        spectral = isinstance(self.init, str) and checks.choice("init", self.init, ["spectral"])
        check_limits(corpus)
        with progress("TopicModel", None, "sweep") as bar:
            r, self.spectrum_, self.heldout_ = journal.once(
                "r", lambda: self._number_of_topics(Selection(corpus, seed, workers, bar, journal))
            )
            check_outputs_fit(corpus, r, 3)
            if journal.state:
                search = Search.resumed(corpus, journal.state, workers, bar)
                if "repair" in journal.state:
                    search.repair(journal, r, journal.state["repair"])
            else:
                B = (
                    spectral_start(corpus, r, seed, workers)
                    if spectral
                    else checked_start(self.init, corpus, r)
                )
                search = Search(corpus, B, seed, workers, bar)
                del B
                search.settle(r)
                search.repair(journal, r)
            mean, self.converged_ = average(search, journal)
        chain = search.chain
        self.prior_ = "dirichlet" if len(chain.alphas) == 1 else "mixture"
        self.alpha_ = search.alpha()
        self.beta_, self.excess_ = chain.beta, search.excess
        self.n_iter_, self.n_repairs_ = search.sweeps, search.repairs
        del search, chain
        self.B_, self.C_ = mean.estimate()
        del mean
        if pure := pure_estimate(corpus, self.B_, self.C_, seed, workers):
            self.prior_, (self.B_, self.C_) = "pure", pure
            self.alpha_ = 0.01 * (self.C_.sum(axis=1) + 1) / (len(corpus) + r)
        self.C_[:, corpus.lengths == 0] = self.alpha_[:, None] / self.alpha_.sum()

    def _number_of_topics(self, selection: Selection) -> tuple[int, np.ndarray, np.ndarray]:
        """Return r, `spectrum_` and `heldout_`."""
        if not checks.is_auto("n_components", self.n_components):
            r = checks.whole("n_components", self.n_components, 1, MAX_TOPICS)
        elif np.ndim(self.init) == 2:
            r = np.shape(self.init)[1]
        else:
            given = () if self.candidates is None else np.ravel(self.candidates).tolist()
            r = selection.choose([checks.whole("candidates", r, 1, MAX_TOPICS) for r in given])
        return r, selection.spectrum, np.reshape(list(selection.perplexities.items()), (-1, 2))
