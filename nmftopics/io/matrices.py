"""B and C as other programs hold them: CSV, `.npy` or Matrix Market."""

import io
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from scipy.io import mminfo, mmread, mmwrite

from ..core import checks
from .files import open_text, plain_name
from .matrix_csv import ROUNDING, Matrix, read_csv
from .output import output

WRITERS: dict[str, Callable[[BinaryIO, np.ndarray], Any]] = {
    "csv": lambda file, matrix: np.savetxt(file, matrix, "%.17g", ","),
    "npy": np.save,
    "mtx": lambda file, matrix: mmwrite(file, matrix, precision=17, symmetry="general"),
}


def write_matrix(matrix: np.ndarray, path: Path) -> None:
    """Write bare numbers, to the last digit, in the format of the path's suffix."""
    write = WRITERS[checks.choice("matrix format", path.suffix[1:].lower(), WRITERS)]
    with output(path) as file:
        write(file, matrix)


def read_distributions(path: Path, size: int | None = None) -> Matrix:
    """Read a B or a C, turned so that its columns sum to 1.

    `size` is the number of terms or documents, if known. It tells a header "0,1" from data.
    """
    suffix = Path(plain_name(path)).suffix.lower()
    path.open("rb").close()  # a missing file or a folder is named as that
    if suffix == ".npy":
        matrix = Matrix(_read_npy(path))
    else:
        with open_text(path) as file:
            text = file.read()
        if "\0" in text:
            raise ValueError(f"{path} is not a model, nor a matrix in CSV, .npy or Matrix Market")
        market = suffix in (".mtx", ".mm")
        matrix = Matrix(_read_market(path, text)) if market else read_csv(path, text, size)
    return _upright(path, matrix)


def _upright(path: Path, matrix: Matrix) -> Matrix:
    """The sums tell the orientation: both sides can sum to 1 only if the matrix is square."""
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
        warnings.warn(f"{path} looks rounded: sums are up to {gap:.2g} from 1", stacklevel=3)
    if down.max() > max(gap, checks.SUM_TOLERANCE):
        return Matrix(values.T / sums[1], matrix.columns, matrix.rows)
    if across.max() <= checks.SUM_TOLERANCE and not np.allclose(values, values.T):
        warnings.warn(f"both sides of {path} sum to 1; taking its columns", stacklevel=3)
    return matrix._replace(values=values / sums[0])


def _read_npy(path: Path) -> np.ndarray:
    try:  # mapped, so that a header cannot claim more than the file has
        values = np.lib.format.open_memmap(path, "r")
    except (ValueError, EOFError, OverflowError) as error:
        raise ValueError(f"{path} is not a whole .npy file of numbers: {error}") from None
    if values.dtype.kind not in "biuf":
        raise ValueError(f"{path} must hold real numbers; got {values.dtype}")
    return np.array(values)


def _read_market(path: Path, text: str) -> Any:
    content = f"{text}\n".encode()
    try:
        rows, columns, entries, _, field, symmetry = mminfo(io.BytesIO(content))
        checks.fits_in_memory(f"{rows:,} × {columns:,} numbers", 16 * (rows * columns + entries))
        if field == "complex" or not rows * columns or (symmetry != "general" and rows != columns):
            raise ValueError(f"a {field} {symmetry} matrix of {rows} × {columns} is no B or C")
        return mmread(io.BytesIO(content))
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{path}: {error}") from None
