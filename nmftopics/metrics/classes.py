"""Measures that judge any method's vectors by the classes of held-out documents.

`truth` has a training `corpus` and a `test` corpus, both with labels. Every worker process imports
this file, so scikit-learn is imported only where it is used.
"""

import math
from types import SimpleNamespace

import numpy as np

from ..core import checks
from .fit import Fit


def accuracy(truth: SimpleNamespace, fit: Fit) -> float | None:
    """The test accuracy of a linear SVM on the method's vectors, scaled to unit length."""
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer, Normalizer
    from sklearn.svm import LinearSVC

    if not _applies(truth, fit):
        return None
    encode = FunctionTransformer(fit.model.transform)  # it is fitted already, and saw no labels
    pipeline = make_pipeline(encode, Normalizer(), LinearSVC(random_state=0))
    pipeline.fit(truth.corpus.counts, truth.corpus.labels)
    return pipeline.score(truth.test.counts, truth.test.labels)


def neighbours(truth: SimpleNamespace, fit: Fit, most: int = 1023) -> np.ndarray | None:
    """Rows of (k, the share of a test document's k nearest training documents in its class).

    Nearness is by cosine, and k is 1, 3, 7, ... up to `most`.
    """
    from sklearn.neighbors import NearestNeighbors

    if not _applies(truth, fit):
        return None
    most = min(checks.whole("most", most), len(truth.corpus))
    index = NearestNeighbors(n_neighbors=most, metric="cosine")
    index.fit(fit.model.transform(truth.corpus.counts))
    nearest = index.kneighbors(fit.model.transform(truth.test.counts), return_distance=False)
    _, classes = np.unique([*truth.corpus.labels, *truth.test.labels], return_inverse=True)
    hits = (classes[nearest] == classes[len(truth.corpus) :, None]).mean(axis=0).cumsum()
    k = 2 ** np.arange(1, (most + 1).bit_length()) - 1
    return np.column_stack([k, hits[k - 1] / k])


def positions(truth: SimpleNamespace, fit: Fit, most: int = 5000) -> np.ndarray | None:
    """Rows of (x, y, class in sorted order) for test documents, if the vectors have 2 entries."""
    if not _applies(truth, fit):
        return None
    shown = slice(None, None, math.ceil(len(truth.test) / checks.whole("most", most)))
    vectors = fit.model.transform(truth.test.counts[shown])
    if vectors.shape[1] != 2:
        return None
    known = np.union1d(truth.corpus.labels, truth.test.labels)
    return np.column_stack([vectors, np.searchsorted(known, truth.test.labels[shown])])


def _applies(truth: SimpleNamespace, fit: Fit) -> bool:
    test = getattr(truth, "test", None)
    if test is None or test.labels is None:
        raise ValueError("it needs a data set with classes, and held_out above 0")
    return hasattr(fit.model, "transform")
