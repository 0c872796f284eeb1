"""Measure the memory that a fit on 10⁷ tokens adds to a warmed-up process (Linux only)."""

import argparse
import ctypes
import gc
import re
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from common import publish, token_lists

import nmftopics as nt


def peak() -> float:
    return int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) * 1024e-6


def added(who: str, r: int, m: int) -> float:
    import tomotopy

    corpus = nt.generate("benchmark_lda", d=20_000, n=10**7 // m, m=m, seed=0).corpus
    documents = token_lists(corpus)
    model = nt.GibbsLDA(r, max_iter=2, burn_in=0, thin=1, n_jobs=2)
    nt.GibbsLDA(**model.get_params()).fit(corpus[:100])
    gc.collect()
    ctypes.CDLL("libc.so.6").malloc_trim(0)  # or freed memory would be reused unseen
    Path("/proc/self/clear_refs").write_text("5")  # resets this process's peak
    before = peak()
    if who == "GibbsLDA":
        model.fit(corpus.counts)
    else:
        peer = tomotopy.LDAModel(k=r)
        for document in documents:
            peer.add_doc(document)
        with warnings.catch_warnings(action="ignore"):
            peer.train(1, workers=2)
    return peak() - before


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="rewrite the table in docs/")
    write, rows = parser.parse_args().write, []
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for r, m in [(20, 100), (100, 100), (100, 1000), (400, 100), (400, 1000)]:
            row = {"r": r, "m": m, "B and C alone, MB": round(8e-6 * r * (20_000 + 10**7 // m))}
            for who in ("GibbsLDA", "tomotopy"):
                row[f"{who}, MB"] = round(pool.submit(added, who, r, m).result())
            rows.append(row)
    publish("gibbs-memory", rows, write)
