"""The corpus: counts, with the words and document ids that name them."""

import zlib
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from . import checks
from .counts import as_counts, as_weights
from .random import resolve_seed, stream
from .text import Tokenizer, learn


class Corpus:
    """Whole counts of d terms in n documents.

    Parameters
    ----------
    counts : array, sparse matrix or DataFrame, n × d
        X, one row per document. A DataFrame gives the vocabulary and the ids.
    vocabulary : d distinct strings, optional
    ids : n document names, optional
    labels : n classes, optional
        For scoring; no method reads them. They are kept as an array.

    Attributes
    ----------
    tokenizer : Tokenizer or None
        The settings that made the counts, if they came from texts.
    dropped_terms : int
        The distinct words of those texts that stop words and frequency limits left out.
    """

    tokenizer: Tokenizer | None = None
    dropped_terms: int = 0
    _checked = staticmethod(as_counts)

    def __init__(
        self,
        counts: Any,
        vocabulary: Iterable[str] | None = None,
        ids: Iterable[Any] | None = None,
        labels: Any = None,
    ) -> None:
        self.counts = self._checked("counts", counts)
        if hasattr(counts, "columns"):
            if vocabulary is None and all(isinstance(word, str) for word in counts.columns):
                vocabulary = counts.columns
            ids = getattr(counts, "index", None) if ids is None else ids
        n, d = self.counts.shape
        self.vocabulary = None if vocabulary is None else checked_vocabulary(vocabulary, d)
        self.ids = None if ids is None else list(ids)
        if self.ids is not None and len(self.ids) != n:
            raise ValueError(f"ids has {len(self.ids):,} entries, but there are {n:,} documents")
        self.labels = None if labels is None else np.array(labels)
        if self.labels is not None and self.labels.shape != (n,):
            raise ValueError(f"labels must hold {n:,} classes; got shape {self.labels.shape}")

    @classmethod
    def from_term_document(
        cls, A: Any, m: Any, vocabulary: Iterable[str] | None = None, ids: Any = None
    ) -> "Corpus":
        """Build a corpus from the frequencies A (d × n) and the length m of each document."""
        X = as_weights("A", A).T.tocsr().astype(np.float64)
        lengths = checks.vector("m", m, X.shape[0])
        sums = X.sum(axis=1)
        wrong = (np.abs(sums - 1) > checks.SUM_TOLERANCE) & (sums > 0)
        if wrong.any():
            j = wrong.argmax()
            raise ValueError(
                f"A must be terms × documents, with columns that sum to 1, "
                f"but column {j} sums to {sums[j]:.6g}"
            )
        exact = X.data * np.repeat(lengths, np.diff(X.indptr))
        X.data = np.rint(exact)
        if np.any(np.abs(exact - X.data) > 1e-5 * exact + 1e-3) or not X.data.all():
            raise ValueError("A times m must be whole counts; m is not the documents' length")
        return cls(X, vocabulary, ids)

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str],
        ids: Iterable[Any] | None = None,
        stop_words: Iterable[str] | None = "auto",
        min_df: int | str = "auto",
        labels: Any = None,
        *,
        max_df: float | str = "auto",
    ) -> "Corpus":
        """Count the words of each text, as `Tokenizer` says. A text left empty keeps its row.

        Parameters
        ----------
        stop_words : "auto", a language such as "german" or "de", words, or None (also "none")
            "auto" takes the list of each language that the texts are evidently in.
        min_df, max_df : the fewest documents, and the largest share of them, that may hold a word
            From 50 documents and 500 words up, "auto" drops words that are in one document, and
            (unless the stop words are your own, or none) words that are in over a fifth of the
            documents, if those hold over half of the tokens.
        """
        found = learn(texts, stop_words, min_df, max_df)
        corpus = cls(found.counts, found.vocabulary, ids, labels)
        corpus.tokenizer, corpus.dropped_terms = found.tokenizer, found.dropped_terms
        return corpus

    @cached_property
    def lengths(self) -> np.ndarray:
        """The tokens in each document: m_j."""
        return _row_sums(self.counts)

    @cached_property
    def frequencies(self) -> np.ndarray:
        """The tokens of each term."""
        totals = np.zeros(self.counts.shape[1], np.int64)
        for at in range(0, self.counts.nnz, _PIECE):
            piece = slice(at, at + _PIECE)
            np.add.at(totals, self.counts.indices[piece], self.counts.data[piece].astype(np.int64))
        return totals

    @cached_property
    def fingerprint(self) -> int:
        """A checksum of the counts."""
        X, checksum = self.counts, self.shape[1]
        for part in (X.indptr, X.indices, X.data):
            checksum = zlib.crc32(part.data, checksum)
        return checksum

    @property
    def shape(self) -> tuple[int, int]:
        """(n, d), as for X."""
        return self.counts.shape

    @cached_property
    def A(self) -> sparse.csc_array:
        """The observed frequencies, d × n. An empty document is a column of zeros."""
        X = self.counts
        data = X.data / np.repeat(self.lengths, np.diff(X.indptr))
        return sparse.csc_array((data, X.indices.copy(), X.indptr.copy()), shape=X.shape[::-1])

    def split(self, fraction: float, seed: int | None = 0) -> tuple["Corpus", "Corpus"]:
        """Return a random `fraction` of the documents, and the rest. Both keep their order."""
        n = len(self)
        size = round(checks.number("fraction", fraction, 0, 1) * n)
        if not 0 < size < n:
            raise ValueError(f"fraction={fraction} of {n:,} documents leaves one side empty")
        first = stream(resolve_seed(seed), "split").permutation(n) < size
        return self[first], self[~first]

    def __getitem__(self, documents: Any) -> "Corpus":
        """Return the documents that a position, slice, index array or mask selects."""
        rows = np.atleast_1d(np.arange(len(self))[documents])
        ids = None if self.ids is None else [self.ids[j] for j in rows]
        labels = None if self.labels is None else self.labels[rows]
        part = type(self)(self.counts[rows], self.vocabulary, ids, labels)
        part.tokenizer, part.dropped_terms = self.tokenizer, self.dropped_terms
        return part

    def __len__(self) -> int:
        return self.counts.shape[0]

    def __repr__(self) -> str:
        n, d = self.shape
        return f"Corpus({n:,} documents, {d:,} terms, {self.lengths.sum():,} tokens)"


_PIECE = 2**18  # sums widen counts to 64 bits; doing so in pieces avoids a copy of the corpus


def _row_sums(X: sparse.csr_array) -> np.ndarray:
    before = np.zeros(len(X.indptr), np.int64)
    total = 0
    for at in range(0, X.nnz, _PIECE):
        running = total + np.cumsum(X.data[at : at + _PIECE], dtype=np.int64)
        rows = slice(*np.searchsorted(X.indptr, [at, at + len(running)], side="right"))
        before[rows] = running[X.indptr[rows] - at - 1]
        total = running[-1]
    return np.diff(before)


def checked_vocabulary(vocabulary: Iterable[str], d: int) -> list[str]:
    """Check for d distinct words: documents are matched to a model by word."""
    words = [str(word) for word in vocabulary]
    if len(words) != d:
        raise ValueError(f"vocabulary has {len(words):,} words, but there are {d:,} terms")
    if len(set(words)) < d:
        raise ValueError(f"vocabulary repeats the word {Counter(words).most_common(1)[0][0]!r}")
    return words
