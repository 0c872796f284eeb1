"""What every estimator shares: checks on input, threads, fold-in and reading a model."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ..core import checks
from ..core.alignment import aligned, as_texts, warn_if_many
from ..core.corpus import Corpus
from ..core.counts import A_FOR_X, columns_sum_to_one
from ..core.fold_in import fold_in
from ..core.readonly import ReadOnlyList
from ..core.runtime.threads import Workers, own_threads
from ..core.text.tokenizer import Tokenizer
from ..core.weighted import as_corpus
from ..metrics.coherence import characteristic_terms, top_terms
from ..metrics.perplexity import perplexity
from .persistence.storage import write_model


class Estimator(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator, ABC):
    """A scikit-learn transformer of documents, which can be saved. A method supplies `_fit`."""

    takes_fractions = False  # if True, `_fit` may be given a core.weighted.Weighted
    n_jobs: int | None
    fingerprint_: int | None

    @abstractmethod
    def _fit(self, corpus: Corpus, workers: Workers) -> None:
        """Check the settings, then set the fitted attributes."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit to a Corpus or to X (n × d), whole unless `takes_fractions`. `y` is ignored."""
        return self._fit_by(self._fit, X)

    def _fit_by(self, method: Callable[[Corpus, Workers], None], X: Any) -> Self:
        corpus = as_corpus(X, self.takes_fractions)
        if corpus.counts.nnz == 0:
            raise ValueError("X is empty: none of its documents has a token")
        # With m = 1, A is whole too. Real counts do not have 50 terms that each occur once.
        if (
            corpus is not X
            and 50 <= corpus.counts.nnz <= corpus.shape[1]
            and columns_sum_to_one(corpus.counts)
        ):
            raise ValueError(f"the columns of X sum to 1, so it looks like A; {A_FOR_X}")
        with self._fitting() as workers:
            method(corpus, workers)
            self._keep_terms(corpus.vocabulary, corpus.tokenizer, corpus.fingerprint)
        return self

    @contextmanager
    def _fitting(self) -> Iterator[Workers]:
        """Give the threads for a fit. If it fails or is interrupted, the model stays as it was."""
        before = dict(vars(self))
        try:
            with own_threads(self.n_jobs) as workers:
                yield workers
        except BaseException:
            self.__dict__ = before
            raise

    def _keep_terms(
        self, words: list[str] | None, tokenizer: Tokenizer | None, fingerprint: int | None
    ) -> None:
        self.vocabulary_ = None if words is None else ReadOnlyList(words)
        self.tokenizer_, self.fingerprint_ = tokenizer, fingerprint

    @property
    def feature_names_in_(self) -> np.ndarray:
        """`vocabulary_` as scikit-learn has it. A model without one lacks this attribute."""
        if self.vocabulary_ is None:
            raise AttributeError("the model was fitted without a vocabulary")
        return np.array(self.vocabulary_, object)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the fitted model to one file, whole or not at all, for `load_model`.

        A parameter that is a function or a random generator is left out, with a warning.
        """
        check_is_fitted(self, "vocabulary_")
        write_model(self, Path(path).expanduser())

    def _aligned(self, X: Any) -> sparse.csr_array:
        """Return X's counts in the model's term order: by word where both sides have words."""
        unknown, words = Counter[str](), self.vocabulary_
        if (texts := as_texts(X)) is None:
            corpus = as_corpus(X, self.takes_fractions)
            counts = aligned(corpus, words, self.n_features_in_, type(self).__name__, unknown)
        elif words is None:
            raise ValueError("X is text, but the model was fitted without a vocabulary")
        else:
            counts = (self.tokenizer_ or Tokenizer()).count(texts, words, unknown)
        warn_if_many(unknown, counts)
        return counts

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags


class TopicEstimator(Estimator):
    """A scikit-learn estimator of B and C. A method supplies `_fit`.

    Attributes
    ----------
    B_, C_ : ndarray, d × r and r × n
        The topics, and the method's own mixtures for the training documents.
    alpha_ : ndarray of r numbers
        The Dirichlet prior that `transform` uses.
    vocabulary_ : list of str, or None
    """

    n_components: Any
    B_: np.ndarray
    C_: np.ndarray
    alpha_: np.ndarray

    @abstractmethod
    def _fit(self, corpus: Corpus, workers: Workers) -> None:
        """Check the settings, then set `B_`, `C_` and `alpha_`."""

    def transform(self, X: Any) -> np.ndarray:
        """Return the mixtures (n × r) of a Corpus, counts or a list of strings, by fold-in."""
        check_is_fitted(self, "B_")
        counts = self._aligned(X)
        with Workers(self.n_jobs) as workers:
            return fold_in(counts, self.B_, self.alpha_, workers)

    def score(self, X: Any, y: Any = None) -> float:
        """Return -ln `perplexity`, for model selection: higher is better."""
        check_is_fitted(self, "B_")
        corpus = as_corpus(self._aligned(X), self.takes_fractions)
        return -math.log(perplexity(self.B_, corpus, n_jobs=self.n_jobs))

    def top_words(self, k: int = 10, against: Any = None) -> list[list[Any]]:
        """Return each topic's k likeliest words (term numbers, without a vocabulary).

        `against` a corpus, they are its characteristic words: those of the highest (B - q) / √q,
        where q is the corpus's rates. Words that all topics share then sink.
        """
        check_is_fitted(self, "B_")
        k = checks.whole("k", k)
        if against is None:
            order = list(top_terms(self.B_, k))
        else:
            rates = self._aligned(against).sum(axis=0) + 0.5  # no word is infinitely surprising
            order = characteristic_terms(self.B_, k, rates)
        if self.vocabulary_ is None:
            return [row.tolist() for row in order]
        return [[self.vocabulary_[i] for i in row] for row in order]

    @property
    def components_(self) -> np.ndarray:
        """`B_.T`, as scikit-learn has it."""
        return self.B_.T

    @property
    def n_components_(self) -> int:
        """The number of topics."""
        return self.B_.shape[1]

    @property
    def n_features_in_(self) -> int:
        """The number of terms."""
        return self.B_.shape[0]

    _n_features_out = n_components_


def check_outputs_fit(corpus: Corpus, r: int, copies: float = 2) -> None:
    """Refuse a fit whose B and C, with `copies` of working space, would not fit in memory."""
    n, d = corpus.shape
    checks.fits_in_memory(f"n_components={r:,} with d={d:,} and n={n:,}", 8 * copies * r * (n + d))
