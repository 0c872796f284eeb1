"""Apply measures to a fit. Every command, the report and the experiments score through this."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from ..core import Corpus, SyntheticCorpus, aligned
from .fit import Fit, Truth
from .measures import MEASURES


@dataclass(frozen=True)
class Measurement:
    """A measure's function with its parameters, and the label of its value."""

    label: str
    function: Callable[..., object]
    params: dict[str, object] = field(default_factory=dict)

    @classmethod
    def named(cls, name: str, **params: object) -> Self:
        """Return the measure that the table has under `name`."""
        return cls(name, MEASURES[name].load(), params)

    @cached_property
    def needs_fit(self) -> bool:
        """Whether the function has a second positional parameter to fill."""
        found = inspect.signature(self.function).parameters.values()
        required = [p for p in found if p.kind <= p.POSITIONAL_OR_KEYWORD and p.default is p.empty]
        return len(required) > 1

    def __call__(self, truth: Truth, fit: Fit) -> object:
        """Return the measure's value."""
        arguments = (truth, fit) if self.needs_fit else (truth,)
        return self.function(*arguments, **self.params)


class Evaluation(NamedTuple):
    """The values by label, and the truth and the fit in the terms in which they were compared."""

    values: dict[str, Any]
    truth: Truth
    fit: Fit


def evaluate(
    truth: Truth,
    fit: Fit,
    measures: Iterable[str | Measurement],
    failures: dict[str, BaseException] | None = None,
) -> Evaluation:
    """Apply measures to a fit, after matching its terms to the truth's by word.

    Parameters
    ----------
    truth : SyntheticCorpus, or other data
    fit : Fit
    measures : names in `MEASURES`, or Measurements
    failures : dict, optional
        If given, a measure that raises leaves its error here, under its label, and the rest go on.

    Returns
    -------
    Evaluation
        A value is None where its measure does not apply.
    """
    truth, fit = _in_common_terms(truth, fit)
    values = {}
    for given in measures:
        measure = Measurement.named(given) if isinstance(given, str) else given
        try:
            values[measure.label] = measure(truth, fit)
        except (Exception, SystemExit) as error:
            if failures is None:
                raise
            failures[measure.label] = error
    return Evaluation(values, truth, fit)


def _in_common_terms(truth: Truth, fit: Fit) -> tuple[Truth, Fit]:
    """Put both sides in the union of their words. A word that one lacks has probability 0 there."""
    if not isinstance(truth, SyntheticCorpus) or fit.B is None:
        return truth, fit
    true_words, words = truth.corpus.vocabulary, fit.vocabulary
    if not true_words or not words or true_words == words:
        return truth, fit
    union = list(dict.fromkeys([*true_words, *words]))
    row = {word: i for i, word in enumerate(union)}
    true_B = np.pad(truth.B, [(0, len(union) - len(true_words)), (0, 0)])
    B = np.zeros((len(union), fit.B.shape[1]))
    B[[row[word] for word in words]] = fit.B
    corpus = Corpus(aligned(truth.corpus, union, len(union), "the truth"), union)
    return SyntheticCorpus(corpus, true_B, truth.C, truth.seed), replace(fit, B=B, vocabulary=union)
