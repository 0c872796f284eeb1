"""Match one set of topics to another."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist


def match_topics(B: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Return, for each column of B, its column of `other` (-1 if none is left).

    The matching has the least total L1 distance.
    """
    cost = cdist(np.ascontiguousarray(B.T), np.ascontiguousarray(other.T), "cityblock")
    rows, columns = linear_sum_assignment(cost)
    matching = np.full(B.shape[1], -1)
    matching[rows] = columns
    return matching
