"""Users as documents: merge what each wrote, and rank them by an interest."""

import warnings
from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax
from sklearn.base import BaseEstimator

from ..core import Corpus, Counts, Documents, checks
from ..core.text.tokenizer import Tokenizer
from .hits import hits, ids_of
from .space import Space, as_documents

_SMOOTHING = 0.01  # keeps one seed word that a topic lacks from ruling that topic out


def merge_users(corpus: Counts, users: Iterable[Hashable]) -> Corpus:
    """Add up each user's documents.

    Parameters
    ----------
    corpus : Corpus, or counts of shape (n, d)
    users : n names
        The author of each document.

    Returns
    -------
    Corpus
        A document for each user. The ids are the users, in order of first appearance.
    """
    corpus = corpus if isinstance(corpus, Corpus) else Corpus(corpus)
    codes, names = pd.factorize(pd.Series([users] if isinstance(users, str) else list(users)))
    if len(codes) != len(corpus):
        raise ValueError(
            f"users has {len(codes):,} entries, but there are {len(corpus):,} documents"
        )
    if codes.min() < 0:
        raise ValueError(f"users has no name for document {codes.argmin()}")
    wrote = sparse.csr_array((np.ones_like(codes, np.int64), (codes, np.arange(len(codes)))))
    return Corpus(wrote @ corpus.counts, corpus.vocabulary, names.tolist())._filtered_as(corpus)


def rank_users(
    model: BaseEstimator,
    users: Documents,
    *,
    topic: int | None = None,
    words: str | Iterable[str] | None = None,
    k: int | None = None,
) -> pd.DataFrame:
    """Rank users, or any documents, by their share of a topic.

    Parameters
    ----------
    model : fitted estimator
        One that has topics, `B_`.
    users : Corpus, counts of shape (n, d), or list of str
        A document for each user, as `merge_users` makes them.
    topic : int, optional
        The topic's number, from 0. Give this or `words`.
    words : str or list of str, optional
        Seed words. Each topic's share is weighted by the probability that all of them came from it.
    k : int, optional
        The most users to return; by default all.

    Returns
    -------
    DataFrame
        Their `id` and `score`, best first, indexed by their rows. Users with no known word are left
        out.
    """
    if (topic is None) == (words is None):
        raise ValueError("give either topic or words")
    corpus = as_documents(model, users)
    space = Space(model, corpus)
    if not hasattr(model, "B_"):
        raise ValueError(f"{type(model).__name__} has no topics; rank with Index(...).search")
    if words is None:
        topic = checks.whole("topic", topic, 0, model.B_.shape[1] - 1)
        interest = space.transform(corpus)[:, topic]
    else:
        seeds = model.B_[_seed_terms(space, words)]
        prior = model.C_.mean(axis=1) if model.C_.size else model.alpha_
        smoothed = seeds + _SMOOTHING * seeds.mean(axis=1, keepdims=True)
        with np.errstate(divide="ignore"):  # a topic that no document uses
            weights = softmax(np.log(prior) + np.log(smoothed).sum(axis=0))
        interest = space.transform(corpus) @ weights
    return hits(interest, ids_of(corpus), len(corpus) if k is None else k)


def _seed_terms(space: Space, words: str | Iterable[str]) -> list[int]:
    if space.words is None:
        raise ValueError("words need a vocabulary, and the model has none; give topic")
    place = {word: i for i, word in enumerate(space.words) if space.known[i]}
    tokenizer = getattr(space.model, "tokenizer_", None) or Tokenizer()
    plain = Tokenizer(version=tokenizer.version)
    tokens = [
        token
        for word in ([words] if isinstance(words, str) else words)
        for token in ([word] if word in place else plain.tokens(str(word)))
    ]
    found = plain.places(list(place), tokens)
    unknown = [token for token, at in zip(tokens, found, strict=True) if at < 0]
    if len(unknown) == len(tokens):
        raise ValueError(f"the topics have none of the seed words {tokens}")
    if unknown:
        warnings.warn(f"left out seed words that the topics lack: {unknown}", stacklevel=3)
    return [int(np.flatnonzero(space.known)[at]) for at in found if at >= 0]
