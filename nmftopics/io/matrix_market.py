"""Matrix Market: a banner, comments, a line of sizes, then the entries."""

import io
import re
from pathlib import Path

from scipy import sparse
from scipy.io import mmread

from .files import damaged, open_text
from .triplets import check_sizes, read_triplets

_BANNER = re.compile(
    r"%%matrixmarket matrix (coordinate|array) (real|(?:unsigned-)?integer|pattern) "
    r"(general|symmetric)"
)


def read_matrix_market(path: Path) -> sparse.coo_array:
    """Return the matrix as the file holds it; the format does not say which side is documents."""
    with open_text(path) as file:
        banner = file.readline()
        kind = _BANNER.fullmatch(" ".join(banner.lower().split()))
        if not kind:
            example = "%%MatrixMarket matrix coordinate integer general"
            raise damaged(path, 1, banner, f"expected a banner such as {example!r}")
        layout, field, symmetry = kind.groups()
        field = "real" if field.endswith("integer") else field  # SciPy would cut 1.5 down to 1

        number = 2
        while (line := file.readline()).isspace() or line.lstrip().startswith("%"):
            number += 1
        names = ["rows", "columns"] if layout == "array" else ["rows", "columns", "entries"]
        sizes = line.split()
        if len(sizes) != len(names) or not all(size.isdecimal() for size in sizes):
            raise damaged(path, number, line, f"expected the numbers of {', '.join(names)}")
        shape = int(sizes[0]), int(sizes[1])
        entries = shape[0] * shape[1] if layout == "array" else int(sizes[2])

        # SciPy ignores whatever follows a number ("1,200" is 1), so the usual kind avoids it.
        if (layout, field, symmetry) == ("coordinate", "real", "general"):
            return read_triplets(file, path, number + 1, shape, entries)
        check_sizes(path, shape, entries)
        if symmetry == "symmetric" and shape[0] != shape[1]:
            raise damaged(path, number, line, "a symmetric matrix must be square")
        # Bare comment lines keep the line numbers in SciPy's messages true.
        header = f"%%MatrixMarket matrix {layout} {field} {symmetry}\n" + "%\n" * (number - 2)
        content = f"{header}{line}{file.read()}\n".encode()
    if stray := content[len(header) :].translate(None, b"0123456789+-.eE \t\n"):
        at = content.index(stray[:1], len(header))
        number = content.count(b"\n", 0, at) + 1
        raise damaged(path, number, content.split(b"\n")[number - 1].decode(), "expected numbers")
    try:
        return sparse.coo_array(mmread(io.BytesIO(content)))
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{path}: {error}") from None
