"""The work of `score`: line topics and mixtures up with a corpus, and measure them."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np

from ..core.archive import kind_of
from ..core.corpus import Corpus, checked_vocabulary
from ..core.synthetic import SyntheticCorpus
from ..io.line_up import by_position, document_order
from ..io.matrices import read_distributions
from ..io.synthetic import load_synthetic
from ..metrics.coherence import coherence
from ..metrics.perplexity import perplexity
from ..metrics.recovery import recovery_error
from ..metrics.scores import is_training
from .inputs import (
    Documents,
    in_terms,
    is_text,
    read_documents,
    read_for_model,
    read_in_terms,
    read_model,
)
from .options import Reading
from .printing import some, top_words, unknown_facts
from .score import ERRORS

WORDS = 10


def measure(
    topics: Path, path: Path, mixtures: Path | None, reading: Reading, jobs: int
) -> dict[str, Any]:
    """Return the scores of a model or an outside B, and perhaps a C, on the corpus in `path`."""
    model = read_model(topics, jobs) if kind_of(topics) else None
    if model is not None and not hasattr(model, "B_"):
        from .vectors import angle_facts, require_topics

        if mixtures:
            require_topics(model, "--mixtures")
        return angle_facts(model, path, load_synthetic(path) if kind_of(path) else None)
    if model is None:
        B, (corpus, truth, unknown) = _outside_topics(topics, path, reading)
    else:
        B, (corpus, truth, unknown) = model.B_, read_for_model(path, reading, model)
    training = is_training(model, corpus)

    C, source = None, None
    if mixtures:
        C, source = _outside_mixtures(mixtures, corpus, B.shape[1]), "file"
    elif truth and model is not None:
        C, source = (model.C_, "method") if training else (model.transform(corpus).T, "fold-in")
    facts = {"documents": len(corpus), "n_components": B.shape[1], "C_from": source}
    facts |= {"on_training": training if model is not None else None}
    if truth:
        return facts | _errors(truth, B, C, corpus.vocabulary)
    words = corpus.vocabulary if model is None else model.vocabulary_ or corpus.vocabulary
    return facts | _scores(B, C, corpus, words, jobs) | unknown_facts(unknown)


def _errors(
    truth: SyntheticCorpus, B: np.ndarray, C: Any, words: list[str] | None
) -> dict[str, Any]:
    true_B, true_words = truth.B, truth.corpus.vocabulary
    if words and true_words:  # a word that one side lacks has probability 0 there
        place = {word: i for i, word in enumerate(dict.fromkeys([*true_words, *words]))}
        true_B, found = np.pad(true_B, [(0, len(place) - len(true_B)), (0, 0)]), B
        B = np.zeros((len(place), found.shape[1]))
        B[[place[word] for word in words]] = found
    error = recovery_error(true_B, B, truth.C, C)
    return {name: getattr(error, name) for name in (*ERRORS, "matching", "missed", "spurious")}


def _scores(
    B: np.ndarray, C: Any, corpus: Corpus, words: list[str] | None, jobs: int
) -> dict[str, Any]:
    surprise = perplexity(B, corpus, mixtures=C, n_jobs=jobs)
    try:
        agreement = coherence(B, corpus, k=WORDS)
        mean, each, absent = float(agreement), agreement.per_topic, agreement.unknown_words
    except ValueError:  # no topic has two top words in the corpus, which leaves perplexity valid
        mean, each, absent = np.nan, np.full(B.shape[1], np.nan), []
        warnings.warn("no coherence: no topic has two top words in the corpus", stacklevel=1)
    absent = [words[i] for i in absent] if words else absent
    if absent:
        warnings.warn(f"coherence skips top words not in the corpus: {some(absent)}", stacklevel=1)
    tops = enumerate(top_words(B, words, WORDS))
    return {
        "perplexity": float(surprise),
        "tokens": surprise.tokens,
        "coherence": mean,
        "absent_words": absent,
        "topics": [{"topic": k, "coherence": each[k], "words": top} for k, top in tops],
    }


def _outside_topics(file: Path, path: Path, reading: Reading) -> tuple[np.ndarray, Documents]:
    """Return a B, and the corpus in its terms."""
    if is_text(path, reading):
        B, names, *_ = read_distributions(file)
        words = None if names is None else _words(file, names)
        return B, read_in_terms(path, reading, words, len(B), None)
    documents = read_documents(path, reading)
    own = documents.corpus.vocabulary
    B, names, *_ = read_distributions(file, documents.corpus.shape[1], own or ())
    order = by_position(file, names, own, "vocabulary")
    words = _words(file, names or []) if order is None else None
    return B if order is None else B[order], in_terms(path, documents, words, len(B))


def _outside_mixtures(file: Path, corpus: Corpus, r: int) -> np.ndarray:
    """Return a C whose columns are in the corpus's order."""
    ids = None if corpus.ids is None else [str(name).strip() for name in corpus.ids]
    found = read_distributions(file, len(corpus), ids or (), mixtures=True)
    C = found.values
    if C.shape != (r, len(corpus)):
        raise ValueError(
            f"{file} has {C.shape[1]:,} mixtures of {len(C):,} topics, "
            f"but there are {len(corpus):,} documents and {r:,} topics"
        )
    return C[:, document_order(file, found, ids)]


def _words(file: Path, names: list[str]) -> list[str]:
    try:
        return checked_vocabulary(names, len(names))
    except ValueError as error:
        raise ValueError(f"{file}: its {error}") from None
