"""Matrix Market: a banner, comments, a line of sizes, then the entries."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

from scipy import sparse
from scipy.io import mmread

from ..core.corpus import Corpus
from .files import damaged, open_text
from .stored import Hints, Stored
from .triplets import check_sizes, read_triplets, triplet_lines

_BANNER = re.compile(
    r"%%matrixmarket matrix (coordinate|array) (real|(?:unsigned-)?integer|pattern) "
    r"(general|symmetric)"
)
_ROWS = re.compile(r"%\s*rows are (documents|terms)\b")
_GENSIM_WIDTH = 50  # gensim pads its line of sizes to this, and writes documents as rows


def matrix_market_lines(corpus: Corpus, tenx: bool = False) -> Iterator[str]:
    """Yield the text of a file as gensim needs it, or with terms as rows as 10x has it."""
    X = corpus.counts.T.tocsr() if tenx else corpus.counts
    yield f"%%MatrixMarket matrix coordinate {'integer' if tenx else 'real'} general\n"
    yield f"% rows are {'terms' if tenx else 'documents'}\n{X.shape[0]} {X.shape[1]} {X.nnz}\n"
    yield from triplet_lines(X)


def read_matrix_market(path: Path, hints: Hints) -> Stored:
    """Return the matrix as the file holds it, with any sign in it of which side is documents."""
    rows = likely = None
    with open_text(path, hints.encoding) as file:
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
            if said := _ROWS.match(line):
                rows = said[1]
            elif line.startswith("%metadata_json"):  # Cell Ranger's
                likely = "terms"
        padded = len(line) == _GENSIM_WIDTH + 1 and line.endswith(" \n")
        if padded or symmetry == "symmetric":
            likely = "documents"
        names = ["rows", "columns"] if layout == "array" else ["rows", "columns", "entries"]
        sizes = line.split()
        if len(sizes) != len(names) or not all(size.isdecimal() for size in sizes):
            raise damaged(path, number, line, f"expected the numbers of {', '.join(names)}")
        shape = int(sizes[0]), int(sizes[1])
        entries = shape[0] * shape[1] if layout == "array" else int(sizes[2])

        # SciPy ignores whatever follows a number ("1,200" is 1), so the usual kind is checked.
        if (layout, field, symmetry) == ("coordinate", "real", "general"):
            return Stored(read_triplets(file, path, number + 1, shape, entries), rows, likely)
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
        return Stored(sparse.coo_array(mmread(io.BytesIO(content))), rows, likely)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{path}: {error}") from None
