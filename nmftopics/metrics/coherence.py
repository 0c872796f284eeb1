"""Topic coherence: how often a topic's top words share a document."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse

from ..core import checks
from ..core.alignment import aligned, as_texts
from ..core.corpus import Corpus
from .scores import Score, is_training, topics_of


def coherence(
    model: Any,
    corpus: Any,
    *,
    measure: str = "npmi",
    k: int = 10,
    vocabulary: Iterable[str] | None = None,
) -> Score:
    """Return the mean coherence of the topics' k top words in a reference Corpus or counts.

    `model` is a fitted model, a plain B (with an optional `vocabulary`), or word lists. With D
    counting documents and P = D / n, over pairs of words with h ranked above i:

    - "npmi" is the mean of ln(P(i, h) / P(i) P(h)) / -ln P(i, h), unsmoothed: -1 for words that
      never meet, and 1 for words that never part;
    - "umass" is the sum of ln((D(i, h) + 1) / D(h)).

    Words that the corpus lacks are skipped and named in `unknown_words`. A topic left without a
    pair is NaN in `per_topic`, and stays out of the mean.
    """
    npmi = checks.choice("measure", measure, ["npmi", "umass"]) == "npmi"
    k = checks.whole("k", k, 2, 1000)
    corpus = corpus if isinstance(corpus, Corpus) else Corpus(corpus)
    lists = [model] if as_texts(model) else model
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
    present = sparse.csc_array(aligned(corpus, words, d, "the model")[:, used] > 0, dtype=np.int64)
    seen, per_topic = np.zeros(d, bool), np.full(len(tops), np.nan)
    seen[used] = np.diff(present.indptr) > 0
    for t, top in enumerate(tops):
        if seen[top].sum() > 1:
            columns = present[:, np.searchsorted(used, top[seen[top]])]
            together = (columns.T @ columns).toarray()
            per_topic[t] = _npmi(together / len(corpus)) if npmi else _umass(together)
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


def _npmi(P: np.ndarray) -> float:
    h, i = np.triu_indices(len(P), 1)
    both, scores = P[h, i], np.where(P[h, i] > 0, 1.0, -1.0)
    usual = (both > 0) & (both < 1)
    scores[usual] = np.log(P[h, h] * P[i, i])[usual] / np.log(both[usual]) - 1
    return scores.mean()


def _umass(D: np.ndarray) -> float:
    h, i = np.triu_indices(len(D), 1)
    return np.log((D[h, i] + 1) / D[h, h]).sum()
