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

ANCHORED = ["idealized", "pure", "separable", "anchored", "lda", "correlated", "dominant"]
SOLVES = {
    "topic_model": list(FAMILIES),
    "gibbs": list(FAMILIES),
    "block_clustering": ["idealized", "pure"],
    "anchor_words": ANCHORED,
    "topic_score": ANCHORED,
    "variational": ANCHORED,
    "plsa": ANCHORED,
    "tsvd": ["idealized", "separable", "dominant"],  # shared terms need long documents
}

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


def record(methods):
    bands = {case: kept for case, kept in recorded().items() if case in CASES}
    for case in CASES:
        method, family = case.split("/")
        if method in methods:
            runs = [errors(method, family, restart) for restart in range(RESTARTS)]
            bands[case] = {measure: band([run[measure] for run in runs]) for measure in runs[0]}
            print(case, bands[case], flush=True)
    lines = ",\n".join(f'  "{case}": {json.dumps(bands[case])}' for case in sorted(bands))
    with output(RECORD) as file:
        file.write(f"{{\n{lines}\n}}\n".encode())


def lose_tokens(corpus):
    """A slight fault: a fifth of the tokens are never read."""
    X = corpus.counts.copy()
    X.data = np.random.default_rng(0).binomial(X.data, 0.8)
    return nt.Corpus(X)


CASES = [f"{method}/{family}" for method in METHODS for family in SOLVES.get(method, ())]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_has_bands_that_mean_success(method):
    assert SOLVES.get(method), f"list in SOLVES the families that {method} should solve"
    for family in SOLVES[method]:
        bands = recorded().get(f"{method}/{family}")
        assert bands, f"no band on {family}; run: make bands ARGS={method}"
        assert bands["B_l1"][1] < SOLVED, f"the band on {family} records a failure"


@pytest.mark.parametrize("case", CASES)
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
        for family in SOLVES[method]
    )


if __name__ == "__main__":
    record([checks.choice("method", name, SOLVES) for name in sys.argv[1:] or METHODS])
