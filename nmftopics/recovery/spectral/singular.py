"""Leading singular vectors of a sparse matrix."""

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from ...core import checks
from ...core.runtime.random import stream


def term_vectors(M: sparse.csr_array, r: int, seed: int) -> np.ndarray:
    """Return the r leading singular vectors on the terms' side (d × r) of an n × d matrix.

    A block method, since disconnected topics have equal singular values.
    """
    k, state = min(r, *M.shape), stream(seed, "svd").integers(2**31)
    _, values, vectors = randomized_svd(
        M, k, n_oversamples=max(10, k // 5), n_iter=10, random_state=state
    )
    rank = int(np.sum(values > 1e-7 * values[0]))
    why = f"the matrix that this method decomposes has rank {rank}, so ask for at most {rank}"
    checks.supported(r, rank, why)
    return vectors.T
