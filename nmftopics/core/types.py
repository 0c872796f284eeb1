"""Names for the kinds of argument that public functions take."""

from os import PathLike
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

File: TypeAlias = str | PathLike[str]
Seed: TypeAlias = int | np.random.Generator | np.random.RandomState | None
Matrix: TypeAlias = ArrayLike | sparse.sparray  # a DataFrame is one too
Prior: TypeAlias = Literal["auto"] | ArrayLike  # one number for every entry, or each entry
Start: TypeAlias = str | ArrayLike  # the name of a start, or a B
