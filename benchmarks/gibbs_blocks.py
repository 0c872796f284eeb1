"""Measure what several blocks cost in accuracy, against the exact chain of one block."""

import argparse

import numpy as np
from common import publish, real

import nmftopics as nt

SEEDS = range(5)
SETTINGS = {"tol": None, "burn_in": 100, "max_iter": 200, "thin": 5}


def recovery(blocks: int, seed: int) -> float:
    """From the true B, since a random start's luck would hide any bias."""
    data = nt.generate("benchmark_lda", r=20, n=4000, seed=seed)
    model = nt.GibbsLDA(20, init=data.B, n_blocks=blocks, random_state=seed, **SETTINGS)
    return nt.recovery_error(data.B, model.fit(data.corpus).B_).B_l1


def heldout(blocks: int, seed: int) -> float:
    train, test = real("kos").split(0.8, seed=0)
    model = nt.GibbsLDA(20, n_blocks=blocks, random_state=seed, **SETTINGS)
    return nt.perplexity(model.fit(train), test)


def summary(measure, blocks: int, digits: int) -> str:
    values = [measure(blocks, seed) for seed in SEEDS]
    return (
        f"{np.mean(values):.{digits}f} ± {np.std(values, ddof=1) / len(values) ** 0.5:.{digits}f}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="rewrite the table in gibbs_blocks.md")
    write = parser.parse_args().write
    rows = [
        {
            "Blocks": P,
            "L1 error on B": summary(recovery, P, 4),
            "KOS perplexity": summary(heldout, P, 0),
        }
        for P in (1, 2, 4, 16)
    ]
    publish("gibbs-blocks", rows, write)
