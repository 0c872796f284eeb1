"""Topic coherence: how often a topic's top words share a document."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from ..core import Counts, aligned, as_texts, checks
from ..core.weighted import as_corpus
from .scores import Score, Topics, is_training, topics_of


def coherence(
    model: Topics | Sequence[Sequence[str]],
    corpus: Counts,
    *,
    measure: str = "npmi",
    k: int = 10,
    vocabulary: Iterable[str] | None = None,
) -> Score:
    """Return the mean coherence of the topics' k top words in a reference Corpus or counts.

    With D counting the documents that hold words, over pairs of words with h ranked above i:

    - "npmi" is the mean of ln(D(i, h) / E) / -ln(D(i, h) / n), over n nonempty documents. E is what
      chance gives: the sum of D(i) D(h) / n within groups of documents of like length. So it is 0
      for words that are independent given the lengths, -1 for words that never meet, and at most 1.
    - "umass" is the sum of ln((D(i, h) + 1) / D(h)).

    Parameters
    ----------
    model : a fitted model, a plain B (d × r), or lists of words
    corpus : Corpus or counts (n × d)
    measure : "npmi" or "umass", default "npmi"
    k : int, default 10
        How many top words of each topic to score.
    vocabulary : d strings, optional
        The words of a plain B.

    Returns
    -------
    Score
        Words that the corpus lacks are skipped and named in `unknown_words`. A topic left without
        a pair is NaN in `per_topic`, and stays out of the mean.
    """
    npmi = checks.choice("measure", measure, ["npmi", "umass"]) == "npmi"
    k = checks.whole("k", k, 2, 1000)
    corpus = as_corpus(corpus)
    lists: Any = [model] if as_texts(model) else model
    if isinstance(lists, list | tuple) and all(as_texts(top) for top in lists):
        if corpus.vocabulary is None:
            raise ValueError("corpus has no vocabulary to look the words up in")
        place = {word: i for i, word in enumerate(dict.fromkeys(w for top in lists for w in top))}
        words: list[str] | None = list(place)
        d, tops = len(place), [np.array([place[word] for word in top][:k]) for top in lists]
    else:
        B, words = topics_of(model, vocabulary)
        d, tops = len(B), [top[B[top, t] > 0] for t, top in enumerate(top_terms(B, k))]
    used = np.unique(np.concatenate([np.zeros(0, int), *tops]))
    counts = aligned(corpus, words, d, "the model", disjoint=True)
    present = sparse.csc_array(counts[:, used] > 0, dtype=np.int64)
    groups = _by_length(corpus.lengths)
    seen, per_topic = np.zeros(d, bool), np.full(len(tops), np.nan)
    seen[used] = np.diff(present.indptr) > 0
    for t, top in enumerate(tops):
        if seen[top].sum() > 1:
            columns = present[:, np.searchsorted(used, top[seen[top]])]
            per_topic[t] = _npmi(columns, groups) if npmi else _umass(columns)
    absent = dict.fromkeys(int(i) for top in tops for i in top[~seen[top]])
    unknown = [words[i] if words else i for i in absent]
    if np.isnan(per_topic).all():
        raise ValueError(f"no topic has two top words in the corpus; it lacks {unknown[:10]}")
    score = Score(np.nanmean(per_topic))
    score.per_topic, score.unknown_words = per_topic, unknown
    score.on_training = is_training(model, corpus)
    return score


def top_terms(B: np.ndarray, k: int) -> np.ndarray:
    """Return each topic's k likeliest terms, as r × k; ties go to the earlier term."""
    return np.array([np.argsort(-topic, kind="stable")[:k].copy() for topic in B.T])


def characteristic_terms(B: np.ndarray, k: int, rates: np.ndarray) -> list[np.ndarray]:
    """Return up to k terms of each topic, by how far it uses them above a corpus's rates q.

    The order is that of Pearson's residual (B - q) / √q, so words that all topics share sink, in
    any language. A lone topic is the corpus itself, and gets its likeliest terms.
    """
    q = np.maximum(rates / rates.sum(), 1e-300)
    tops = []
    for topic in B.T:
        scores = np.where(topic > 0, (topic - q) / np.sqrt(q) if B.shape[1] > 1 else topic, -np.inf)
        top = top_terms(scores[:, None], k)[0]
        tops.append(top[topic[top] > 0])
    return tops


def _npmi(present: sparse.csc_array, groups: sparse.csr_array) -> float:
    """Long documents hold more of all words, so chance is computed within each group of lengths."""
    h, i = np.triu_indices(present.shape[1], 1)
    sizes, within = groups.sum(axis=1), (groups @ present).toarray()
    both, chance = (present.T @ present).toarray()[h, i], ((within.T / sizes) @ within)[h, i]
    scores = np.where(both > 0, 0.0, -1.0)  # words that are in every document are independent
    usual = (both > 0) & (both < sizes.sum())
    scores[usual] = np.log(both[usual] / chance[usual]) / np.log(sizes.sum() / both[usual])
    return scores.mean()


def _by_length(lengths: np.ndarray) -> sparse.csr_array:
    """Return groups × documents. Lengths in a group differ by at most a quarter, and a token."""
    documents = np.flatnonzero(lengths)
    _, group = np.unique(np.log(lengths[documents] + 5) // np.log(1.25), return_inverse=True)
    shape = group.max(initial=0) + 1, len(lengths)
    return sparse.csr_array((np.ones(len(documents), np.int64), (group, documents)), shape)


def _umass(present: sparse.csc_array) -> float:
    D = (present.T @ present).toarray()
    h, i = np.triu_indices(len(D), 1)
    return np.log((D[h, i] + 1) / D[h, h]).sum()
