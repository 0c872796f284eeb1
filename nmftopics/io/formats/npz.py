"""SciPy's `.npz`: the arrays of one sparse matrix, in a zip file."""

import io
from collections.abc import Iterator
from pathlib import Path

from scipy import sparse

from ...core import Corpus
from ..files import open_binary
from ..types import Options, Stored
from .triplets import check_sizes


def read_npz(path: Path, options: Options) -> Stored:
    """Read what `scipy.sparse.save_npz` wrote. SciPy never unpickles it."""
    with open_binary(path, "a SciPy sparse matrix") as file:
        if file.read(2) != b"PK":  # NumPy would suggest unpickling it
            raise ValueError("it is not a zip file")
        file.seek(0)
        matrix = sparse.load_npz(file)
        if matrix.ndim != 2:
            raise ValueError(f"its shape is {matrix.shape}")
        if hasattr(matrix, "check_format"):  # loading does not check the indices
            matrix.check_format(full_check=True)
    check_sizes(path, matrix.shape, matrix.data.size)
    return Stored(matrix, None, "documents")


def npz_bytes(corpus: Corpus) -> Iterator[bytes]:
    """Yield the content of an `.npz` file."""
    content = io.BytesIO()
    sparse.save_npz(content, corpus.counts)
    yield content.getvalue()
