"""Time GibbsLDA against tomotopy and topica, to the same likelihood.

`python benchmarks/gibbs.py --write` reruns everything and rewrites the table in gibbs.md.
"""

import argparse
import warnings

import numpy as np
from common import Fit, ours, publish, real, tomotopy_fit, topica_fit

import nmftopics as nt

SWEEPS = {"kos": 100, "nips": 30, "20ng": 20, "snippets": 100, "cisi": 100}
PRIORS = {"alpha": 0.1, "beta": 0.01}


def topica_peer(sampler: str, longer=lambda r: 1):
    return lambda corpus, r, sweeps, threads: topica_fit(
        corpus,
        r,
        threads,
        {"iters": longer(r) * sweeps - 1, "num_samples": 1, "sample_interval": 1, "check_every": 0},
        sampler=sampler,
        alpha_sum=0.1 * r,
        beta=0.01,
        optimize_interval=0,
    )


PEERS = {
    "tomotopy": lambda *job: tomotopy_fit(*job, learn=False, alpha=0.1, eta=0.01),
    "topica sparse": topica_peer("sparse"),
    "topica WarpLDA": topica_peer("warp", lambda r: 1 if r < 400 else 3),
}


def likelihood(corpus: nt.Corpus, fit: Fit) -> float:
    """Return the mean ln (BC)[i, j] over one fixed sample of the training tokens."""
    X = corpus.counts
    entries = np.searchsorted(np.cumsum(X.data), np.linspace(1, X.sum(), 20_000))
    documents = np.searchsorted(X.indptr, entries, side="right") - 1
    return np.log(np.einsum("tk,tk->t", fit.B[X.indices[entries]], fit.C.T[documents])).mean()


def sampler(r: int, sweeps: int, threads: int, **more) -> nt.GibbsLDA:
    settings = {"tol": None, "burn_in": 10**9, "random_state": 0, "n_jobs": threads}
    return nt.GibbsLDA(r, max_iter=sweeps, **PRIORS, **settings, **more)


def sweeps_needed(corpus: nt.Corpus, r: int, targets: list[float], most: int) -> list[int | None]:
    """Return how many of our sweeps reach each target; None if `most` do not."""
    scores = {}

    def score(readout) -> bool:
        scores[readout.sweep] = likelihood(corpus, readout)
        return scores[readout.sweep] >= max(targets)

    sampler(r, most, -1, thin=max(2, most // 100), callback=score).set_params(burn_in=0).fit(corpus)
    return [next((t for t, s in scores.items() if s >= target), None) for target in targets]


def compare(name: str, r: int, peers: list[str], threads: list[int]) -> dict:
    corpus, sweeps = real(name), SWEEPS[name]
    runs = {}
    for peer in peers:
        for count in threads:
            fit = PEERS[peer](corpus, r, sweeps, count)
            runs[peer, count] = fit.seconds, likelihood(corpus, fit)
    needed = sweeps_needed(corpus, r, [score for _, score in runs.values()], 4 * sweeps)
    ratios, rates = {}, {}
    for (peer, count), reach in zip(runs, needed, strict=True):
        seconds = ours(sampler(r, reach or sweeps, count), corpus).seconds
        ratios[peer, count] = f"{runs[peer, count][0] / seconds:.1f}" + ("" if reach else "*")
        rates.setdefault(count, f"{corpus.lengths.sum() * (reach or sweeps) / seconds / 1e6:.0f}")
    row = {"Corpus": name, "r": r, "Ours, M tokens/s": " / ".join(rates.values())}
    row |= {peer: " / ".join(ratios[peer, count] for count in threads) for peer in peers}
    print(row, needed, [f"{s:.1f} s {score:.3f}" for s, score in runs.values()], flush=True)
    return row


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", nargs="+", default=list(SWEEPS), choices=SWEEPS)
    parser.add_argument("--topics", nargs="+", default=[20, 100, 400, 1000], type=int)
    parser.add_argument("--peers", nargs="+", default=list(PEERS), choices=PEERS)
    parser.add_argument("--threads", nargs="+", default=[1, 2], type=int)
    parser.add_argument("--write", nargs="?", const="gibbs", help="rewrite this table in gibbs.md")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # the peers warn about their own seeds and convergence
    for r in options.topics:
        sampler(r, 2, 1).fit(real("cisi"))  # compile
    rows = [
        compare(name, r, options.peers, options.threads)
        for name in options.corpora
        for r in options.topics
    ]
    publish(options.write or "gibbs", rows, bool(options.write))
