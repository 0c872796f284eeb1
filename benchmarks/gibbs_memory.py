"""Measure the memory that a fit on 10⁷ tokens adds to a warmed-up process (Linux only)."""

import argparse
import ctypes
import gc
import re
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from common import publish, token_lists
from scipy import sparse

import nmftopics as nt


def peak() -> float:
    return int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) * 1024e-6


def added(who: str, r: int, m: int) -> str:
    """Return the peak that the fit adds, and the peak once B and C are at hand in float64."""
    import tomotopy

    corpus = nt.generate("benchmark_lda", d=20_000, n=10**7 // m, m=m, seed=0).corpus
    documents = token_lists(corpus)
    model = nt.GibbsLDA(r, max_iter=2, burn_in=0, thin=1, n_jobs=2)
    # Large enough for the narrow types, whose kernels would otherwise be loaded in the fit.
    for n in (100, 2**23 // r + 1):
        nt.GibbsLDA(**model.get_params()).fit(sparse.eye_array(n, 2**21 // r + 1) * 2)
    small = tomotopy.LDAModel(k=r)
    small.add_doc(documents[0])
    small.train(1, workers=1)
    gc.collect()
    ctypes.CDLL("libc.so.6").malloc_trim(0)  # or freed memory would be reused unseen
    Path("/proc/self/clear_refs").write_text("5")  # resets this process's peak
    before = peak()
    if who == "GibbsLDA":
        model.fit(corpus.counts)
        fitted = peak()
        B, C = model.B_, model.C_
    else:
        peer = tomotopy.LDAModel(k=r)
        for document in documents:
            peer.add_doc(document)
        with warnings.catch_warnings(action="ignore"):
            peer.train(2, workers=2)
        fitted = peak()
        B = np.fromiter(map(peer.get_topic_word_dist, range(r)), (float, len(peer.used_vocabs)), r)
        C = np.fromiter((one.get_topic_dist() for one in peer.docs), (float, r), len(corpus))
    assert np.allclose([B.sum(), C.sum()], [r, len(corpus)], rtol=1e-3)
    return f"{fitted - before:.0f} / {peak() - before:.0f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="rewrite the table in gibbs_memory.md")
    write, rows = parser.parse_args().write, []
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for r, m in [(20, 100), (100, 100), (100, 1000), (400, 100), (400, 1000), (1000, 100)]:
            row = {"r": r, "m": m, "B and C alone, MB": round(8e-6 * r * (20_000 + 10**7 // m))}
            for who in ("GibbsLDA", "tomotopy"):
                row[f"{who}, MB"] = pool.submit(added, who, r, m).result()
            rows.append(row)
    publish("gibbs-memory", rows, write)
