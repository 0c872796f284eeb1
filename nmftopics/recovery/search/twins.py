"""A prior on topics that can express near-duplicates: each takes pseudo-counts from the other.

Independent priors charge twice for what two topics have in common, so a long chain lets one of
them die. Here topic k's prior is Dirichlet(β + w N[:, twin]), where its twin is the topic most
like it, and the evidence chooses w.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from scipy.special import gammaln

from ..gibbs.chain import Chain

MIN_LOG_BAYES_FACTOR = 50

Pairs = list[tuple[int, int]]


def find_twins(chain: Chain) -> Pairs:
    """Return (topic, twin) where pseudo-counts as strong as β make the topic far likelier."""
    r, beta = len(chain.T), chain.beta[chain.layout.terms]
    if r == 1 or not chain.dense:
        return []
    N = chain.N[:, :r]
    roots = np.sqrt(np.divide(N, np.maximum(chain.T, 1), dtype=np.float32))
    nearest = (roots.T @ roots - 2 * np.eye(r)).argmax(axis=1)
    pairs = []
    for k, l in enumerate(nearest.tolist()):
        alone, together = evidence(N[:, k], N[:, l], beta, trial_weights(beta, chain.T[l])[:2])
        if together - alone > MIN_LOG_BAYES_FACTOR:
            pairs.append((k, l))
    return pairs


@contextmanager
def pseudo_counts(chain: Chain, twins: Pairs, rng: np.random.Generator) -> Iterator[None]:
    """Add the pseudo-counts to the chain's for a while, rounded at random to whole tokens."""
    beta, added = chain.beta[chain.layout.terms] if twins else chain.beta, []
    for k, l in twins:
        own, twin, w = chain.N[:, k], chain.N[:, l], trial_weights(beta, chain.T[l])
        best = w[evidence(own, twin, beta, w).argmax()]
        added.append((k, (best * twin + rng.random(len(twin))).astype(np.int32)))
    for k, counts in added:
        chain.add_counts(k, counts)
    yield
    for k, counts in added:
        chain.add_counts(k, -counts)


def trial_weights(beta: np.ndarray, tokens: float) -> np.ndarray:
    """Return the w to try: 0, then from pseudo-counts as strong as β, doubling up to 1."""
    least = beta.sum() / max(tokens, beta.sum())
    return np.append(0, least * 2.0 ** np.arange(1 - np.log2(least) // 1)).clip(max=1)


def evidence(own: np.ndarray, twin: np.ndarray, beta: np.ndarray, w: np.ndarray) -> np.ndarray:
    """Return ln p(a topic's tokens) under Dirichlet(beta + w twin), for each w."""
    used = np.flatnonzero(own)
    prior, whole = beta[used] + np.outer(w, twin[used]), beta.sum() + w * twin.sum()
    cells = (gammaln(prior + own[used]) - gammaln(prior)).sum(axis=1)
    return cells - gammaln(whole + own.sum()) + gammaln(whole)
