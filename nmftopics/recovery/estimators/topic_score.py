"""TopicScore: find the simplex among the ratios of A's singular vectors."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from scipy import sparse

from ...core import Corpus, Seed, Workers, checks
from ...core.fold_in import fold_in
from ...core.runtime.random import resolve_seed, stream
from ..base import TopicEstimator, check_outputs_fit
from ..clustering.k_means import k_means
from ..priors import matching_prior
from ..spectral.anchors import anchor_weights, by_bayes, topic_topic
from ..spectral.cooccurrence import Cooccurrence
from ..spectral.singular import term_vectors
from ..spectral.vertices import FINDERS

CENTRES = 10  # k-means centres for each topic


@dataclass(eq=False, repr=False)
class TopicScore(TopicEstimator):
    """Ke and Wang's Topic-SCORE, for topics that each have terms of their own.

    Each term is a point, from the singular vectors of A with its rows scaled by 1 / √frequency.
    k-means averages the noise away, and the vertices are picked among its centres.

    Parameters
    ----------
    n_components : int, default 10
        The number of topics r. One above the rank of A is refused.
    vertex_finder : "spa", "greedy" or "snpa", default "spa"
    random_state : int or None, default None
        The seed. None draws a fresh one.
    n_jobs : int or None, default -1
        Threads; -1 is every core. Results do not depend on it.

    Attributes
    ----------
    B_, C_ : ndarray, d × r and r × n
        C_ is the fold-in, under a prior that matches the co-occurrence of the topics.

    References
    ----------
    .. [1] Ke and Wang (2024). Using SVD for topic modeling. Journal of the American Statistical
       Association 119.

    Examples
    --------
    >>> import nmftopics as nt
    >>> data = nt.generate("anchored", d=200, r=4, n=500, m=60, seed=0)
    >>> model = nt.TopicScore(4, random_state=0).fit(data.corpus)
    >>> nt.recovery_error(data.B, model.B_).B_l1 < 0.2
    True
    """

    n_components: int = 10
    _: KW_ONLY
    vertex_finder: str = "spa"
    random_state: Seed = None
    n_jobs: int | None = -1

    def _fit(self, corpus: Corpus, workers: Workers) -> None:
        r = checks.whole("n_components", self.n_components)
        find = FINDERS[checks.choice("vertex_finder", self.vertex_finder, FINDERS)]
        seed = resolve_seed(self.random_state, "random_state")
        check_outputs_fit(corpus, min(r, *corpus.shape), copies=6)
        Q = Cooccurrence(corpus, workers)
        seen = np.flatnonzero(Q.p)
        points, support = term_points(corpus, Q, r, seed)[seen], Q.support[seen]
        centres = points
        if len(seen) > CENTRES * r:
            rng = stream(seed, "k-means")
            means = k_means(points, CENTRES * r, rng, support, n_init=1, max_iter=50)
            centres = means.cluster_centers_
            support = np.bincount(means.labels_, support, len(centres)).astype(np.float64)
        vertices = centres[find(centres, r, anchor_weights(support))]
        weights = np.zeros((len(Q.p), r))
        weights[seen] = np.maximum(points @ np.linalg.pinv(vertices), 0)
        weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1e-6)
        self.B_ = by_bayes(weights, Q.p)
        self.alpha_ = matching_prior(Q.p @ weights, np.trace(topic_topic(self.B_, Q)))
        self.C_ = fold_in(corpus.counts, self.B_, self.alpha_, workers).T


def term_points(corpus: Corpus, Q: Cooccurrence, r: int, seed: int) -> np.ndarray:
    """Return each term's (1, u_2 / u_1, ..., u_r / u_1), up to a rotation.

    The paper's u_1 is √p. Dividing by that, and not by the first vector that a solver returns,
    also works when the topics are disconnected and the leading singular values tie.
    """
    by_length = sparse.diags_array(np.sqrt(Q.weights))
    U = term_vectors(by_length @ corpus.counts @ sparse.diags_array(Q.scale), r, seed)
    return U / np.where(Q.p > 0, Q.scale * Q.p, np.inf)[:, None]
