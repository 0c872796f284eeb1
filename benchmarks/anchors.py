"""Measure the provable methods: against anchortopics, option by option, and in memory (Linux)."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from common import Fit, ours, publish, real, timed
from gibbs_memory import peak

import nmftopics as nt

SEVEN = ["blocks", "leaky", "anchored", "lda", "rare", "correlated", "short"]
SEED = 100  # development used seeds below this
OPTIONS = {
    "AnchorWords": (nt.AnchorWords, {}),
    "`rectify=True`": (nt.AnchorWords, {"rectify": True}),
    '`recover="kl"`': (nt.AnchorWords, {"recover": "kl"}),
    "`low_rank=False`": (nt.AnchorWords, {"low_rank": False}),
    "TopicScore": (nt.TopicScore, {}),
    "ThresholdedSVD": (nt.ThresholdedSVD, {}),
}


def fit(corpus: nt.Corpus, r: int, name: str = "AnchorWords") -> Fit:
    method, settings = OPTIONS[name]
    return ours(method(r, random_state=0, n_jobs=2, **settings), corpus)


def peer(corpus: nt.Corpus, r: int) -> Fit:
    from anchortopics import OTFR

    model = OTFR(r, random_state=0)
    seconds = timed(lambda: model.fit(corpus.counts))
    return Fit(model.components_.T, None, seconds)


def wide(d: int, r: int, n: int = 20_000, m: int = 10) -> nt.SyntheticCorpus:
    return nt.generate("benchmark_short", d=d, r=r, n=n, m=m, seed=SEED)


def side_by_side(label: str, data: nt.SyntheticCorpus) -> dict:
    row = {"Corpus": label}
    for who, method in (("AnchorWords", fit), ("anchortopics", peer)):
        result = method(data.corpus, data.B.shape[1])
        row[who] = f"{nt.recovery_error(data.B, result.B).B_l1:.3f} in {result.seconds:.2f} s"
    return row


def against_peer() -> list[dict]:
    rows = [side_by_side(name, nt.generate(f"benchmark_{name}", seed=SEED)) for name in SEVEN]
    for d, r, m in [(30_000, 20, 100), (100_000, 20, 10)]:
        rows.append(side_by_side(f"d = {d:,}, r = {r}, m = {m}", wide(d, r, m=m)))
    return rows


def options() -> list[dict]:
    rows = [{"Method": name} for name in OPTIONS]
    for name in SEVEN:
        data = nt.generate(f"benchmark_{name}", seed=SEED)
        for row in rows:
            B = fit(data.corpus, data.B.shape[1], row["Method"]).B
            row[name] = f"{nt.recovery_error(data.B, B).B_l1:.3f}"
    for name in ("kos", "snippets"):
        train, test = real(name).split(0.8, seed=0)
        for row in rows:
            row[name] = f"{nt.perplexity(fit(train, 20, row['Method']).B, test):.0f}"
    return rows


def peak_of_fit(corpus: nt.Corpus, r: int, name: str) -> float:
    fit(corpus, r, name)
    return peak()


def memory() -> list[dict]:
    rows = []
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for r in (20, 100):
            # Uniform blocks, so that nearly all of the terms occur.
            sizes = {"d": 100_000, "r": r, "n": 20_000, "m": 10}
            corpus = nt.generate("idealized", **sizes, zipf_power=0, leak=0.1, seed=SEED).corpus
            megabytes = pool.submit(peak_of_fit, corpus, r, "AnchorWords").result()
            used = (corpus.frequencies > 0).sum()
            rows.append({"r": r, "Terms that occur": f"{used:,}", "Peak, MB": round(megabytes)})
    return rows


TABLES = {"peer": against_peer, "options": options, "memory": memory}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", nargs="+", default=list(TABLES), choices=TABLES)
    parser.add_argument("--write", action="store_true", help="rewrite the tables in anchors.md")
    arguments = parser.parse_args()
    fit(wide(500, 5, n=500).corpus, 5)  # compile
    for table in arguments.tables:
        publish(f"anchors-{table}", TABLES[table](), arguments.write)
