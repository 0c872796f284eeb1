"""A prior on mixtures that can express correlation: each document has one of several Dirichlets."""

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from ..gibbs.chain import Chain
from ..priors import Tally

DOCUMENTS_PER_GROUP = 200
GROUPS = 16
MIN_Z_SCORE = 6  # a poor start alone can give 3


class Documents:
    """Document-topic counts, arranged so that many Dirichlets can be scored and fitted at once."""

    def __init__(self, M: np.ndarray, lengths: np.ndarray) -> None:
        counts = sparse.csr_array(M)
        self.r, top = M.shape[1], int(counts.data.max(initial=0)) + 1
        pairs, which = np.unique(
            counts.indices.astype(np.int64) * top + counts.data, return_inverse=True
        )
        self.topic, self.value = np.divmod(pairs, top)
        self.has = sparse.csr_array(
            (np.ones(counts.nnz), which, counts.indptr), (len(M), len(pairs))
        )
        self.sizes, self.size_of = np.unique(lengths, return_inverse=True)

    def evidence(self, alphas: np.ndarray) -> np.ndarray:
        """Return ln p(document's topics | prior), n × priors."""
        sums = alphas.sum(axis=1)
        cells = gammaln(alphas.T[self.topic] + self.value[:, None]) - gammaln(alphas.T)[self.topic]
        totals = gammaln(sums + self.sizes[:, None]) - gammaln(sums)
        return self.has @ cells - totals[self.size_of]

    def learn(self, alphas: np.ndarray, groups: np.ndarray, steps: int) -> np.ndarray:
        """Return each group's prior after some steps of Minka's fixed point."""
        G, n = len(alphas), len(groups)
        member = sparse.csr_array((np.ones(n), (groups, np.arange(n))), shape=(G, n))
        times, learned = (member @ self.has).astype(np.int64), alphas.copy()
        for g in np.unique(groups):
            at = slice(times.indptr[g], times.indptr[g + 1])
            pairs = times.indices[at]
            sizes = np.bincount(self.size_of[groups == g], minlength=len(self.sizes))
            if len(pairs):
                tally = Tally(
                    self.topic[pairs], self.value[pairs], times.data[at], self.sizes, sizes
                )
                learned[g] = tally.learn(alphas[g], steps)
        return learned

    def regroup(
        self, alphas: np.ndarray, groups: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """Draw each document's group afresh; also return its log evidence under the mixture."""
        shares = np.bincount(groups, minlength=len(alphas)) + 1.0
        scores = self.evidence(alphas) + np.log(shares / shares.sum())
        peak = scores.max(axis=1, keepdims=True)
        running = np.exp(scores - peak).cumsum(axis=1)
        groups = (running[:, :-1] < rng.random((len(scores), 1)) * running[:, -1:]).sum(axis=1)
        return groups.astype(np.uint32), np.log(running[:, -1]) + peak[:, 0]

    def fit(
        self, alpha: np.ndarray, G: int, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return G priors and each document's group, starting around G random documents."""
        seeds = self.has[rng.integers(self.has.shape[0], size=G)].tocoo()
        alphas = np.tile(alpha, (G, 1))
        alphas[seeds.row, self.topic[seeds.col]] += 0.2 * np.sqrt(self.value[seeds.col])
        groups = np.arange(G, dtype=np.uint32)
        for _ in range(8):
            groups = self.regroup(alphas, groups, rng)[0]
            alphas = self.learn(alphas, groups, 5)
        return alphas, groups


def mixture_gain(
    M: np.ndarray, lengths: np.ndarray, alpha: np.ndarray, rng: np.random.Generator
) -> float:
    """Return the z-score by which several Dirichlets predict held-out rows of M better than one."""
    rows = rng.permutation(np.flatnonzero(lengths > 1))[:6000]
    if len(rows) < 2 * DOCUMENTS_PER_GROUP:
        return 0
    train, test = (Documents(M[half], lengths[half]) for half in (rows[::2], rows[1::2]))
    alphas, groups = train.fit(alpha, 6, rng)
    single = train.learn(alpha[None], np.zeros_like(groups), 40)
    gains = test.regroup(alphas, groups, rng)[1] - test.evidence(single)[:, 0]
    return gains.sum() / max(np.linalg.norm(gains), 1e-9)


def wants_mixture(chain: Chain, rng: np.random.Generator) -> bool:
    """Tell whether a mixture of Dirichlets predicts the chain's documents clearly better."""
    M = chain.M[:, : len(chain.T)]
    return mixture_gain(M, chain.corpus.lengths, chain.alphas[0], rng) > MIN_Z_SCORE


def adopt_mixture(chain: Chain, rng: np.random.Generator) -> None:
    """Fit a mixture of Dirichlets to the chain's documents, and make it their prior."""
    documents = Documents(chain.M[:, : len(chain.T)], chain.corpus.lengths)
    G = min(GROUPS, len(chain.M) // DOCUMENTS_PER_GROUP)
    chain.set_priors(*documents.fit(chain.alphas[0], G, rng), chain.beta)


def relearn_mixture(chain: Chain, rng: np.random.Generator) -> None:
    """Draw the documents' groups afresh, and refit each group's prior."""
    documents = Documents(chain.M[:, : len(chain.T)], chain.corpus.lengths)
    groups = documents.regroup(chain.alphas, chain.groups, rng)[0]
    chain.set_priors(documents.learn(chain.alphas, groups, 10), groups, chain.beta)
