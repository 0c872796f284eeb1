"""From scores to a table of the best documents."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from ..core import Corpus, checks


def ids_of(corpus: Corpus) -> Sequence[Hashable]:
    """Return the documents' ids, or else their rows."""
    return corpus.ids or list(range(len(corpus)))


def best_rows(scores: np.ndarray, k: int) -> np.ndarray:
    """Return the rows of the k highest positive scores. Ties keep the documents' order."""
    least = np.partition(scores, -k)[-k] if k < len(scores) else 0
    rows = np.flatnonzero((scores >= least) & (scores > 0))
    return rows[np.argsort(-scores[rows], kind="stable")[:k]]


def hits(scores: np.ndarray, ids: Sequence[Hashable], k: int) -> pd.DataFrame:
    """Return the `id` and `score` of the `best_rows`, indexed by row."""
    rows = best_rows(scores, checks.whole("k", k))
    columns = {"id": [ids[j] for j in rows], "score": scores[rows]}
    return pd.DataFrame(columns, pd.Index(rows, name="row"))
