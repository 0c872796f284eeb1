"""ThresholdedSVD: cluster documents by their dominant topic, then average the purest."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from scipy import sparse

from ...core import Corpus, Seed, Workers, checks
from ...core.fold_in import fold_in
from ...core.runtime.random import resolve_seed, stream
from ..base import TopicEstimator, check_outputs_fit
from ..clustering.components import ranked_components
from ..clustering.k_means import k_means
from ..clustering.pure_model import cluster_sums
from ..priors import matching_prior
from ..spectral.anchors import topic_topic
from ..spectral.cooccurrence import Cooccurrence, spectrum
from ..spectral.singular import term_vectors

SLACK = 0.9  # the paper's a: a threshold is this share of a term's high frequency
MARGIN = 1.15  # the paper's ν: a catchword is this many times as frequent in its own cluster


@dataclass(eq=False, repr=False)
class ThresholdedSVD(TopicEstimator):
    """TSVD (Bhattacharyya et al. 2016), for documents that each have a dominant topic.

    Each topic needs catchwords, which are likelier in it than in any other, and some nearly pure
    documents. It needs no anchors.

    Parameters
    ----------
    n_components : int, default 10
        The number of topics, r.
    epsilon : float or None, default None
        The paper's ε₀. A term's threshold comes from its top ε₀n/2 documents, and a topic from at
        least ε₀n/4. None is the paper's 0.04 up to r = 10, and 0.4 / r beyond.
    random_state : int or None, default None
        The seed. None draws a fresh one.
    n_jobs : int or None, default -1
        Threads; -1 is every core. Results do not depend on it.

    Attributes
    ----------
    B_, C_ : ndarray, d × r and r × n
        C_ is the fold-in, under a prior that matches the co-occurrence of the topics.
    document_labels_ : ndarray
        Each document's dominant topic; -1 if thresholding left nothing of it.
    catchwords_ : list of r arrays of term numbers

    References
    ----------
    .. [1] Bansal, Bhattacharyya and Kannan (2014). A provable SVD-based algorithm for learning
       topics in dominant admixture corpus. NIPS.
    .. [2] Bhattacharyya, Goyal, Kannan and Pani (2016). Non-negative matrix factorization under
       heavy noise. ICML.

    Examples
    --------
    >>> import nmftopics as nt
    >>> data = nt.generate("dominant", d=60, r=4, n=500, m=500, seed=0)
    >>> model = nt.ThresholdedSVD(4, random_state=0).fit(data.corpus)
    >>> nt.recovery_error(data.B, model.B_).B_l1 < 0.2
    True
    """

    n_components: int = 10
    _: KW_ONLY
    epsilon: float | None = None
    random_state: Seed = None
    n_jobs: int | None = -1

    def _fit(self, corpus: Corpus, workers: Workers) -> None:
        r = checks.whole("n_components", self.n_components)
        epsilon = min(0.04, 0.4 / r) if self.epsilon is None else self.epsilon
        few = checks.number("epsilon", epsilon, 0, 1) * np.count_nonzero(corpus.lengths)
        seed = resolve_seed(self.random_state, "random_state")
        check_outputs_fit(corpus, min(r, *corpus.shape), copies=6)
        Q, frequencies = Cooccurrence(corpus, workers), corpus.A.T
        labels = disconnected_topics(corpus, Q, r, seed)
        if labels is None:
            m = corpus.lengths[corpus.lengths > 0].mean()
            labels = dominant_topics(thresholded(frequencies, m, few), r, seed)
        sizes = np.bincount(labels[labels >= 0], minlength=r)
        found = int(np.count_nonzero(sizes))
        checks.supported(r, found, f"once thresholded, their documents form {found} clusters")
        catchwords = find_catchwords(frequencies, labels, r, few)
        pure = purest(frequencies @ catchwords, corpus.lengths, labels, few)
        sums = cluster_sums(frequencies, np.where(pure, labels, -1), r)
        self.B_ = sums / sums.sum(axis=0)
        self.document_labels_, self.catchwords_ = labels, list(map(np.flatnonzero, catchwords.T))
        self.alpha_ = matching_prior(sizes / sizes.sum(), np.trace(topic_topic(self.B_, Q)))
        self.C_ = fold_in(corpus.counts, self.B_, self.alpha_, workers).T


def disconnected_topics(corpus: Corpus, Q: Cooccurrence, r: int, seed: int) -> np.ndarray | None:
    """Label the documents by connected component, if the r heaviest components are the topics.

    k-means would sooner split a large topic than keep a small one.
    """
    component, substantial = ranked_components(corpus)
    if r == 1:
        return np.minimum(component, 0)
    labels = np.where(component < r, component, -1)
    if r == substantial:
        return labels
    if labels.max() < r - 1:
        return None
    # Small components are topics too if each holds one of Q's r leading directions.
    held = (spectrum(Q, r, seed).vectors[:, :r] ** 2).sum(axis=1)
    return labels if np.all(held @ (cluster_sums(corpus.counts, labels, r) > 0) > 0.5) else None


def thresholded(frequencies: sparse.csr_array, m: float, few: float) -> sparse.csr_array:
    """Return the paper's D, as n × d: √threshold where a term reaches it. `few` is ε₀n."""
    D, rank = frequencies.tocsc(), max(1, int(few / 2))
    occurrences = np.diff(D.indptr)
    # The paper drops a term that is in fewer documents than that, and with it every small topic.
    high = largest(D, np.minimum(rank, occurrences))
    # Its ε₄ is taken as a standard error. The floor keeps the terms of short documents.
    floor = np.minimum(0.5 / m, SLACK * high)
    thresholds = np.repeat(np.maximum(SLACK * high - 2 * np.sqrt(high / m), floor), occurrences)
    D.data = np.where(D.data >= thresholds, np.sqrt(thresholds), 0)
    D.eliminate_zeros()
    prune(D, np.flatnonzero(occurrences >= rank), few)
    return D.tocsr()


def prune(D: sparse.csc_array, terms: np.ndarray, few: float) -> None:
    """Where one term's documents nearly contain another's, and are more, keep only the shared."""
    sizes, by_document = np.diff(D.indptr), D[:, terms].tocsr()
    whole = np.ones(len(terms), bool)
    for t in np.argsort(sizes[terms], kind="stable"):
        if not whole[t]:
            continue
        documents = D.indices[D.indptr[terms[t]] : D.indptr[terms[t] + 1]]
        shared = np.bincount(by_document[documents].indices, minlength=len(terms))
        larger = sizes[terms] >= len(documents) + max(few / 8, 1)
        pruned = whole & larger & (len(documents) - shared <= few / 4)
        for h in terms[pruned]:
            entries = slice(D.indptr[h], D.indptr[h + 1])
            D.data[entries] *= np.isin(D.indices[entries], documents)
        whole &= ~pruned
    D.eliminate_zeros()


def dominant_topics(D: sparse.csr_array, r: int, seed: int) -> np.ndarray:
    """Cluster D's rows by k-means in its leading singular space, then by Lloyd's steps on D."""
    labels, kept = np.full(D.shape[0], -1), np.diff(D.indptr) > 0
    D = D[kept]
    V = term_vectors(D, r, seed)
    centres = k_means(D @ V, r, stream(seed, "k-means"), n_init=5).cluster_centers_ @ V.T
    labels[kept] = k_means(
        D, r, stream(seed, "k-means"), init=centres, n_init=1, max_iter=30
    ).labels_
    return labels


def find_catchwords(
    frequencies: sparse.csr_array, labels: np.ndarray, r: int, few: float
) -> np.ndarray:
    """Return a d × r mask of the terms whose high frequency in one cluster beats all the others."""
    high = np.zeros((frequencies.shape[1], r + 1))  # the spare column is a runner-up for r = 1
    for k in range(r):
        cluster = frequencies[labels == k].tocsc()
        high[:, k] = largest(cluster, max(1, int(min(few, cluster.shape[0]) / 2)))
    return high[:, :r] > MARGIN * np.partition(high, -2, axis=1)[:, [-2]]


def purest(masses: np.ndarray, m: np.ndarray, labels: np.ndarray, few: float) -> np.ndarray:
    """Mark each cluster's ε₀n/4 documents with most mass on its catchwords.

    Also mark those that cannot be told to be less pure: they are within two standard errors of
    these, or hold no other topic's catchword. Else a small corpus would have one document a topic.
    """
    pure = np.zeros(len(labels), bool)
    for k in range(masses.shape[1]):
        members = np.flatnonzero(labels == k)
        own = masses[members, k]
        least = np.sort(own)[-min(max(1, int(few / 4)), len(own))]
        noise = np.sqrt(least / m[members])
        pure[members] = (own >= least - 2 * noise) | (masses[members].sum(axis=1) == own)
    return pure


def largest(M: sparse.csc_array, rank: int | np.ndarray) -> np.ndarray:
    """Return each column's `rank`-th largest entry, counting from 1."""
    sizes = np.diff(M.indptr)
    ordered = M.data[np.lexsort((-M.data, np.repeat(np.arange(len(sizes)), sizes)))]
    at = np.where((rank >= 1) & (rank <= sizes), M.indptr[:-1] + rank - 1, -1)
    return np.append(ordered, 0)[at]
