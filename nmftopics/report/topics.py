"""What the page's script shows and searches. The limits here bound the size of the file."""

from collections.abc import Sequence

import numpy as np

from ..metrics.coherence import characteristic_terms, top_terms
from .view import CorpusView

WORDS, TITLE = 15, 5  # in each list, and in a topic's title
DOCUMENTS, ALL_DOCUMENTS = 6, 4000  # for a topic, and for the page
EXCERPT, NAME = 320, 100  # characters
SEARCHABLE, TOPICS_PER_WORD = 20_000, 5


def describe(view: CorpusView, texts: Sequence[str] | None) -> dict[str, object]:
    """Return `topics`, in the order of B's columns, and the `words` that they cite by term."""
    B, r = view.B, len(view.sizes)
    documents = int(np.clip(ALL_DOCUMENTS // r, 1, DOCUMENTS))
    excess = getattr(view.model, "excess_", np.full(r, np.nan))
    topics, listing = [], dict[int, set[int]]()
    titles = [top.tolist() for top in characteristic_terms(B, TITLE, B @ view.sizes)]
    for k, top in enumerate(top_terms(B, WORDS)):
        frequent, distinctive = top[B[top, k] > 0].tolist(), view.distinctive(k, WORDS).tolist()
        for i in frequent + distinctive + titles[k]:
            listing.setdefault(i, set()).add(k)
        topics.append(
            {
                "title": titles[k],
                "size": rounded(view.sizes[k]),
                "coherence": rounded(view.coherences[k]),
                "excess": rounded(excess[k]),
                "frequent": [[i, rounded(B[i, k])] for i in frequent],
                "distinctive": [[i, rounded(view.topic_shares(i, k))] for i in distinctive],
                "documents": [_document(view, j, k, texts) for j in view.typical(k, documents)],
            }
        )
    return {"topics": topics, "words": _index(view, listing)}


def _index(view: CorpusView, listing: dict[int, set[int]]) -> dict[int, list]:
    """Return {term: [word, its tokens, [[topic, share of them], ...]]} for common or listed terms.

    A word leads to its main topic, to those with a fifth as much of it, and to those that list it.
    """
    frequencies, index = view.known.frequencies, {}
    common = np.argsort(-frequencies, kind="stable")[:SEARCHABLE]
    for i in {*common[frequencies[common] > 0].tolist(), *listing}:
        shares = view.topic_shares(i, slice(None))
        near = np.flatnonzero(shares > shares.max() / 5)
        main = near[np.argsort(-shares[near], kind="stable")[:TOPICS_PER_WORD]]
        leads = [[k, rounded(shares[k])] for k in sorted({*main.tolist(), *listing.get(i, ())})]
        index[i] = [clipped(view.word(i)), int(frequencies[i]), leads]
    return index


def _document(view: CorpusView, j: int, k: int, texts: Sequence[str] | None) -> dict[str, object]:
    corpus, X = view.corpus, view.known.counts
    if texts is None:
        row = slice(X.indptr[j], X.indptr[j + 1])
        terms = X.indices[row][np.argsort(-X.data[row], kind="stable")[:WORDS]]
        text = ", ".join(map(view.word, terms))
    else:
        text = texts[j]
    return {
        "name": f"document {j}" if corpus.ids is None else clipped(corpus.ids[j]),
        "label": "" if corpus.labels is None else clipped(corpus.labels[j]),
        "share": rounded(view.C[k, j]),
        "tokens": int(view.known.lengths[j]),
        "text": clipped(" ".join(text.split()), EXCERPT),
    }


def rounded(value: float | np.ndarray) -> float | None:
    """Return four significant digits, or None for what JSON cannot hold."""
    return float(f"{value:.4g}") if np.isfinite(value) else None


def clipped(value: object, length: int = NAME) -> str:
    """Return a value as text of at most `length` characters."""
    text = str(value)
    return text if len(text) <= length else text[: length - 1] + "…"
