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


def filtered(
    path: Path, corpus: Corpus, stop_words: Any = None, min_df: Any = 1, max_df: Any = 1
) -> Corpus:
    """Return the corpus without the terms that these settings leave out."""
    stop_words = stop_words_of(stop_words)
    rules = Tokenizer(() if stop_words in (None, "none") else stop_words, min_df, max_df)
    if rules.stop_words and corpus.vocabulary is None:
        raise ValueError(f"{option('stop_words')} needs words, and {path} has no vocabulary")
    documents = np.bincount(corpus.counts.indices, minlength=corpus.shape[1])
    keep = (documents >= rules.min_df) & (documents <= rules.max_df * np.sum(corpus.lengths > 0))
    words, stopped = corpus.vocabulary, set(rules.stop_words)
    if words is not None:
        keep &= [word.lower() not in stopped for word in words]
        words = [word for word, kept in zip(words, keep, strict=True) if kept]
    if not keep.any():
        raise ValueError(f"the stop words and frequency limits leave no term of {path}")
    result = Corpus(corpus.counts[:, keep], words, corpus.ids, corpus.labels)
    result.dropped_terms = int(np.sum(~keep))
    return result
