"""Bring all shards to the same terms: those that the corpus would have if it were one file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..core.alignment import aligned
from ..core.corpus import Corpus
from ..core.text import Tokenizer, Usage, asked_for, choose_words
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
    kept: np.ndarray | None = None
    dropped: int = 0
    tokenizer: Tokenizer | None = None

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
        given["stop_words"] = words = stop_words_of(given["stop_words"])
        asked = asked_for(**given)
        if not (words is None or asked.named):
            given["stop_words"] = asked.tokenizer.stop_words  # an iterator would be spent
        return cls({k: v for k, v in given.items() if not (isinstance(v, str) and v == "auto")})


class _Survey(NamedTuple):
    words: list[str] | None
    usage: Usage
    is_text: bool

    def __str__(self) -> str:
        if self.words is None:
            return f"{len(self.usage.documents):,} terms and no vocabulary"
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
    if any(other.words != words for other in surveys):
        words = sorted(set().union(*(other.words or () for other in surveys)))
    place = {word: i for i, word in enumerate(words or ())}
    sums = np.zeros((3, len(words or first.usage.documents)), np.int64)
    for other in surveys:
        at = slice(None) if other.words is None else [place[word] for word in other.words]
        sums[:, at] += np.array(other.usage[:3])
    usage = Usage._make([*sums, sum(other.usage.n for other in surveys)])
    tokenizer = None
    if first.is_text and words:
        tokenizer, kept = choose_words(words, usage, asked_for(**filters))
    elif filters:
        kept = np.flatnonzero(kept_terms(paths[0], words, usage.documents, usage.n, **filters))
    else:
        return Terms(words)
    return Terms(words, kept, sums.shape[1] - len(kept), tokenizer)


def adopt(pool: Pool, terms: Terms) -> tuple[np.ndarray, dict[str, int]]:
    """Bring the shards into these terms. Return the terms' frequencies, and a census."""
    replies = pool.apply(_adopt, terms.words, terms.kept, lasting=True)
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
        "dropped_terms": terms.dropped,
    }


def _survey(shard: Shard) -> _Survey:
    corpus = shard.corpus
    return _Survey(corpus.vocabulary, Usage.of(corpus.counts), corpus.tokenizer is not None)


def _adopt(shard: Shard, words: list[str] | None, kept: np.ndarray | None) -> tuple[Any, ...]:
    X = aligned(shard.corpus, words, len(words), "the corpus") if words else shard.corpus.counts
    corpus = shard.corpus = Corpus(X if kept is None else X[:, kept])
    try:
        check_limits(corpus)
    except ValueError as error:
        raise ValueError(f"shard {shard.number} is too large; use more shards. {error}") from None
    # The fingerprint lets a rebuilt shard be checked.
    return corpus.frequencies, len(corpus), int(np.sum(corpus.lengths == 0)), corpus.fingerprint
