"""Time generation against vectorised NumPy, and measure its peak memory.

Run `python benchmarks/generation.py`; it prints two Markdown tables.
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse

import nmftopics as nt
from nmftopics.generators.families import resolve

RECIPES = ("benchmark_lda", "benchmark_correlated", "benchmark_short", "benchmark_leaky")


def numpy_sample(B: np.ndarray, C: np.ndarray, m: int) -> sparse.csr_array:
    """The baseline: topic counts per document, then one `choice` per topic."""
    rng = np.random.default_rng(0)
    d, n = len(B), C.shape[1]
    counts = rng.multinomial(m, C.T).T
    documents = np.concatenate([np.repeat(np.arange(n), row) for row in counts])
    terms = np.concatenate([rng.choice(d, row.sum(), p=B[:, k]) for k, row in enumerate(counts)])
    return sparse.csr_array((np.ones(len(terms), np.int32), (documents, terms)), shape=(n, d))


def best_times(runs: list[Callable[[], object]], repeats: int) -> np.ndarray:
    """Return each run's least time. They take turns, so that all meet the same load."""
    times = np.empty((repeats, len(runs)))
    for repeat, i in np.ndindex(times.shape):
        start = time.perf_counter()
        runs[i]()
        times[repeat, i] = time.perf_counter() - start
    return times.min(axis=0)


def speed(repeats: int) -> None:
    print("Millions of tokens a second from the same B and C (and the ratio to NumPy).\n")
    print("| Corpus | Tokens | NumPy | `sample`, 1 thread | `sample`, 2 threads |")
    print("|---|--:|--:|--:|--:|")
    for name in RECIPES:
        data = nt.generate(name, seed=0)  # also compiles
        arguments, tokens = (data.B, data.C, data.recipe["m"]), data.corpus.lengths.sum()
        ours = [partial(nt.sample, *arguments, seed=0, n_jobs=threads) for threads in (1, 2)]
        base, *rates = (
            tokens / 1e6 / best_times([partial(numpy_sample, *arguments), *ours], repeats)
        )
        cells = " | ".join(f"{rate:.0f} ({rate / base:.1f}×)" for rate in rates)
        print(f"| {name} | {tokens:,} | {base:.1f} | {cells} |")


def memory() -> None:
    print("\nPeak memory allocated by `generate`, against its output: B, C and the counts.\n")
    print("| Corpus | Tokens | Output, MB | Peak, MB | Ratio |")
    print("|---|--:|--:|--:|--:|")
    for scale in (1, 10):
        n = scale * resolve(RECIPES[0], {})["n"]
        tracemalloc.start()
        data = nt.generate(RECIPES[0], n=n, seed=0, n_jobs=2)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        X = data.corpus.counts
        output = sum(a.nbytes for a in (data.B, data.C, X.data, X.indices, X.indptr)) / 1e6
        cells = f"{X.sum():,} | {output:.0f} | {peak:.0f} | {peak / output:.2f}"
        print(f"| {RECIPES[0]}, n = {n:,} | {cells} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=7, help="timings to take the best of")
    speed(max(1, parser.parse_args().repeats))
    memory()
