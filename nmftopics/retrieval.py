"""Rank documents for a query or for another document, and users by their interests."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import row_norms, safe_sparse_dot
from sklearn.utils.validation import check_is_fitted

from .core import checks
from .core.alignment import aligned, as_texts
from .core.corpus import Corpus
from .core.text import Tokenizer
from .recovery.tfidf import Tfidf

_BLOCK = 2**20  # scores held at once when every document is a query
_STRAY = 0.01  # keeps one seed word that a topic lacks from ruling that topic out


class Index:
    """Documents, ready to be ranked by cosine.

    Parameters
    ----------
    model : a fitted estimator whose `transform` takes counts, or None for term matching alone
    documents : Corpus, counts (n × d) or a list of strings
    blend : float
        The weight, from 0 to 1, of term matching: the cosine of tf-idf vectors. It uses the
        documents' own words, so it also finds those that the model lacks.
    ids : n document names, optional
        By default those of the corpus, or else 0, 1, ...
    """

    def __init__(
        self, model: Any, documents: Any, blend: float = 0.0, ids: Iterable[Any] | None = None
    ) -> None:
        blend = checks.number("blend", blend, 0, 1)
        self.corpus = corpus = _documents(model, documents, ids)
        self.ids = _ids(corpus)
        if model is None:
            blend = 1.0
        self._spaces = [_Space(model, corpus, 1 - blend)] if blend < 1 else []
        if blend > 0:
            terms = _Space(Tfidf().fit(corpus), corpus, blend)
            terms.known = corpus.frequencies > 0
            self._spaces.append(terms)
        self._vectors = [space.embed(corpus) for space in self._spaces]

    def scores(self, queries: Any) -> np.ndarray:
        """Return each query's similarity to each document, and -inf where either is empty.

        `queries` is a list of strings, a Corpus, or counts of the documents' terms.
        """
        queries = self._queries(queries)
        return self._cosines([space.embed(queries) for space in self._spaces])

    def search(self, query: Any, k: int = 10) -> pd.DataFrame:
        """Return the `id` and `score` of up to k documents, best first, indexed by their rows.

        `query` is a string, or one document. Only a positive score is a match.
        """
        scores = self.scores([query] if isinstance(query, str) else query)
        if len(scores) != 1:
            raise ValueError(f"search takes one query; got {len(scores):,}. Use scores for several")
        return _hits(scores[0], self.ids, k)

    def like(self, id: Any, k: int = 10) -> pd.DataFrame:
        """As `search`, for the document with this id, which is itself left out."""
        rows = [j for j, name in enumerate(self.ids) if name == id]
        if len(rows) != 1:
            raise ValueError(
                f"{len(rows) or 'no'} documents have the id {id!r}; the first is {self.ids[0]!r}"
            )
        return _hits(self._others(np.array(rows))[0], self.ids, k)

    def neighbours(self, k: int = 10) -> np.ndarray:
        """Return the rows of each document's k nearest others: n × k, with -1 for no match."""
        n, k = len(self.ids), checks.whole("k", k)
        checks.fits_in_memory(f"k={k:,} neighbours of {n:,} documents", 8 * n * k)
        nearest, step = np.full((n, k), -1), max(1, _BLOCK // n)
        for start in range(0, n, step):
            for j, scores in enumerate(self._others(np.arange(start, min(start + step, n))), start):
                best = _best(scores, k)
                nearest[j, : len(best)] = best
        return nearest

    def unknown(self, query: str) -> list[str]:
        """Return the tokens of a query that play no part in its scores, but for stop words."""
        known = {
            word
            for space in self._spaces
            for word, used in zip(space.words or (), space.known, strict=False)
            if used
        }
        tokens = (self.corpus.tokenizer or Tokenizer()).tokens(query)
        return [word for word in tokens if word not in known]

    def _queries(self, queries: Any) -> Corpus:
        if (texts := as_texts(queries)) is None:
            if getattr(queries, "vocabulary", None) or hasattr(queries, "columns"):
                return queries if isinstance(queries, Corpus) else Corpus(queries)
            return Corpus(getattr(queries, "counts", queries), self.corpus.vocabulary)
        if any(space.words is None for space in self._spaces):
            raise ValueError("the query is text, but the documents have no vocabulary")
        plain = Tokenizer()
        words = sorted({word for text in texts for word in plain.tokens(str(text))}) or [""]
        return Corpus(plain.count(texts, words), words)

    def _others(self, rows: np.ndarray) -> np.ndarray:
        scores = self._cosines([vectors[rows] for vectors in self._vectors])
        scores[np.arange(len(rows)), rows] = -np.inf
        return scores

    def _cosines(self, queries: list[Any]) -> np.ndarray:
        q, n = queries[0].shape[0], len(self.ids)
        checks.fits_in_memory(f"scores of {q:,} queries for {n:,} documents", 32 * q * n)
        scores, compared = np.zeros((q, n)), np.zeros((q, n), bool)
        for space, asked, held in zip(self._spaces, queries, self._vectors, strict=True):
            scores += space.weight * safe_sparse_dot(held, asked.T, dense_output=True).T
            compared |= np.outer(row_norms(asked) > 0, row_norms(held) > 0)
        scores[~compared] = -np.inf
        return scores


class _Space:
    """A representation, the terms that it knows, and its weight in a score."""

    def __init__(self, model: Any, corpus: Corpus, weight: float = 1.0) -> None:
        check_is_fitted(model)
        self.model, self.weight = model, weight
        self.words = getattr(model, "vocabulary_", None) or corpus.vocabulary
        d = getattr(model, "n_features_in_", corpus.shape[1])
        if self.words is not None and len(self.words) != d:
            raise ValueError(
                f"the documents have {corpus.shape[1]:,} terms and the model has {d:,}; "
                "to match them by word, both need a vocabulary"
            )
        self.known = model.B_.any(axis=1) if hasattr(model, "B_") else np.ones(d, bool)

    def transform(self, corpus: Corpus) -> Any:
        """Return the model's vectors, but zeros where it would guess: for no known word."""
        counts = aligned(corpus, self.words, len(self.known), type(self.model).__name__)
        if not self.known.all():
            counts = counts @ sparse.diags_array(self.known, dtype=counts.dtype)
        vectors = self.model.transform(counts)
        vectors = vectors if sparse.issparse(vectors) else np.asarray(vectors)
        return sparse.diags_array(np.diff(counts.indptr) > 0, dtype=float) @ vectors

    def embed(self, corpus: Corpus) -> Any:
        """Return those vectors at unit length."""
        return normalize(self.transform(corpus), copy=False)


def merge_users(corpus: Corpus, users: Iterable[Any]) -> Corpus:
    """Add up each user's documents. The ids are the users, in order of first appearance.

    `users` names the author of each document.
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
    merged = Corpus(wrote @ corpus.counts, corpus.vocabulary, names.tolist())
    merged.tokenizer, merged.dropped_terms = corpus.tokenizer, corpus.dropped_terms
    return merged


def rank_users(
    model: Any,
    users: Any,
    *,
    topic: int | None = None,
    words: str | Iterable[str] | None = None,
    k: int | None = None,
) -> pd.DataFrame:
    """Rank users, or any documents, by their share of a topic; as `Index.search` returns them.

    With seed `words` in place of `topic`, each topic's share is weighted by the probability that
    all the words came from it. Users with no known word are left out.
    """
    if (topic is None) == (words is None):
        raise ValueError("give either topic or words")
    corpus = _documents(model, users)
    space = _Space(model, corpus)
    if not hasattr(model, "B_"):
        raise ValueError(f"{type(model).__name__} has no topics; rank with Index(...).search")
    if words is None:
        topic = checks.whole("topic", topic, 0, model.B_.shape[1] - 1)
        interest = space.transform(corpus)[:, topic]
    else:
        seeds = model.B_[_seed_terms(space, words)]
        prior = model.C_.mean(axis=1) if model.C_.size else model.alpha_
        smoothed = seeds + _STRAY * seeds.mean(axis=1, keepdims=True)
        with np.errstate(divide="ignore"):  # a topic that no document uses
            weights = softmax(np.log(prior) + np.log(smoothed).sum(axis=0))
        interest = space.transform(corpus) @ weights
    return _hits(interest, _ids(corpus), len(corpus) if k is None else k)


def _seed_terms(space: _Space, words: str | Iterable[str]) -> list[int]:
    if space.words is None:
        raise ValueError("words need a vocabulary, and the model has none; give topic")
    place = {word: i for i, word in enumerate(space.words) if space.known[i]}
    tokens = [
        token
        for word in ([words] if isinstance(words, str) else words)
        for token in ([word] if word in place else Tokenizer().tokens(str(word)))
    ]
    unknown = [token for token in tokens if token not in place]
    if len(unknown) == len(tokens):
        raise ValueError(f"the topics have none of the seed words {tokens}")
    if unknown:
        warnings.warn(f"left out seed words that the topics lack: {unknown}", stacklevel=3)
    return [place[token] for token in tokens if token in place]


def _documents(model: Any, documents: Any, ids: Iterable[Any] | None = None) -> Corpus:
    if (texts := as_texts(documents)) is not None:
        if model is None:
            return Corpus.from_texts(texts, ids, min_df=1)
        check_is_fitted(model)
        if getattr(model, "vocabulary_", None) is None:
            raise ValueError("the documents are text, but the model has no vocabulary")
        stop_words = (getattr(model, "tokenizer_", None) or Tokenizer()).stop_words
        return Corpus.from_texts(texts, ids, stop_words, min_df=1, max_df=1)
    if not isinstance(documents, Corpus):
        return Corpus(documents, ids=ids)
    if ids is not None:
        raise ValueError("ids is for texts or counts; a Corpus has its own")
    return documents


def _ids(corpus: Corpus) -> list[Any]:
    return corpus.ids or list(range(len(corpus)))


def _best(scores: np.ndarray, k: int) -> np.ndarray:
    """Return the rows of the k highest positive scores. Ties keep the documents' order."""
    least = np.partition(scores, -k)[-k] if k < len(scores) else 0
    rows = np.flatnonzero((scores >= least) & (scores > 0))
    return rows[np.argsort(-scores[rows], kind="stable")[:k]]


def _hits(scores: np.ndarray, ids: list[Any], k: int) -> pd.DataFrame:
    rows = _best(scores, checks.whole("k", k))
    columns = {"id": [ids[j] for j in rows], "score": scores[rows]}
    return pd.DataFrame(columns, pd.Index(rows, name="row"))
