"""Measure every method's error on B, at its defaults, on the benchmark corpora and harder ones."""

import argparse

from common import publish
from topic_model import FIRST_SEED, HARDER, SEVEN

import nmftopics as nt
from nmftopics.recovery.methods import METHODS


def row(name: str, methods: list[str]) -> dict:
    data, cells = nt.generate(name, seed=FIRST_SEED), {"Corpus": name.split("_")[1]}
    for method in methods:
        try:
            model = METHODS[method](data.B.shape[1], random_state=0).fit(data.corpus)
        except ValueError:
            cells[method] = "refused"
        else:
            error = nt.recovery_error(data.B, model.B_)
            cells[method] = f"{error.B_l1:.2f} ({error.B_l1_worst:.1f})"
    return cells


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="rewrite the table in methods.md")
    write = parser.parse_args().write
    publish("methods", [row(name, list(METHODS)) for name in SEVEN + HARDER], write)
