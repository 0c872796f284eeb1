"""A corpus as a model sees it: the shares and rankings behind the page."""

from functools import cached_property

import numpy as np

from ..core import Corpus, aligned, checks
from ..metrics.coherence import coherence
from ..metrics.scores import is_training, topics_of
from ..recovery.base import TopicEstimator


class CorpusView:
    """A model's topics in one corpus.

    Attributes
    ----------
    known : Corpus
        The counts of the model's terms, in its order.
    C : ndarray, r × n
        The model's own mixtures for its training corpus, and fold-in for any other.
    sizes : ndarray
        Each topic's share of the tokens, so an empty document adds nothing.
    """

    def __init__(self, model: TopicEstimator, corpus: Corpus) -> None:
        if not hasattr(model, "fit"):
            raise ValueError(f"model must be a fitted estimator; got a {type(model).__name__}")
        self.model, self.corpus, self.method = model, corpus, type(model).__name__
        self.B, self.vocabulary = topics_of(model, None)
        counts = aligned(corpus, self.vocabulary, len(self.B), self.method, disjoint=True)
        if not counts.nnz:
            raise ValueError("the corpus holds none of the model's words")
        same_terms = counts is corpus.counts
        self.known = corpus if same_terms else Corpus(counts)
        self.on_training = same_terms and is_training(model, corpus)
        n, r = len(corpus), self.B.shape[1]
        checks.fits_in_memory(f"the mixtures of {n:,} documents over {r:,} topics", 8 * n * r)
        self.C = model.C_ if self.on_training else model.transform(self.known).T
        self.sizes = self.C @ (self.known.lengths / self.known.lengths.sum())

    @cached_property
    def coherences(self) -> np.ndarray:
        """Each topic's NPMI, or NaN if the corpus lacks a pair of its top words."""
        try:
            return coherence(self.B, self.known).per_topic
        except ValueError:  # no topic has a pair, but the rest of the page still holds
            return np.full(len(self.sizes), np.nan)

    @cached_property
    def _rates(self) -> np.ndarray:
        return np.maximum(self.B @ self.sizes, np.finfo(float).tiny)

    def topic_shares(self, terms: int | slice, topics: int | slice) -> np.ndarray:
        """Return p(topic | term): the share of a term's tokens that a topic accounts for."""
        return self.B[terms, topics] * self.sizes[topics] / self._rates[terms]

    def distinctive(self, topic: int, k: int) -> np.ndarray:
        """Return up to k terms whose tokens most surely belong to the topic."""
        return top_by_lower_bound(self.topic_shares(slice(None), topic), self.known.frequencies, k)

    def typical(self, topic: int, k: int) -> np.ndarray:
        """Return up to k documents that most surely belong to the topic."""
        return top_by_lower_bound(self.C[topic], self.known.lengths, k)

    def word(self, term: int) -> str:
        """Return a term's name."""
        words = self.vocabulary or self.corpus.vocabulary
        return words[term] if words else f"term {term}"


def top_by_lower_bound(shares: np.ndarray, tokens: np.ndarray, k: int) -> np.ndarray:
    """Return the k items whose shares have the highest lower bounds; ties go to the earlier.

    The bound is Wilson's, at two standard errors. By share alone, one-token documents and words
    seen once would win. An item with no tokens or no share is never returned.
    """
    items = np.flatnonzero((tokens > 0) & (shares > 0))
    p, m = np.minimum(shares[items], 1), tokens[items]
    # (mp + 2 - 2√(mp(1 - p) + 1)) / (m + 4), in a form that does not cancel at small p.
    bounds = m * p**2 / (m * p + 2 + 2 * np.sqrt(m * p * (1 - p) + 1))
    if len(items) > k:
        best = bounds >= np.partition(bounds, -k)[-k]
        items, bounds = items[best], bounds[best]
    return items[np.argsort(-bounds, kind="stable")[:k]]
