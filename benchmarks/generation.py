"""Time generation against vectorised NumPy, and measure its peak memory."""

import argparse
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
from common import publish
from scipy import sparse

import nmftopics as nt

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


def speed(name: str, repeats: int) -> dict:
    """Return millions of tokens a second from the same B and C, and our ratio to NumPy."""
    data = nt.generate(name, seed=0)  # also compiles
    arguments, tokens = (data.B, data.C, data.recipe["m"]), data.corpus.lengths.sum()
    ours = [partial(nt.sample, *arguments, seed=0, n_jobs=threads) for threads in (1, 2)]
    base, one, two = tokens / 1e6 / best_times([partial(numpy_sample, *arguments), *ours], repeats)
    return {
        "Corpus": name,
        "Tokens": f"{tokens:,}",
        "NumPy": f"{base:.1f}",
        "`sample`, 1 thread": f"{one:.0f} ({one / base:.1f}×)",
        "`sample`, 2 threads": f"{two:.0f} ({two / base:.1f}×)",
    }


def memory(n: int) -> dict:
    """Return the peak that `generate` allocates, over its output: B, C and the counts."""
    tracemalloc.start()
    data = nt.generate("benchmark_lda", n=n, seed=0, n_jobs=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    X = data.corpus.counts
    output = sum(a.nbytes for a in (data.B, data.C, X.data, X.indices, X.indptr))
    return {"Tokens": f"{X.sum():,}", "Peak over output": f"{peak / output:.2f}"}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=7, help="timings to take the best of")
    parser.add_argument("--write", action="store_true", help="rewrite the tables in generation.md")
    options = parser.parse_args()
    rows = [speed(name, max(1, options.repeats)) for name in RECIPES]
    publish("generation-speed", rows, options.write)
    publish("generation-memory", [memory(n) for n in (20_000, 200_000)], options.write)
