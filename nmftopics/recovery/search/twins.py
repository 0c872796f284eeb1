"""A prior on topics that can express near-duplicates: each borrows a share of its twin's counts.

Independent priors charge twice for what two topics have in common, so a long chain lets one of
them die. Here topic k's prior is Dirichlet(β + w N[:, twin]), with w chosen by the evidence.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from scipy.special import gammaln

from ..gibbs.chain import Chain

CONVINCING = 50  # nats

Pairs = list[tuple[int, int]]


def find_twins(chain: Chain) -> Pairs:
    """Return (topic, twin) wherever a loan as strong as β itself makes the topic far likelier."""
    r, beta = len(chain.T), chain.beta[chain.layout.terms]
    if r == 1 or not chain.dense:
        return []
    N = chain.N[:, :r]
    roots = np.sqrt(np.divide(N, np.maximum(chain.T, 1), dtype=np.float32))
    nearest = (roots.T @ roots - 2 * np.eye(r)).argmax(axis=1)
    return [
        (k, l)
        for k, l in enumerate(nearest.tolist())
        if np.diff(evidence(N[:, k], N[:, l], beta, shares(beta, chain.T[l])[:2]))[0] > CONVINCING
    ]


@contextmanager
def borrowing(chain: Chain, twins: Pairs, rng: np.random.Generator) -> Iterator[None]:
    """Put the loans among the chain's counts for a while, rounded at random to whole tokens."""
    beta, loans = chain.beta[chain.layout.terms] if twins else chain.beta, []
    for k, l in twins:
        own, lent, w = chain.N[:, k], chain.N[:, l], shares(beta, chain.T[l])
        best = w[evidence(own, lent, beta, w).argmax()]
        loans.append((k, (best * lent + rng.random(len(lent))).astype(np.int32)))
    for k, loan in loans:
        chain.add_counts(k, loan)
    yield
    for k, loan in loans:
        chain.add_counts(k, -loan)


def shares(beta: np.ndarray, tokens: float) -> np.ndarray:
    """Return the w to try: 0, then from a loan as strong as β, doubling up to 1."""
    least = beta.sum() / max(tokens, beta.sum())
    return np.append(0, least * 2.0 ** np.arange(1 - np.log2(least) // 1)).clip(max=1)


def evidence(own: np.ndarray, lent: np.ndarray, beta: np.ndarray, w: np.ndarray) -> np.ndarray:
    """Return ln p(a topic's tokens) under Dirichlet(beta + w lent), for each w."""
    used = np.flatnonzero(own)
    prior, whole = beta[used] + np.outer(w, lent[used]), beta.sum() + w * lent.sum()
    cells = (gammaln(prior + own[used]) - gammaln(prior)).sum(axis=1)
    return cells - gammaln(whole + own.sum()) + gammaln(whole)
