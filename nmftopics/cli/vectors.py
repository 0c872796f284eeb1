"""What the commands do with a model that has no topics: tf-idf, LSI or an autoencoder."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..recovery.representations.base import Representation


def require_topics(model: Any, what: str) -> None:
    """Refuse a representation; `what` names the thing that needs topics."""
    if isinstance(model, Representation):
        raise ValueError(
            f"{what} needs topics, and {type(model).__name__} has none; "
            "use a topic model, such as the default method of `fit`"
        )


def vector_table(model: Representation, vectors: Any, ids: list[Any]) -> pd.DataFrame:
    """Return a row for each document or, if the vectors are sparse, for each nonzero weight."""
    if not sparse.issparse(vectors):
        columns = {f"dimension_{k}": column for k, column in enumerate(vectors.T)}
        return pd.DataFrame({"id": ids, **columns})
    rows, terms = (entries := vectors.tocoo()).coords
    words = terms if model.vocabulary_ is None else np.array(model.vocabulary_, object)[terms]
    return pd.DataFrame({"id": np.array(ids, object)[rows], "term": words, "weight": entries.data})


def angle_facts(model: Any, path: Path, truth: Any) -> dict[str, Any]:
    """Return what `score` can say of a representation: LSI's angle to a true subspace."""
    from ..metrics.subspace import subspace_angle

    if not hasattr(model, "components_"):
        require_topics(model, "score")
    if truth is None:
        raise ValueError(f"LSI is scored against true topics, and {path} is not from `generate`")
    words = truth.corpus.vocabulary
    if words and model.vocabulary_ not in (None, words):
        raise ValueError(f"the angle needs the same terms in the model as in {path}")
    return {"n_components": model.n_components_, "subspace_angle": subspace_angle(truth.B, model)}
