"""Bring all shards to the same terms: those that the corpus would have if it were one file."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..core import Corpus, aligned
from ..core.text.languages import words_by_language
from ..core.text.tokenizer import Tokenizer
from ..core.text.vocabulary import Asked, Usage, choose_words, commonest
from ..core.text.words import merged
from ..core.weighted import as_corpus
from ..io.files import option
from ..io.filters import kept_terms, stop_words_of
from ..recovery.gibbs.layout import MAX_TOKENS, check_limits
from .pool import Pool, Shard


@dataclass
class Terms:
    """All shards' words, if they have any, and the positions of the terms that are kept.

    By default the shards agree already, and keep every term.
    """

    words: list[str] | None = None
    tokenizer: Tokenizer | None = None
    kept: np.ndarray | None = None
    dropped_terms: int = 0
    dropped_words: list[str] = field(default_factory=list)

    @property
    def vocabulary(self) -> list[str] | None:
        """The words that are kept."""
        if self.words is None or self.kept is None:
            return self.words
        return [self.words[i] for i in self.kept]


class Filters(dict[str, Any]):
    """Those of `stop_words`, `min_df` and `max_df` that are not "auto"."""

    @classmethod
    def taken_from(cls, options: dict[str, Any]) -> "Filters":
        """Take them out of the options of `read_corpus`, and check them."""
        given = {name: options.pop(name, "auto") for name in ("stop_words", "min_df", "max_df")}
        words = stop_words_of(given["stop_words"])
        # An iterator would be spent.
        given["stop_words"] = words if words is None or isinstance(words, str) else tuple(words)
        Asked.of(**given)
        return cls({k: v for k, v in given.items() if not (isinstance(v, str) and v == "auto")})

    def for_one_file(self) -> dict[str, Any]:
        """Return filters for texts that keep every word, until all files have been seen."""
        return {"stop_words": Asked.of(**self).tokenizer.phrases, "min_df": 1, "max_df": 1}


class _Survey(NamedTuple):
    words: list[str] | None
    frequencies: np.ndarray
    is_text: bool

    def __str__(self) -> str:
        if self.words is None:
            return f"{len(self.frequencies):,} terms and no vocabulary"
        return "text" if self.is_text else "counts with a vocabulary"


def agree_on_terms(pool: Pool, paths: list[Path], filters: Filters) -> Terms:
    """Join the vocabularies of the shards' files, and filter by their use in all of them."""
    surveys: list[_Survey] = pool.ask(_survey)
    first, words = surveys[0], surveys[0].words
    for path, other in zip(paths, surveys, strict=True):
        if str(other) != str(first):
            raise ValueError(
                f"{paths[0]} has {first}, but {path} has {other}, so their terms cannot be "
                "matched. Give all as text, or all as counts with a vocabulary: beside each file, "
                f"or one for all in {option('vocabulary')}"
            )
    every = [word for other in surveys for word in other.words or ()]
    if first.is_text:
        words, _ = merged(every, np.concatenate([other.frequencies for other in surveys]))
        asked = Asked.of(**filters)
        asked = asked.for_languages(_spoken(pool)) if asked.auto_stop else asked
        return Terms(words, *choose_words(words, _usage(pool, words, asked.tokenizer), asked))
    if any(other.words != words for other in surveys):
        words = sorted(set(every))
    if not filters:
        return Terms(words)
    usage = _usage(pool, words, None)
    keep = kept_terms(paths[0], words, usage.documents, usage.n, **filters)
    dropped = commonest(words, usage.tokens * ~keep) if words else []
    return Terms(words, None, np.flatnonzero(keep), int(np.sum(~keep)), dropped)


def _spoken(pool: Pool) -> dict[str, Counter[str]]:
    spoken: dict[str, Counter[str]] = defaultdict(Counter)
    for reply in pool.ask(_words_by_language):
        for code, uses in reply.items():
            spoken[code].update(uses)
    return spoken


def _usage(pool: Pool, words: list[str] | None, tokenizer: Tokenizer | None) -> Usage:
    return Usage._make(map(sum, zip(*pool.ask(_own_usage, words, tokenizer), strict=True)))


def adopt(pool: Pool, terms: Terms) -> tuple[np.ndarray, dict[str, Any]]:
    """Bring the shards into these terms. Return the terms' frequencies, and a census."""
    replies = pool.apply(_adopt, terms.words, terms.tokenizer, terms.kept, lasting=True)
    frequencies, documents, empty, _ = (np.sum(x, axis=0) for x in zip(*replies, strict=True))
    if not frequencies.any():
        raise ValueError("the corpus is empty: none of its documents has a token")
    if frequencies.max() > MAX_TOKENS:
        raise ValueError(
            f"term {frequencies.argmax()} has {frequencies.max():,} tokens, past the sampler's "
            f"limit of {MAX_TOKENS:,}"
        )
    return frequencies, {
        "documents": int(documents),
        "terms": len(frequencies),
        "tokens": int(frequencies.sum()),
        "empty_documents": int(empty),
        "dropped_terms": terms.dropped_terms,
        "dropped_words": terms.dropped_words,
    }


def _survey(shard: Shard) -> _Survey:
    corpus = shard.corpus
    return _Survey(corpus.vocabulary, corpus.frequencies, corpus.tokenizer is not None)


def _words_by_language(shard: Shard) -> dict[str, Counter[str]]:
    return words_by_language(shard.corpus.counts, shard.corpus.vocabulary or ())


def _own_usage(shard: Shard, words: list[str] | None, tokenizer: Tokenizer | None) -> Usage:
    return Usage.of(*_counts(shard.corpus, words, tokenizer))


def _counts(
    corpus: Corpus, words: list[str] | None, tokenizer: Tokenizer | None
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Return a shard's counts of all shards' words, with its stop words and without."""
    X = aligned(corpus, words, len(words), "the corpus") if words else corpus.counts
    return X, tokenizer.without_stop_words(X, words) if tokenizer and words else X


def _adopt(
    shard: Shard, words: list[str] | None, tokenizer: Tokenizer | None, kept: np.ndarray | None
) -> tuple[Any, ...]:
    _, X = _counts(shard.corpus, words, tokenizer)
    corpus = shard.corpus = as_corpus(X if kept is None else X[:, kept])
    try:
        check_limits(corpus)
    except ValueError as error:
        raise ValueError(f"shard {shard.number} is too large; use more shards. {error}") from None
    # The fingerprint lets a rebuilt shard be checked.
    return corpus.frequencies, len(corpus), int(np.sum(corpus.lengths == 0)), corpus.fingerprint
