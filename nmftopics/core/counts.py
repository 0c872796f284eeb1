"""Turn what users pass as X into a checked CSR array that kernels can index blindly."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from . import checks
from .runtime.threads import spans
from .types import Matrix

MAX_SIDE = 2**31 - 1
MAX_COUNT = 2**53
BLOCK = 2**22  # numbers in one of `row_blocks`
A_FOR_X = "wrap it with Corpus.from_term_document(A, m)"
_missing = np.frompyfunc(checks.is_missing, 1, 1)


def as_weights(name: str, value: Any) -> sparse.csr_array:
    """Return a finite, nonnegative matrix in canonical CSR form, leaving `value` as it was."""
    if not sparse.issparse(value):
        value = _dense(name, value)
    if value.dtype.kind == "c":
        raise ValueError(f"Complex data not supported in {name}")
    if value.dtype.kind not in "biuf":
        raise ValueError(f"{name} must be a matrix of numbers; for text, use Corpus.from_texts")
    if value.ndim != 2:
        raise ValueError(
            f"{name} must be a matrix; got shape {value.shape}. "
            "Reshape your data to one row per document"
        )
    _check_shape(name, value.shape)
    if sparse.issparse(value):
        value = _canonical(name, value)
    X = sparse.csr_array(value)
    if X.nnz and not (np.isfinite(X.data.min()) and np.isfinite(X.data.max())):
        raise ValueError(f"{name} contains NaN or infinity{_where(X, ~np.isfinite(X.data))}")
    if X.nnz and X.data.min() < 0:
        raise ValueError(
            f"Negative values in data: {name} has a negative entry{_where(X, X.data < 0)}"
        )
    index = np.int32 if X.nnz <= MAX_SIDE else np.int64
    # One layout, so that each kernel compiles once.
    X.indices, X.indptr = (np.require(a, index, "C") for a in (X.indices, X.indptr))
    return X


def as_counts(name: str, value: Matrix) -> sparse.csr_array:
    """Return whole counts in canonical CSR form. Fractions are refused, never rounded."""
    X = as_weights(name, value)
    if X.dtype.kind == "f" and (fractional := X.data != np.floor(X.data)).any():
        if columns_sum_to_one(X):
            raise ValueError(
                f"{name} holds fractions and its columns sum to 1, so it looks like A (terms × "
                f"documents) and not like whole counts (documents × terms); {A_FOR_X}"
            )
        raise ValueError(
            f"{name} must hold whole counts, but has a fractional value{_where(X, fractional)}. "
            f"Weights such as tf-idf are not counts; if this is A, {A_FOR_X}"
        )
    largest = X.data.max(initial=0).item()
    if largest > MAX_SIDE and X.data.sum(dtype=np.float64) > MAX_COUNT:
        raise ValueError(f"{name} holds more than the limit of 2**53 tokens")
    X.data = np.require(X.data, np.int32 if largest <= MAX_SIDE else np.int64, "C")
    return X


def columns_sum_to_one(X: sparse.csr_array) -> bool:
    """Tell whether every nonempty column sums to 1, as in A."""
    sums = X.sum(axis=0)
    return bool(np.all(np.abs(sums[sums > 0] - 1) < checks.SUM_TOLERANCE))


def row_blocks(X: sparse.csr_array, width: int) -> Iterator[tuple[slice, sparse.csr_array]]:
    """Yield runs of documents with their counts, for work that makes `width` numbers for each.

    On all of X, such work would hold n × width numbers, and SciPy a float64 copy of the counts.
    """
    work = X.indptr + np.arange(len(X.indptr)) * width
    runs = spans(work, 1 + work[-1] // BLOCK)
    for rows in runs:
        yield rows, X[rows] if len(runs) > 1 else X


def _dense(name: str, value: Any) -> np.ndarray:
    """Return an array, with numbers in place of objects. A gap is named by its row and column."""
    try:
        cells = np.asarray(value)
        test = {"f": np.isnan, "O": _missing}.get(cells.dtype.kind)
        if not (test and cells.ndim and (gaps := test(cells).astype(bool, copy=False)).any()):
            return cells.astype(np.float64) if cells.dtype in (object, np.float16) else cells
    except ValueError as error:
        raise ValueError(f"{name} must be a matrix of numbers: {error}") from None
    axes = getattr(value, "axes", None) or map(range, cells.shape)  # a table's own names
    at = zip(("row", "column"), axes, np.argwhere(gaps)[0], strict=False)
    where = ", ".join(f"{side} {names[i]}" for side, names, i in at)
    raise ValueError(f"{name} contains NaN or NA, a missing value, in {where}")


def _check_shape(name: str, shape: tuple[int, int]) -> None:
    if 0 in shape:
        side = "sample" if shape[0] == 0 else "feature"
        raise ValueError(
            f"{name} is empty: 0 {side}(s) (shape={shape}) while a minimum of 1 is required."
        )
    if max(shape) > MAX_SIDE:
        raise ValueError(f"{name} has shape {shape}, past the limit of {MAX_SIDE:,} a side")
    checks.fits_in_memory(f"{name} of shape {shape}", 16 * sum(shape))


def _canonical(name: str, value: sparse.sparray) -> sparse.sparray:
    if value.format in ("csr", "csc"):
        # SciPy checks index ranges only on request. The wrapper keeps the caller's object intact.
        arrays = (value.data, value.indices, value.indptr)
        try:
            value = type(value)(arrays, shape=value.shape)
            value.check_format(full_check=True)
        except ValueError as error:
            raise ValueError(f"{name} is a damaged sparse matrix: {error}") from None
        if value.has_canonical_format and value.data.all():
            return value
    # Repeated entries are added up, which must not overflow a narrow type.
    entries = value.tocoo()  # its own `astype` would sort them, at ten times the cost
    wide = entries.data.astype(np.float64 if value.dtype.kind == "f" else np.int64)
    X = sparse.csr_array((wide, entries.coords), shape=value.shape)
    X.sum_duplicates()
    X.eliminate_zeros()
    return X


def _where(X: sparse.csr_array, bad: np.ndarray) -> str:
    at = int(bad.argmax())
    row = np.searchsorted(X.indptr, at, side="right") - 1
    return f" ({X.data[at]:g} in row {row}, column {X.indices[at]})"
