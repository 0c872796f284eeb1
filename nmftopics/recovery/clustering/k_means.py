"""k-means, seeded from one of our random streams."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning


def k_means(
    points: np.ndarray | sparse.csr_array,
    k: int,
    rng: np.random.Generator,
    weights: np.ndarray | None = None,
    **settings: Any,
) -> KMeans:
    """Fit scikit-learn's k-means. With under k distinct points, some clusters are left empty."""
    means = KMeans(k, random_state=rng.integers(2**31), **settings)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return means.fit(points, sample_weight=weights)
