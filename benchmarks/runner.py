"""The runner's overhead on fits of 0.1 s. `--write` rewrites the table in runner.md."""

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
    end = time.thread_time() + SECONDS
    while time.thread_time() < end:
        pass
    return np.full((corpus.shape[1], r), 1 / corpus.shape[1]), np.full((r, len(corpus)), 1 / r)


def measure() -> dict:
    """Time the first run of this process, from the call to its return."""
    cores, run = joblib.cpu_count(), nt.run_experiment
    with tempfile.TemporaryDirectory() as out:
        start = time.time()
        table = run(
            "lda",
            settings={"d": 200, "r": 5, "n": 200, "m": 50},
            methods=[busy],
            measures={"finished": lambda truth, fit: time.time()},
            seeds=FITS_PER_CORE * cores,
            out=out,
        )
        total = time.time() - start
    assert not table.attrs["failed"]
    ideal, ends = SECONDS * FITS_PER_CORE, np.sort(table.finished)
    each = (ends[-1] - ends[cores - 1]) / (FITS_PER_CORE - 1)
    return {
        "Workers": cores,
        "Each fit: drawing, scoring, saving": f"{each / SECONDS - 1:.1%}",
        "Once: starting": f"{ends[cores - 1] - start - SECONDS:.1f} s",
        "Once: table and figure": f"{start + total - ends[-1]:.1f} s",
        f"Whole run of {len(table)} fits": f"{total:.1f} s, {total / ideal - 1:.1%} over",
    }


if __name__ == "__main__":
    publish("runner-overhead", [measure()], "--write" in sys.argv)
