"""Time PLSA against scikit-learn's KL-NMF, each at its defaults, in CPU time on one thread."""

import argparse
import math
import time
import warnings

import numpy as np
from common import Fit, publish, real
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

import nmftopics as nt


def peer(corpus: nt.Corpus, r: int) -> Fit:
    model = NMF(r, solver="mu", beta_loss="kullback-leibler", random_state=0)
    X = corpus.counts.astype(np.float64)
    with (
        threadpool_limits(1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        start = time.process_time()
        W = model.fit_transform(X)
    seconds, H = time.process_time() - start, model.components_
    return Fit(normalize(H, "l1").T, normalize(W * H.sum(axis=1), "l1").T, seconds)


def ours(corpus: nt.Corpus, r: int) -> Fit:
    start = time.process_time()
    model = nt.PLSA(r, random_state=0, n_jobs=1).fit(corpus.counts)
    return Fit(model.B_, model.C_, time.process_time() - start)


def cell(fit: Fit, corpus: nt.Corpus) -> str:
    likelihood = -math.log(nt.perplexity(fit.B, corpus, mixtures=fit.C, n_jobs=1))
    return f"{likelihood:.4f} in {fit.seconds:.2f} s"


def row(name: str, r: int) -> dict:
    corpus = real(name)
    theirs, fit = peer(corpus, r), ours(corpus, r)
    cells = {"Corpus": name, "KL-NMF": cell(theirs, corpus), "PLSA": cell(fit, corpus)}
    cells["Speed-up"] = f"{theirs.seconds / fit.seconds:.0f}×"
    print(cells, flush=True)
    return cells


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", nargs="+", default=["kos", "nips", "20ng"])
    parser.add_argument("--write", action="store_true", help="rewrite the table in plsa.md")
    arguments = parser.parse_args()
    nt.PLSA(10, max_iter=3, n_jobs=1).fit(real("kos"))  # compile
    publish("plsa", [row(name, 10) for name in arguments.corpora], arguments.write)
