"""The corpus: counts, with the words and document ids that name them."""

import zlib
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from numbers import Integral
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from . import checks
from .counts import as_counts, as_weights
from .readonly import PARTS, ReadOnlyList, read_only
from .runtime.random import resolve_seed, stream
from .text.tokenizer import Tokenizer
from .text.vocabulary import Asked, Choice, learn
from .types import Matrix


class Corpus:
    """Whole counts of d terms in n documents.

    It keeps its own copy of the counts. Its arrays, its vocabulary and its ids are read-only.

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
        The number of distinct words that stop words and frequency limits left out.
    dropped_words : list of str
        Up to 20 of the words that they removed, those that lost the most tokens first.
    """

    tokenizer: Tokenizer | None = None
    dropped_terms: int = 0
    dropped_words: list[str] = ReadOnlyList()
    numbered = False  # the counts came as a table whose columns are named by integers
    _checked = staticmethod(as_counts)

    def __init__(
        self,
        counts: Matrix,
        vocabulary: Iterable[str] | None = None,
        ids: Iterable[Hashable] | None = None,
        labels: ArrayLike | None = None,
    ) -> None:
        self._counts = _owned(self._checked("counts", counts), counts)
        if hasattr(counts, "columns"):
            if vocabulary is None:
                names = list(counts.columns)
                self.numbered = all(isinstance(name, Integral) for name in names)
                vocabulary = None if names == list(range(len(names))) else names
            ids = getattr(counts, "index", None) if ids is None else ids
        n, d = self.counts.shape
        self.vocabulary = None if vocabulary is None else checked_vocabulary(vocabulary, d)
        self.ids = None if ids is None else ReadOnlyList(ids)
        if self.ids is not None and len(self.ids) != n:
            raise ValueError(f"ids has {len(self.ids):,} entries, but there are {n:,} documents")
        self.labels = None if labels is None else np.array(labels)
        if self.labels is not None and self.labels.shape != (n,):
            raise ValueError(f"labels must hold {n:,} classes; got shape {self.labels.shape}")

    @classmethod
    def from_term_document(
        cls,
        A: Matrix,
        m: ArrayLike,
        vocabulary: Iterable[str] | None = None,
        ids: Iterable[Hashable] | None = None,
    ) -> "Corpus":
        """Build a corpus from term frequencies and the documents' lengths.

        Parameters
        ----------
        A : array or sparse matrix, d × n
            Each column sums to 1, or is empty.
        m : int, or n of them
        vocabulary : d distinct strings, optional
        ids : n document names, optional

        Returns
        -------
        Corpus
            Its counts are A times m, which must be whole.
        """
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
        return cls(read_only(X), vocabulary, ids)

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str],
        ids: Iterable[Hashable] | None = None,
        stop_words: Iterable[str] | None = "auto",
        min_df: int | str = "auto",
        labels: ArrayLike | None = None,
        *,
        max_df: float | str = "auto",
    ) -> "Corpus":
        """Count the words of each text. A text left empty keeps its row.

        Parameters
        ----------
        texts : n strings
        ids : n document names, optional
        stop_words : "auto", a language such as "german" or "de", entries, or None (also "none")
            With "auto", the default, each document loses the function words of its own language.
        min_df : int or "auto"
            The fewest documents that must hold a word. "auto", the default, is 2 from 50 documents
            and 500 distinct words up, and 1 below.
        labels : n classes, optional
        max_df : float or "auto"
            The largest share of the documents that may hold a word. The default sets no limit.

        Returns
        -------
        Corpus
            Its vocabulary is sorted, and its `tokenizer` has the settings that were in force.
        """
        return cls._learned(texts, Asked.of(stop_words, min_df, max_df), ids, labels)

    @classmethod
    def _learned(
        cls,
        texts: Iterable[str],
        asked: Asked,
        ids: Iterable[Hashable] | None,
        labels: ArrayLike | None = None,
    ) -> "Corpus":
        counts, vocabulary, choice = learn(texts, asked)
        return cls(read_only(counts), vocabulary, ids, labels)._filtered_as(choice)

    def _filtered_as(self, other: "Corpus | Choice") -> "Corpus":
        """Take over the record of how another corpus's words were chosen."""
        self.tokenizer = other.tokenizer
        self.dropped_terms, self.dropped_words = other.dropped_terms, other.dropped_words
        return self

    @property
    def counts(self) -> sparse.csr_array:
        """X: sparse, n × d."""
        return self._counts

    @cached_property
    def lengths(self) -> np.ndarray:
        """The tokens in each document: m_j."""
        return read_only(_row_sums(self.counts))

    @cached_property
    def frequencies(self) -> np.ndarray:
        """The tokens of each term."""
        totals = np.zeros(self.counts.shape[1], np.int64)
        for at in range(0, self.counts.nnz, _PIECE):
            piece = slice(at, at + _PIECE)
            np.add.at(totals, self.counts.indices[piece], self.counts.data[piece].astype(np.int64))
        return read_only(totals)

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
        return read_only(sparse.csc_array((data, X.indices, X.indptr), shape=X.shape[::-1]))

    def split(self, fraction: float, seed: int | None = 0) -> tuple["Corpus", "Corpus"]:
        """Split the documents at random. Both parts keep their order.

        Parameters
        ----------
        fraction : float
            The share of the documents in the first part.
        seed : int or None, default 0

        Returns
        -------
        first : Corpus
            That share of the documents, with all the terms.
        rest : Corpus
            The others.
        """
        n = len(self)
        size = round(checks.number("fraction", fraction, 0, 1) * n)
        if not 0 < size < n:
            raise ValueError(f"fraction={fraction} of {n:,} documents leaves one side empty")
        first = stream(resolve_seed(seed), "split").permutation(n) < size
        return self[first], self[~first]

    def __getitem__(self, documents: int | slice | Sequence[int] | np.ndarray) -> "Corpus":
        """Return the documents that a position, slice, index array or mask selects."""
        rows = np.atleast_1d(np.arange(len(self))[documents])
        ids = None if self.ids is None else [self.ids[j] for j in rows]
        labels = None if self.labels is None else self.labels[rows]
        part = type(self)(read_only(self.counts[rows]), self.vocabulary, ids, labels)
        part.numbered = self.numbered
        return part._filtered_as(self)

    def __len__(self) -> int:
        return self.counts.shape[0]

    def __repr__(self) -> str:
        n, d = self.shape
        return f"Corpus({n:,} documents, {d:,} terms, {self.lengths.sum():,} tokens)"


Counts: TypeAlias = Corpus | Matrix  # X, n × d
Documents: TypeAlias = Counts | Sequence[str]  # what a fitted model can transform

_PIECE = 2**14  # sums widen counts to 64 bits; doing so in pieces avoids a copy of the corpus


def _owned(X: sparse.csr_array, given: Matrix) -> sparse.csr_array:
    """Return X read-only, with a copy of each array that the caller can still write to."""
    if isinstance(given, sparse.csr_array | sparse.csr_matrix):
        for part in PARTS:
            ours, theirs = getattr(X, part), getattr(given, part)
            if theirs.flags.writeable and np.may_share_memory(ours, theirs):
                setattr(X, part, ours.copy())
    return read_only(X)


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
    words = list(vocabulary)
    for i, word in enumerate(words):
        if not isinstance(word, str) and checks.is_missing(word):
            raise ValueError(f"word {i} of the vocabulary is a missing value. {checks.PANDAS_NA}")
    words = ReadOnlyList(map(str, words))
    if len(words) != d:
        raise ValueError(f"vocabulary has {len(words):,} words, but there are {d:,} terms")
    if len(set(words)) < d:
        raise ValueError(f"vocabulary repeats the word {Counter(words).most_common(1)[0][0]!r}")
    return words
