"""The connected components of a corpus, as clusters of documents."""

import numpy as np

from ...core import Corpus
from ...core.components import components


def ranked_components(corpus: Corpus) -> tuple[np.ndarray, int]:
    """Rank each document's component, from the heaviest; count the substantial ones.

    Rare terms make fragments of a few documents in which hardly a term repeats. A component is
    substantial if it is not of that kind, or if it is comparable to the heaviest.
    """
    of_term, of_document = components(corpus.counts)
    tokens = np.bincount(of_term, corpus.frequencies)
    terms = np.bincount(of_term)
    linking = np.bincount(of_document, corpus.lengths > 1, len(tokens))[: len(tokens)]
    substantial = (tokens >= tokens.max() / 5) | ((tokens >= 2 * terms) & (linking >= 10))
    order = np.lexsort((-tokens, ~substantial))
    rank = np.append(np.argsort(order), -1)
    return rank[np.where(corpus.lengths > 0, of_document, -1)], int(substantial.sum())
