"""The runner's overhead on fits of 0.1 s. `--write` updates docs/experiments.md."""

import sys
import tempfile
import time

import joblib
import numpy as np
from common import publish

import nmftopics as nt

SECONDS, FITS_PER_CORE = 0.1, 200


def busy(corpus, r, seed):
    """Use 0.1 s of processor time, so that whatever competes for the core shows as overhead."""
    end = time.process_time() + SECONDS
    while time.process_time() < end:
        pass
    return np.full((corpus.shape[1], r), 1 / corpus.shape[1]), np.full((r, len(corpus)), 1 / r)


def main() -> None:
    cores, run = joblib.cpu_count(), nt.run_experiment
    clock = {"finished": lambda truth, fit: time.time()}
    with tempfile.TemporaryDirectory() as out:
        start = time.time()
        table = run(
            "lda",
            settings={"d": 200, "r": 5, "n": 200, "m": 50},
            methods=[busy],
            measures=clock,
            seeds=FITS_PER_CORE * cores,
            out=out,
        )
        total = time.time() - start
    ideal, ends = SECONDS * FITS_PER_CORE, np.sort(table.finished)
    each = (ends[-1] - ends[cores - 1]) / (FITS_PER_CORE - 1)
    row = {
        "Fits": len(table),
        "Cores": cores,
        "Each fit: drawing, scoring, saving": f"{each / SECONDS - 1:.1%}",
        "Once: starting workers": f"{ends[cores - 1] - start - SECONDS:.1f} s",
        "Once: table and figure": f"{start + total - ends[-1]:.1f} s",
        "Whole run": f"{total:.1f} s, {total / ideal - 1:.1%} over",
    }
    publish("runner-overhead", [row], "--write" in sys.argv)


if __name__ == "__main__":
    main()
