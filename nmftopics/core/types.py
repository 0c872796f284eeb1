"""Names for the kinds of argument that public functions take."""

from collections.abc import Sequence
from os import PathLike
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

if TYPE_CHECKING:
    from .corpus import Corpus

File: TypeAlias = str | PathLike[str]
Seed: TypeAlias = int | np.random.Generator | np.random.RandomState | None
Matrix: TypeAlias = ArrayLike | sparse.sparray  # a DataFrame is one too
Counts: TypeAlias = "Corpus | Matrix"  # X, n × d
Documents: TypeAlias = "Counts | Sequence[str]"  # what a fitted model can transform
Prior: TypeAlias = Literal["auto"] | ArrayLike  # one number for every entry, or each entry
Start: TypeAlias = str | ArrayLike  # the name of a start, or a B
