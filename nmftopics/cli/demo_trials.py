"""The demo's work: each method on each corpus, and the table of results."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..core.runtime.stopwatch import Stopwatch
from ..core.synthetic import SyntheticCorpus
from ..generators.families import generate
from ..metrics.recovery import RecoveryError, recovery_error
from ..recovery.methods import METHODS

CORPORA = {
    "demo_idealized": ("Idealized corpus", "one topic a document, no shared terms"),
    "demo_mixed": ("Mixed corpus", "documents mix topics, and topics share terms"),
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


class Fit(NamedTuple):
    """One method's result. `caveat` names its assumptions that the corpus breaks, if any."""

    model: Any
    error: RecoveryError
    seconds: float
    caveat: str


class Trial(NamedTuple):
    """One corpus, and each method's fit to it."""

    title: str
    description: str
    data: SyntheticCorpus
    fits: dict[str, Fit]


def run_trials(seed: int) -> Iterator[Trial]:
    """Yield a trial for each corpus as it finishes."""
    stopwatch = Stopwatch()
    for recipe, (title, description) in CORPORA.items():
        data, _ = stopwatch.time(generate, recipe, seed=seed)
        fits = {}
        for name, needs in NEEDS.items():
            model = METHODS[name](data.B.shape[1], random_state=seed)
            _, seconds = stopwatch.time(model.fit, data.corpus)
            error = recovery_error(data.B, model.B_, data.C, model.C_)
            unmet = " and ".join(text for key, text in needs.items() if not data.assumptions[key])
            caveat = f"{name} assumes {unmet}, which does not hold here." if unmet else ""
            fits[name] = Fit(model, error, seconds, caveat)
        yield Trial(title, description, data, fits)


def table(trial: Trial) -> str:
    """Return the trial's errors and times as text."""
    (d, r), lengths = trial.data.B.shape, trial.data.corpus.lengths
    row = "  {:<19}{:>9}{:>13}{:>10}{:>10}".format
    lines = [
        f"{trial.title}: {trial.description}",
        f"{d:,} terms, {r} topics, {len(lengths):,} documents of {lengths.mean():.0f} tokens\n",
        row("method", "B error", "worst topic", "C error", "seconds"),
    ]
    for name, (_, error, seconds, caveat) in trial.fits.items():
        numbers = (error.B_l1, error.B_l1_worst, error.C_l1, seconds)
        lines.append(row(f"{name} *" if caveat else name, *(f"{x:.3f}" for x in numbers)))
    lines += [f"  * {fit.caveat}" for fit in trial.fits.values() if fit.caveat]
    return "\n".join(lines)
