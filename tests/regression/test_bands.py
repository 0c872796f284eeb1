"""Every method stays within its recorded errors. Run this file, or `make bands`, to record them."""

import json
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import nmftopics as nt
from nmftopics.core import checks
from nmftopics.generators.families import FAMILIES
from nmftopics.io.output import output
from nmftopics.recovery.methods import METHODS

RECORD = Path(__file__).with_name("bands.json")
SEEDS = range(5)
SIZES = {"d": 100, "r": 4, "n": 500, "m": 40}
CHANGES = {"dominant": {"d": 60, "n": 300, "m": 200}, "bars": {"d": 9, "r": 6, "m": 60}}

# Other rounding can send a sampler down another path, just as another random_state would. So a
# band covers the errors under several of those, and a margin.
RESTARTS, DEVIATIONS, SHARE, FLOOR = 8, 3, 0.03, 5e-4
SOLVED = 0.3  # no band may pass this: a merged pair of topics costs more


@cache
def corpus_of(family, seed):
    return nt.generate(family, **SIZES | CHANGES.get(family, {}), seed=seed)


def errors(method, family, restart=0, degrade=lambda corpus: corpus):
    """Return the median errors over the seeds, which one stuck chain cannot move far."""
    # The bars' C is not identifiable, but BC is.
    values = {"B_l1": [], "P_l1" if family == "bars" else "C_l1": []}
    for seed in SEEDS:
        data = corpus_of(family, seed)
        model = METHODS[method](len(data.C), random_state=100 * (restart + 1) + seed, n_jobs=1)
        model.fit(degrade(data.corpus))
        error = nt.recovery_error(data.B, model.B_, data.C, model.C_)
        for measure, found in values.items():
            found.append(getattr(error, measure))
    return {measure: float(np.median(found)) for measure, found in values.items()}


def band(values):
    margin = float(max(DEVIATIONS * np.std(values), SHARE * np.mean(values), FLOOR))
    return [round(max(min(values) - margin, 0), 4), round(max(values) + margin, 4)]


def recorded():
    return json.loads(RECORD.read_text("utf-8"))


def families_of(method):
    return [case.split("/")[1] for case in recorded() if case.startswith(f"{method}/")]


def record(names):
    """Record each "method/family". A bare method stands for its present families, or for all."""
    bands = recorded()
    for name in names:
        method, *families = name.split("/")
        checks.choice("method", method, METHODS)
        for family in families or families_of(method) or FAMILIES:
            case = f"{method}/{family}"
            runs = [errors(method, family, restart) for restart in range(RESTARTS)]
            found = {measure: band([run[measure] for run in runs]) for measure in runs[0]}
            print(case, found, flush=True)
            if case in bands or found["B_l1"][1] < SOLVED:  # so a lost family fails the tests
                bands[case] = found
    lines = ",\n".join(f'  "{case}": {json.dumps(bands[case])}' for case in sorted(bands))
    with output(RECORD) as file:
        file.write(f"{{\n{lines}\n}}\n".encode())


def lose_tokens(corpus):
    """A slight fault: a fifth of the tokens are never read."""
    X = corpus.counts.copy()
    X.data = np.random.default_rng(0).binomial(X.data, 0.8)
    return nt.Corpus(X)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_has_bands_that_mean_success(method):
    assert families_of(method), f"no bands; run: make bands ARGS={method}"
    for family in families_of(method):
        high = recorded()[f"{method}/{family}"]["B_l1"][1]
        assert high < SOLVED, f"the band on {family} records a failure"


@pytest.mark.parametrize("case", recorded())
def test_errors_stay_in_their_bands(case):
    for measure, value in errors(*case.split("/")).items():
        low, high = recorded()[case][measure]
        assert value <= high, f"{measure} got worse"
        assert value >= low, f"{measure} got better; keep the gain with `make bands`"


@pytest.mark.parametrize("method", METHODS)
def test_a_slightly_degraded_method_leaves_a_band(method):
    assert any(
        errors(method, family, degrade=lose_tokens)["B_l1"]
        > recorded()[f"{method}/{family}"]["B_l1"][1]
        for family in families_of(method)
    )


if __name__ == "__main__":
    record(sys.argv[1:] or METHODS)
