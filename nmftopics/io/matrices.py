"""B and C as other programs hold them: a table, `.npy`, Matrix Market or MALLET's output."""

import warnings
from collections.abc import Callable, Collection
from pathlib import Path
from typing import BinaryIO

import numpy as np
from scipy.io import mmwrite

from ..core import checks
from .files import open_text, suffix_of
from .formats import FORMATS
from .formats.delimited import number_records
from .formats.doc_topics import doc_topics_records, is_doc_topics
from .formats.locate import by_name
from .formats.matrix_market import read_matrix_market
from .numbers import ROUNDING, SHARE
from .output import output
from .tables.cells import numbered
from .tables.shares import Matrix, read_shares
from .types import Options

WRITERS: dict[str, Callable[[BinaryIO, np.ndarray], object]] = {
    "csv": lambda file, matrix: np.savetxt(file, matrix, "%.17g", ","),
    "npy": np.save,
    "mtx": lambda file, matrix: mmwrite(file, matrix, precision=17, symmetry="general"),
}


def write_matrix(matrix: np.ndarray, path: Path) -> None:
    """Write bare numbers, to the last digit, in the format of the path's suffix."""
    write = WRITERS[checks.choice("matrix format", path.suffix[1:].lower(), WRITERS)]
    with output(path) as file:
        write(file, matrix)


def read_distributions(
    path: Path, size: int | None = None, names: Collection[str] = (), mixtures: bool = False
) -> Matrix:
    """Read a B or a C, turned so that its columns sum to 1.

    Parameters
    ----------
    path : Path
    size : int, optional
        The number of terms or documents. It tells a header "0,1" from data.
    names : collection of str, default ()
        Their words or ids. They tell which way up a matrix is if both of its sides sum to 1.
    mixtures : bool, default False
        Whether it is a C.

    Returns
    -------
    Matrix
        `values`, d × r or r × n, and the names of its `rows` and `columns`, or None.
    """
    matrix = _read(path, size)
    values = checks.floats(str(path), matrix.values)
    if values.ndim != 2 or not values.size:
        raise ValueError(f"{path} must hold a nonempty matrix; got shape {values.shape}")
    sums = values.sum(axis=0), values.sum(axis=1)
    down, across = (np.abs(side - 1) for side in sums)
    gap = min(down.max(), across.max())
    if gap > ROUNDING:
        raise ValueError(
            f"{path} ({len(values):,} × {values.shape[1]:,}) must hold distributions, but neither "
            f"its columns nor its rows all sum to 1: column {down.argmax() + 1} sums to "
            f"{sums[0][down.argmax()]:.4g}, and row {across.argmax() + 1} to "
            f"{sums[1][across.argmax()]:.4g}. Normalise it, and write it with all its digits"
        )
    if gap > checks.SUM_TOLERANCE:
        warnings.warn(f"{path} looks rounded: sums are up to {gap:.2g} from 1", stacklevel=2)
    turn = down.max() > max(gap, checks.SUM_TOLERANCE)
    is_square = len(values) == values.shape[1] > 1
    if is_square and max(down.max(), across.max()) <= ROUNDING:  # both sides sum to 1
        beside, above = (_likeness(side, names) for side in (matrix.rows, matrix.columns))
        could_turn = across.max() <= checks.SUM_TOLERANCE and not np.allclose(values, values.T)
        if beside != above:  # a B has its names beside it, and a C above it
            turn = (beside > above) == mixtures
        elif could_turn and not turn:
            warnings.warn(f"both sides of {path} sum to 1; taking its columns", stacklevel=2)
    if turn:
        return Matrix(values.T / sums[1], matrix.columns, matrix.rows, matrix.positions)
    return Matrix(values / sums[0], matrix.rows, matrix.columns)


def _likeness(side: list[str] | None, names: Collection[str]) -> tuple[int, bool]:
    """Rank a side's names as words or ids: by how many are known, then if they are not numbers."""
    return len(set(side or ()) & set(names)), side is not None and numbered(side) is None


def _read(path: Path, size: int | None) -> Matrix:
    path.open("rb").close()  # a missing file or a folder is named as that
    format = by_name(path)
    if suffix_of(path) == ".npy":
        return Matrix(_read_npy(path))
    if format == "matrix_market":
        matrix = read_matrix_market(path, Options(), value=SHARE).matrix
        checks.fits_in_memory(f"{path}, which", 16 * matrix.shape[0] * matrix.shape[1])
        return Matrix(matrix.toarray())
    read = FORMATS[format or "csv"].numbers or number_records
    if read is number_records:
        with open_text(path) as file:
            if "\0" in file.read(2**12):
                raise ValueError(f"{path} is not a model, nor a matrix in a format that is read")
        if is_doc_topics(path):
            return read_shares(path, doc_topics_records(path), size)
    return read_shares(path, read(path, Options()), size)


def _read_npy(path: Path) -> np.ndarray:
    try:  # mapped, so that a header cannot claim more than the file has
        values = np.lib.format.open_memmap(path, "r")
    except (ValueError, EOFError, OverflowError) as error:
        raise ValueError(f"{path} is not a whole .npy file of numbers: {error}") from None
    if values.dtype.kind not in "biuf":
        raise ValueError(f"{path} must hold real numbers; got {values.dtype}")
    return np.array(values)
