"""Time VariationalLDA against scikit-learn's LDA in batch and gensim's online, on one thread."""

import argparse
from functools import partial

import numpy as np
from common import ours, publish, real, timed
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel
from sklearn.decomposition import LatentDirichletAllocation
from threadpoolctl import threadpool_limits

import nmftopics as nt

R = 10
CHUNK = 500  # documents between checks of our perplexity
MOST_PASSES = 20


def columns(weights: np.ndarray) -> np.ndarray:
    return weights.T / weights.sum(axis=1, dtype=np.float64)


def batch(train: nt.Corpus, test: nt.Corpus) -> dict:
    peer = LatentDirichletAllocation(R, random_state=0)
    seconds = timed(partial(peer.fit, train.counts))
    fit = ours(nt.VariationalLDA(R, random_state=0, n_jobs=1), train)
    sides = [(fit.B, fit.C), (columns(peer.components_), peer.transform(train.counts).T)]
    return {
        "Training perplexity": " / ".join(
            f"{nt.perplexity(B, train, mixtures=C):.0f}" for B, C in sides
        ),
        "Held-out perplexity": " / ".join(f"{nt.perplexity(B, test):.0f}" for B, _ in sides),
        "Seconds": f"{fit.seconds:.2f} / {seconds:.2f}",
        "Speed-up": f"{seconds / fit.seconds:.1f}×",
    }


def online(train: nt.Corpus, test: nt.Corpus, passes: int) -> dict:
    n, d = train.shape
    documents = list(Sparse2Corpus(train.counts, documents_columns=False))
    words = {i: str(i) for i in range(d)}
    peer = LdaModel(None, R, words, passes=passes, eval_every=None, random_state=0)
    seconds = timed(partial(peer.update, documents))
    target = nt.perplexity(columns(peer.get_topics()), test)
    model, spent = nt.VariationalLDA(R, total_samples=n, random_state=0, n_jobs=1), 0.0
    for first in list(range(0, n, CHUNK)) * MOST_PASSES:
        spent += timed(partial(model.partial_fit, train.counts[first : first + CHUNK]))
        if (reached := nt.perplexity(model.B_, test)) <= target:
            break
    return {
        "Passes of gensim": passes,
        "Held-out perplexity": f"{reached:.0f} / {target:.0f}",
        "Seconds": f"{spent:.2f} / {seconds:.2f}",
        "Speed-up": f"{seconds / spent:.1f}×" if reached <= target else "not reached",
    }


def shuffled_split(name: str) -> list[nt.Corpus]:
    """Hold out a fifth. A stream must not be sorted by subject, as 20 Newsgroups is."""
    X = real(name).counts
    order = np.random.default_rng(0).permutation(X.shape[0])
    return [nt.Corpus(X[rows]) for rows in np.split(order, [len(order) * 4 // 5])]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", nargs="+", default=["kos", "nips", "20ng"])
    parser.add_argument("--passes", nargs="+", type=int, default=[1, 5], help="gensim's")
    parser.add_argument("--write", action="store_true", help="rewrite the tables in variational.md")
    arguments = parser.parse_args()
    splits = {name: shuffled_split(name) for name in arguments.corpora}
    small = nt.generate("lda", d=3000, r=R, n=500, seed=0).corpus
    nt.VariationalLDA(R).fit(small).partial_fit(small)  # compile
    with threadpool_limits(1):
        rows = [{"Corpus": name} | batch(*split) for name, split in splits.items()]
        publish("variational-batch", rows, arguments.write)
        rows = [
            {"Corpus": name} | online(*split, passes)
            for name, split in splits.items()
            for passes in arguments.passes
        ]
        publish("variational-online", rows, arguments.write)
