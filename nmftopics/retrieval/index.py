"""Rank documents for a query or for another document."""

from collections import Counter
from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from ..core import Corpus, Documents, as_texts, checks
from ..core.text.tokenizer import Tokenizer
from ..recovery.representations.tfidf import Tfidf
from .hits import best_rows, hits, ids_of
from .space import Space, Vectors, as_documents

_BLOCK = 2**20  # scores held at once when every document is a query


class Index:
    """Documents, ready to be ranked by cosine.

    Parameters
    ----------
    model : a fitted estimator whose `transform` takes counts, or None for term matching alone
    documents : Corpus, counts (n × d) or a list of strings
    blend : float, default 0
        The weight, from 0 to 1, of term matching: the cosine of tf-idf vectors. It uses the
        documents' own words, so it also finds those that the model lacks.
    ids : n document names, optional
        By default those of the corpus, or else 0, 1, ...
    """

    def __init__(
        self,
        model: BaseEstimator | None,
        documents: Documents,
        blend: float = 0.0,
        ids: Iterable[Hashable] | None = None,
    ) -> None:
        blend = checks.number("blend", blend, 0, 1)
        self.corpus = corpus = as_documents(model, documents, ids)
        self.ids = ids_of(corpus)
        self._tokenizer = corpus.tokenizer or getattr(model, "tokenizer_", None) or Tokenizer()
        if model is None:
            blend = 1.0
        self._spaces = [Space(model, corpus, 1 - blend)] if blend < 1 else []
        if blend > 0:
            terms = Space(Tfidf().fit(corpus), corpus, blend)
            terms.known = corpus.frequencies > 0
            self._spaces.append(terms)
        self._vectors = [space.embed(corpus) for space in self._spaces]

    def scores(self, queries: Documents) -> np.ndarray:
        """Return each query's similarity to each document.

        Parameters
        ----------
        queries : list of q strings, Corpus, or counts of shape (q, d)
            Counts are of the documents' terms.

        Returns
        -------
        array of shape (q, n)
            Cosines, and -inf where the query or the document has no known word.
        """
        queries = self._queries(queries)
        return self._cosines([space.embed(queries) for space in self._spaces])

    def search(self, query: Documents, k: int = 10) -> pd.DataFrame:
        """Return the documents that best match a query.

        Parameters
        ----------
        query : str, or one document as a Corpus or counts of shape (1, d)
        k : int, default 10
            The most documents to return.

        Returns
        -------
        DataFrame
            The `id` and `score` of up to k documents, best first, indexed by their rows. Only a
            positive score is a match.
        """
        scores = self.scores([query] if isinstance(query, str) else query)
        if len(scores) != 1:
            raise ValueError(f"search takes one query; got {len(scores):,}. Use scores for several")
        return hits(scores[0], self.ids, k)

    def like(self, id: Hashable, k: int = 10) -> pd.DataFrame:
        """Return the documents that best match another, which is itself left out.

        Parameters
        ----------
        id : one of `ids`
        k : int, default 10
            The most documents to return.

        Returns
        -------
        DataFrame
            The `id` and `score` of up to k documents, best first, indexed by their rows. Only a
            positive score is a match.
        """
        rows = [j for j, name in enumerate(self.ids) if name == id]
        if len(rows) != 1:
            raise ValueError(
                f"{len(rows) or 'no'} documents have the id {id!r}; the first is {self.ids[0]!r}"
            )
        return hits(self._others(np.array(rows))[0], self.ids, k)

    def neighbours(self, k: int = 10) -> np.ndarray:
        """Return each document's nearest others.

        Parameters
        ----------
        k : int, default 10
            How many for each document.

        Returns
        -------
        array of shape (n, k)
            Their rows, nearest first, with -1 where there are fewer matches.
        """
        n, k = len(self.ids), checks.whole("k", k)
        checks.fits_in_memory(f"k={k:,} neighbours of {n:,} documents", 8 * n * k)
        nearest, step = np.full((n, k), -1), max(1, _BLOCK // n)
        for start in range(0, n, step):
            for j, scores in enumerate(self._others(np.arange(start, min(start + step, n))), start):
                best = best_rows(scores, k)
                nearest[j, : len(best)] = best
        return nearest

    def unknown(self, query: str) -> list[str]:
        """Return the tokens of a query that play no part in its scores.

        Parameters
        ----------
        query : str

        Returns
        -------
        list of str
            Stop words are not listed.
        """
        known = [
            word
            for space in self._spaces
            for word, used in zip(space.words or (), space.known, strict=False)
            if used
        ]
        unknown = Counter[str]()
        self._tokenizer.count([query], known, unknown)
        return list(unknown.elements())

    def _queries(self, queries: Documents) -> Corpus:
        if (texts := as_texts(queries)) is None:
            if getattr(queries, "vocabulary", None) or hasattr(queries, "columns"):
                return queries if isinstance(queries, Corpus) else Corpus(queries)
            return Corpus(getattr(queries, "counts", queries), self.corpus.vocabulary)
        if any(space.words is None for space in self._spaces):
            raise ValueError("the query is text, but the documents have no vocabulary")
        X, written = self._tokenizer.tally(texts)
        X = self._tokenizer.without_stop_words(X, written)
        corpus = Corpus(X, written) if written else Corpus(np.zeros((len(texts), 1)), [""])
        corpus.tokenizer = self._tokenizer
        return corpus

    def _others(self, rows: np.ndarray) -> np.ndarray:
        scores = self._cosines([vectors[rows] for vectors in self._vectors])
        scores[np.arange(len(rows)), rows] = -np.inf
        return scores

    def _cosines(self, queries: list[Vectors]) -> np.ndarray:
        q, n = queries[0].shape[0], len(self.ids)
        checks.fits_in_memory(f"scores of {q:,} queries for {n:,} documents", 32 * q * n)
        scores, compared = np.zeros((q, n)), np.zeros((q, n), bool)
        for space, asked, stored in zip(self._spaces, queries, self._vectors, strict=True):
            scores += space.weight * safe_sparse_dot(stored, asked.T, dense_output=True).T
            compared |= np.outer(row_norms(asked) > 0, row_norms(stored) > 0)
        scores[~compared] = -np.inf
        return scores
