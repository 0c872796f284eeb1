"""Add the files that a new method or format version lacks. Files that exist are never rewritten."""

from pathlib import Path

import numpy as np
from scipy import sparse

import nmftopics as nt
from nmftopics.core.archive import VERSION
from nmftopics.recovery.methods import ESTIMATORS

SIX = [" ".join(letters) for letters in ("aaab", "abbb", "cccd", "cddd", "eeef", "efff")]

if __name__ == "__main__":
    folder = Path(__file__).with_name(f"v{VERSION}")
    corpus = nt.Corpus.from_texts(SIX, stop_words=["z"], min_df=1)
    for name, method in (ESTIMATORS | {"distributed": nt.DistributedLDA}).items():
        if not (path := folder / f"{name}.model").exists():
            settings = {"max_iter": 10, "burn_in": 0, "thin": 2} if name == "gibbs" else {}
            settings |= {"hidden": [4]} if name == "autoencoder" else {}
            settings |= {} if name == "tfidf" else {"n_components": 3, "random_state": 0}
            model = method(n_jobs=1, **settings).fit(corpus)
            model.save(path)
            vectors = sparse.csr_array(model.transform(SIX)).toarray()
            np.savetxt(path.with_suffix(".txt"), vectors, "%.8f")
    if not (path := folder / "synthetic.npz").exists():
        data = nt.generate("idealized", d=6, r=3, n=6, m=4, seed=7, keep_topics=True)
        nt.save_synthetic(data, path)
