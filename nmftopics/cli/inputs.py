"""Read a command's corpus and model. Import this inside the command, since it loads NumPy."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from ..core import Corpus, SyntheticCorpus, aligned
from ..core.archive import kind_of
from ..core.readonly import read_only
from ..core.text.tokenizer import Tokenizer
from ..io import read
from ..io.files import errors_in, option
from ..io.synthetic import load_synthetic
from ..recovery.base import Estimator
from ..recovery.methods import load_model
from .options import Filtering, Reading, given


class Documents(NamedTuple):
    """A corpus, its truth if the file has one, and the tokens of words that a model lacks."""

    corpus: Corpus
    truth: SyntheticCorpus | None
    unknown: Counter[str]


def read_documents(path: Path, reading: Reading, filtering: Filtering | None = None) -> Documents:
    """Read counts, texts or a synthetic corpus, in its own terms."""
    options = given(reading, filtering or Filtering())
    if kind_of(path):
        if options:
            raise ValueError(f"{option(min(options))} does not apply to {path}, a generated corpus")
        truth = load_synthetic(path)
        return Documents(truth.corpus, truth, Counter())
    return Documents(read.read_corpus(path, **options), None, Counter())


def read_model(path: Path, jobs: int) -> Estimator:
    """Return a saved model, set to work on `jobs` threads."""
    model = load_model(path)
    return model.set_params(n_jobs=jobs) if "n_jobs" in model.get_params() else model


def read_for_model(path: Path, reading: Reading, model: Estimator) -> Documents:
    """Read a corpus in a model's terms. Texts are counted by the model's own tokeniser."""
    if is_text(path, reading):
        return count_texts(path, reading, model.vocabulary_, model.tokenizer_ or Tokenizer())
    return in_terms(path, read_documents(path, reading), model.vocabulary_, model.n_features_in_)


def is_text(path: Path, reading: Reading) -> bool:
    """Tell whether the corpus is texts that have yet to be counted."""
    return not kind_of(path) and read.holds_text(path, **given(reading))


def in_terms(path: Path, documents: Documents, words: list[str] | None, d: int) -> Documents:
    """Bring counts that were read from `path` into d given terms, by word or by position."""
    corpus, truth, _ = documents
    if words is None or corpus.vocabulary is None:
        if corpus.shape[1] != d:
            raise ValueError(
                f"{path} has {corpus.shape[1]:,} terms and the topics have {d:,}; "
                "to match them by word, both need a vocabulary"
            )
        return documents
    unknown = Counter[str]()
    with errors_in(path):
        counts = aligned(corpus, words, d, "the topics", unknown)
    return Documents(Corpus(counts, words, corpus.ids, corpus.labels), truth, unknown)


def count_texts(
    path: Path, reading: Reading, words: list[str] | None, tokenizer: Tokenizer
) -> Documents:
    """Read texts, and count the given words in them."""
    if words is None:
        raise ValueError(f"{path} holds text, but the topics have no words to match it with")
    found, unknown = read.read_texts(path, **given(reading)), Counter[str]()
    counts = read_only(tokenizer.count(found.texts, words, unknown))
    corpus = Corpus(counts, words, found.ids, found.labels)
    corpus.tokenizer = tokenizer
    return Documents(corpus, None, unknown)
