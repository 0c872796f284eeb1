"""Connected components of the graph that links terms which share a document."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components


def components(X: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Return the component of each term and of each document, in time linear in the nonzeros.

    An unseen term, or an empty document, is a component of its own.
    """
    n, d = X.shape
    # Documents are nodes too, which avoids forming the d × d links.
    indptr = np.concatenate([np.zeros(d, X.indptr.dtype), X.indptr])
    graph = sparse.csr_array((np.ones(X.nnz), X.indices, indptr), shape=(d + n, d + n))
    _, labels = connected_components(graph, directed=False)
    return labels[:d], labels[d:]
