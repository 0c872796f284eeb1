"""The work of `score`: line topics and mixtures up with a corpus, measure them, and say so."""

import warnings
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from ..core import Corpus
from ..core.archive import kind_of
from ..core.corpus import checked_vocabulary
from ..core.text.tokenizer import Tokenizer
from ..io.line_up import by_position, document_order
from ..io.matrices import read_distributions
from ..io.synthetic import load_synthetic
from ..metrics.evaluate import Measurement, evaluate
from ..metrics.fit import Fit, converged
from ..metrics.measures import ERRORS, MEASURES
from ..metrics.scores import is_training
from ..recovery.base import Estimator
from . import inputs
from .options import Reading
from .printing import NOT_CONVERGED, Facts, some, table, top_words, unknown_facts
from .vectors import require_topics

WORDS = 10


def measure(topics: Path, path: Path, mixtures: Path | None, reading: Reading, jobs: int) -> Facts:
    """Return the scores of a model or an outside B, and perhaps a C, on the corpus in `path`."""
    model = inputs.read_model(topics, jobs) if kind_of(topics) else None
    if model is None:
        B, (corpus, truth, unknown) = _outside_topics(topics, path, reading)
    elif hasattr(model, "B_"):
        B, (corpus, truth, unknown) = model.B_, inputs.read_for_model(path, reading, model)
    else:
        if mixtures:
            require_topics(model, "--mixtures")
        return _angle(model, path)
    training = is_training(model, corpus)

    fit = Fit(B, vocabulary=corpus.vocabulary)
    if mixtures:
        fit.C, fit.C_from = _outside_mixtures(mixtures, corpus, B.shape[1]), "file"
    elif truth and model is not None:
        fit.C = model.C_ if training else model.transform(corpus).T
        fit.C_from = "method" if training else "fold-in"
    facts = {
        "documents": len(corpus),
        "n_components": B.shape[1],
        "C_from": fit.C_from or None,
        "on_training": None if model is None else training,
        "converged": converged(model),
    }
    if truth:
        errors, _, fit = evaluate(truth, fit, ERRORS)
        pairs = {name: getattr(fit.error, name) for name in ("matching", "missed", "spurious")}
        return facts | errors | pairs
    words = corpus.vocabulary if model is None else model.vocabulary_ or corpus.vocabulary
    return facts | _without_truth(B, fit.C, corpus, words, jobs) | unknown_facts(unknown)


def describe(facts: Facts) -> str:
    """Return what `measure` found, for people."""
    if "subspace_angle" in facts:
        lines = [
            f"Angle to the true subspace: {facts['subspace_angle']:.4f} radians, from 0 to 1.57"
        ]
    else:
        lines = _error_lines(facts) if "B_l1" in facts else _score_lines(facts)
    if facts["converged"] is False:
        lines.append(NOT_CONVERGED)
    return "\n".join(lines)


def _without_truth(
    B: np.ndarray, C: np.ndarray | None, corpus: Corpus, words: list[str] | None, jobs: int
) -> Facts:
    data, fit = SimpleNamespace(corpus=corpus, test=corpus), Fit(B)
    asked = Measurement.named("perplexity", mixtures=C, n_jobs=jobs)
    perplexity = evaluate(data, fit, [asked]).values["perplexity"]
    try:
        score = evaluate(data, fit, [Measurement.named("coherence", k=WORDS)]).values["coherence"]
        mean, each, absent = float(score), score.per_topic, score.unknown_words
    except ValueError:  # no topic has two top words in the corpus, which leaves perplexity valid
        mean, each, absent = np.nan, np.full(B.shape[1], np.nan), []
        warnings.warn("no coherence: no topic has two top words in the corpus", stacklevel=1)
    absent = [words[i] for i in absent] if words else absent
    if absent:
        warnings.warn(f"coherence skips top words not in the corpus: {some(absent)}", stacklevel=1)
    tops = enumerate(top_words(B, words, WORDS))
    return {
        "perplexity": float(perplexity),
        "tokens": perplexity.tokens,
        "coherence": mean,
        "absent_words": absent,
        "topics": [{"topic": k, "coherence": each[k], "words": top} for k, top in tops],
    }


def _angle(model: Estimator, path: Path) -> Facts:
    """Return what can be said of a model without topics: LSI's angle to a true subspace."""
    if not hasattr(model, "components_"):
        require_topics(model, "score")
    if not kind_of(path):
        raise ValueError(f"LSI is scored against true topics, and {path} is not from `generate`")
    truth = load_synthetic(path)
    words = truth.corpus.vocabulary
    if words and model.vocabulary_ not in (None, words):
        raise ValueError(f"the angle needs the same terms in the model as in {path}")
    facts = {"n_components": model.n_components_, "converged": converged(model)}
    return facts | evaluate(truth, Fit(model=model), ["subspace_angle"]).values


def _error_lines(facts: Facts) -> list[str]:
    rows = [(k, f"{facts[k]:.4f}", MEASURES[k].meaning) for k in ERRORS if facts[k] is not None]
    lines = [table(["measure", "value", "meaning"], rows)]
    for key, text in (("missed", "True topics missed"), ("spurious", "Spurious topics")):
        if facts[key]:
            lines.append(f"{text}: {', '.join(map(str, facts[key]))}")
    if facts["C_from"] == "fold-in":
        lines.append("The model was fitted to other documents, so C is by fold-in.")
    return lines


def _score_lines(facts: Facts) -> list[str]:
    rows = [
        (topic["topic"], f"{topic['coherence']:.3f}", " ".join(map(str, topic["words"])))
        for topic in facts["topics"]
    ]
    how = "under the given C" if facts["C_from"] else "by document completion"
    lines = [
        table(["topic", "coherence", "likeliest words"], rows) + "\n",
        f"Perplexity: {facts['perplexity']:,.1f}, on {facts['tokens']:,} tokens {how}",
        f"Coherence: {facts['coherence']:.3f}, {MEASURES['coherence'].meaning}, from -1 to 1",
    ]
    if facts["on_training"]:
        lines.append("These scores are on the training corpus; `fit --holdout` scores unseen text.")
    return lines


def _outside_topics(
    file: Path, path: Path, reading: Reading
) -> tuple[np.ndarray, inputs.Documents]:
    """Return a B, and the corpus in its terms."""
    if inputs.is_text(path, reading):
        B, names, *_ = read_distributions(file)
        words = None if names is None else _words(file, names)
        return B, inputs.count_texts(path, reading, words, Tokenizer())
    documents = inputs.read_documents(path, reading)
    own = documents.corpus.vocabulary
    B, names, *_ = read_distributions(file, documents.corpus.shape[1], own or ())
    order = by_position(file, names, own, "vocabulary")
    words = _words(file, names or []) if order is None else None
    return B if order is None else B[order], inputs.in_terms(path, documents, words, len(B))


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
