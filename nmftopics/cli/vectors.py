"""Where commands tell topic models from those without topics: tf-idf, LSI and the autoencoder."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from ..recovery.base import Estimator
from ..recovery.representations.base import Representation


def require_topics(model: Estimator, what: str) -> None:
    """Refuse a representation; `what` names the thing that needs topics."""
    if isinstance(model, Representation):
        raise ValueError(
            f"{what} needs topics, and {type(model).__name__} has none; "
            "use a topic model, such as the default method of `fit`"
        )


def vector_table(
    model: Estimator, vectors: np.ndarray | sparse.csr_array, ids: Sequence[object]
) -> pd.DataFrame:
    """Return a row for each document or, if the vectors are sparse, for each nonzero weight."""
    if isinstance(vectors, np.ndarray):
        name = "dimension" if isinstance(model, Representation) else "topic"
        columns = {f"{name}_{k}": column for k, column in enumerate(vectors.T)}
        return pd.DataFrame({"id": ids, **columns})
    rows, terms = (entries := vectors.tocoo()).coords
    words = terms if model.vocabulary_ is None else np.array(model.vocabulary_, object)[terms]
    return pd.DataFrame({"id": np.array(ids, object)[rows], "term": words, "weight": entries.data})
