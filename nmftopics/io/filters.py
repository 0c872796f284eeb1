"""Stop words and frequency limits for a corpus that is already counted."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..core.corpus import Corpus
from ..core.text import Tokenizer
from .files import option, read_text


def stop_words_of(value: Any) -> Any:
    """Return the words of a file, or `value` itself if it names no file."""
    if isinstance(value, PathLike) or (isinstance(value, str) and not value.isalpha()):
        return read_text(Path(value).expanduser()).split()
    return value


def filtered(path: Path, corpus: Corpus, **settings: Any) -> Corpus:
    """Return the corpus without the terms that the settings of `kept_terms` leave out."""
    words, n = corpus.vocabulary, int(np.sum(corpus.lengths > 0))
    documents = np.bincount(corpus.counts.indices, minlength=corpus.shape[1])
    keep = kept_terms(path, words, documents, n, **settings)
    if words is not None:
        words = [word for word, kept in zip(words, keep, strict=True) if kept]
    result = Corpus(corpus.counts[:, keep], words, corpus.ids, corpus.labels)
    result.dropped_terms = int(np.sum(~keep))
    return result


def kept_terms(
    path: Path,
    words: list[str] | None,
    documents: np.ndarray,
    n: int,
    stop_words: Any = None,
    min_df: Any = 1,
    max_df: Any = 1,
) -> np.ndarray:
    """Mark the terms that stay, given how many of the n nonempty documents hold each."""
    stop_words = stop_words_of(stop_words)
    rules = Tokenizer(() if stop_words in (None, "none") else stop_words, min_df, max_df)
    if rules.stop_words and words is None:
        raise ValueError(f"{option('stop_words')} needs words, and {path} has no vocabulary")
    keep = (documents >= rules.min_df) & (documents <= rules.max_df * n)
    if words is not None:
        stopped = set(rules.stop_words)
        keep &= [word.lower() not in stopped for word in words]
    if not keep.any():
        raise ValueError(f"the stop words and frequency limits leave no term of {path}")
    return keep
