"""The demo's work: each method on each corpus, and the table of results."""

from collections.abc import Iterator
from typing import NamedTuple

from ..core import SyntheticCorpus
from ..generators.families import generate
from ..metrics.evaluate import evaluate
from ..metrics.fit import Fit
from ..recovery.adapter import STOPWATCH, Method
from ..recovery.methods import METHODS

CORPORA = {
    "demo_idealized": "Idealized corpus: one topic a document, no shared terms",
    "demo_mixed": "Mixed corpus: documents mix topics, and topics share terms",
}
# The methods shown, with what each needs of a corpus: a key of `assumptions`, and its wording.
NEEDS = {
    "block_clustering": {"pure": "one topic a document"},
    "anchor_words": {"anchored": "an anchor word in each topic"},
    "gibbs": {},
}
LEGEND = (
    "Errors are L1 distances to the true columns of B (topics) and C (mixtures):\n"
    "0 is exact and 2 is disjoint. Times leave out compilation."
)
SHOWN = {"B_l1": "B error", "B_l1_worst": "worst topic", "C_l1": "C error"}


class Result(NamedTuple):
    """One method's result. `caveat` names its assumptions that the corpus breaks, if any."""

    fit: Fit
    errors: dict[str, float]
    caveat: str


class Trial(NamedTuple):
    """One corpus, and each method's result on it."""

    heading: str
    data: SyntheticCorpus
    results: dict[str, Result]


def run_trials(seed: int) -> Iterator[Trial]:
    """Yield a trial for each corpus as it finishes."""
    for recipe, heading in CORPORA.items():
        data, _ = STOPWATCH.time(generate, recipe, seed=seed)  # it announces any compilation
        yield Trial(heading, data, {name: _run(name, data, seed) for name in NEEDS})


def _run(name: str, data: SyntheticCorpus, seed: int) -> Result:
    method = Method(name, METHODS[name], {"random_state": seed})
    fit = method.fit(data.corpus, data.B.shape[1], seed, threads=-1)
    unmet = " and ".join(text for key, text in NEEDS[name].items() if not data.assumptions[key])
    caveat = f"{name} assumes {unmet}, which does not hold here." if unmet else ""
    return Result(fit, evaluate(data, fit, SHOWN).values, caveat)


def table(trial: Trial) -> str:
    """Return the trial's errors and times as text."""
    (d, r), lengths = trial.data.B.shape, trial.data.corpus.lengths
    row = "  {:<19}{:>9}{:>13}{:>10}{:>10}".format
    lines = [
        trial.heading,
        f"{d:,} terms, {r} topics, {len(lengths):,} documents of {lengths.mean():.0f} tokens\n",
        row("method", *SHOWN.values(), "seconds"),
    ]
    for name, (fit, errors, caveat) in trial.results.items():
        numbers = (f"{x:.3f}" for x in (*errors.values(), fit.seconds))
        lines.append(row(f"{name} *" if caveat else name, *numbers))
    lines += [f"  * {result.caveat}" for result in trial.results.values() if result.caveat]
    return "\n".join(lines)
