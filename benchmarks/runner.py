"""The runner's overhead on fits of 0.1 s. `--write` updates docs/experiments.md."""

import json
import subprocess
import sys
import tempfile
import threading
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


def measure(forked: bool) -> dict:
    """Time the first run of this process, from the call to its return."""
    if not forked:  # as in a notebook
        threading.Thread(target=threading.Event().wait, daemon=True).start()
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
        "Workers": f"{cores}, {'forked' if forked else 'new'}",
        "Each fit: drawing, scoring, saving": f"{each / SECONDS - 1:.1%}",
        "Once: starting": f"{ends[cores - 1] - start - SECONDS:.1f} s",
        "Once: table and figure": f"{start + total - ends[-1]:.1f} s",
        f"Whole run of {len(table)} fits": f"{total:.1f} s, {total / ideal - 1:.1%} over",
    }


if __name__ == "__main__":
    if sys.argv[1:] in (["forked"], ["new"]):
        print(json.dumps(measure(sys.argv[1] == "forked")))
    else:
        runs = [subprocess.check_output([sys.executable, __file__, k]) for k in ("forked", "new")]
        publish("runner-overhead", list(map(json.loads, runs)), "--write" in sys.argv)
