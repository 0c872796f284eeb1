"""Stop words and frequency limits for a corpus that is already counted."""

import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..core import Corpus, File
from ..core.readonly import read_only
from ..core.text.vocabulary import Asked, commonest
from .files import option, read_text

_COMMENT = re.compile(r"(^|\s)(#(\s|$)|\|).*")  # Snowball's lists use a bar
_LONGEST_PHRASE = 3


def stop_words_of(value: Iterable[str] | File | None) -> Iterable[str] | None:
    """Return the entries of a file, or `value` itself if it names no file.

    Line ends, commas, semicolons and tabs separate entries. So do spaces, in a file of one line
    or with an entry too long to be a phrase.
    """
    if not isinstance(value, str | PathLike):
        return value
    if isinstance(value, str) and value.isalpha():  # a language, "auto" or "none"
        return value
    lines = (_COMMENT.sub("", line) for line in read_text(Path(value).expanduser()).split("\n"))
    entries = [cell.strip().strip('"') for line in lines for cell in re.split("[,;\t]", line)]
    entries = list(filter(None, entries))
    if len(entries) == 1 or any(len(entry.split()) > _LONGEST_PHRASE for entry in entries):
        return " ".join(entries).split()
    return entries


def filtered(path: Path, corpus: Corpus, **settings: Any) -> Corpus:
    """Return the corpus without the terms that the settings of `kept_terms` leave out."""
    words, n = corpus.vocabulary, int(np.sum(corpus.lengths > 0))
    documents = np.bincount(corpus.counts.indices, minlength=corpus.shape[1])
    keep = kept_terms(path, words, documents, n, **settings)
    left = words and [word for word, kept in zip(words, keep, strict=True) if kept]
    result = Corpus(read_only(corpus.counts[:, keep]), left, corpus.ids, corpus.labels)
    result.dropped_terms = int(np.sum(~keep))
    result.dropped_words = commonest(words, corpus.frequencies * ~keep) if words else []
    return result


def kept_terms(
    path: Path,
    words: list[str] | None,
    documents: np.ndarray,
    n: int,
    stop_words: Iterable[str] | File | None = None,
    min_df: int | str = 1,
    max_df: float | str = 1,
) -> np.ndarray:
    """Mark the terms that stay, given how many of the n nonempty documents hold each."""
    rules = Asked.of(stop_words_of(stop_words), min_df, max_df).tokenizer
    if rules.stop_words and words is None:
        raise ValueError(f"{option('stop_words')} needs words, and {path} has no vocabulary")
    keep = (documents >= rules.min_df) & (documents <= rules.max_df * n)
    if words is not None:
        keep &= [not rules.stops(word) for word in words]
    if not keep.any():
        raise ValueError(f"the stop words and frequency limits leave no term of {path}")
    return keep
