"""Align several chains and see whether they agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...core.matching import match_topics

if TYPE_CHECKING:
    from ..estimators.gibbs_lda import GibbsLDA

AGREEMENT = 1.2


@dataclass(frozen=True)
class ChainComparison:
    """Chains in the topic order of the likeliest, `best`.

    Attributes
    ----------
    matching : ndarray, chains × r
        Each chain's topic for each topic of the best.
    r_hat : ndarray of r numbers
        √(1 + variance between chains / variance within), averaged over a topic's terms by
        probability. It is 1 when the chains agree.
    distance : ndarray, chains × r
        L1 distance to the best chain's topics.
    log_likelihood : ndarray
        Each chain's mean ln p(tokens, z) after burn-in.
    stuck : list of int
        The chains whose R-hat against the best alone exceeds 1.2 on some topic.
    """

    best: int
    matching: np.ndarray
    r_hat: np.ndarray
    distance: np.ndarray
    log_likelihood: np.ndarray
    stuck: list[int]


def compare_chains(models: Sequence["GibbsLDA"]) -> ChainComparison:
    """Put several chains in one topic order, and tell whether they agree.

    Parameters
    ----------
    models : two or more GibbsLDA
        Fitted to one corpus with `spread=True`.

    Returns
    -------
    ChainComparison
        With the likeliest chain in `best`, each chain's `matching` (chains × r), each topic's
        `r_hat`, and the chains that are `stuck`.
    """
    if len(models) < 2 or any(getattr(model, "n_readouts_", 0) < 2 for model in models):
        raise ValueError(
            "models must be two or more fitted chains, each with two or more read-outs"
        )
    if len({(model.fingerprint_, model.n_components_) for model in models}) > 1:
        raise ValueError("models must share one corpus and one number of topics")
    scores = np.array([model.log_likelihood_[model.burn_in_ :].mean() for model in models])
    best = int(scores.argmax())
    matching = np.array([match_topics(models[best].B_, model.B_) for model in models])
    aligned = list(zip(models, matching, strict=True))
    means = np.array([model.B_[:, order] for model, order in aligned])
    variances = np.array([model.B_std_[:, order] ** 2 for model, order in aligned])

    def r_hat(chains: list[int]) -> np.ndarray:
        between = means[chains].var(axis=0, ddof=1)
        within = np.maximum(variances[chains].mean(axis=0), 1e-300)
        return (means[chains].mean(axis=0) * np.sqrt(1 + between / within)).sum(axis=0)

    chains = list(range(len(models)))
    stuck = [c for c in chains if r_hat([best, c]).max() > AGREEMENT]
    distance = np.abs(means - means[best]).sum(axis=1)
    return ChainComparison(best, matching, r_hat(chains), distance, scores, stuck)
