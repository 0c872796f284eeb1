"""The features of single-cell data: genes, and others such as antibodies and peaks."""

import warnings
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ..files import listed, option, plain_name, read_text

GENE_FILES = ("features.tsv", "genes.tsv")
GENES = "Gene Expression"


def is_gene_file(path: Path) -> bool:
    """Tell 10x's list of features by its name, to which archives add a prefix."""
    return plain_name(path).lower().endswith(GENE_FILES)


def read_features(
    path: Path, encoding: str | None, exact: bool = False
) -> tuple[list[str], list[str]]:
    """Return the symbols and the types, from lines of an id, a symbol and perhaps a type."""
    lines = read_text(path, encoding).rstrip().split("\n")
    marks = ' "' if lines[-1].endswith('"') and not exact else " "  # R quotes every cell
    rows = [[cell.strip(marks) for cell in line.strip().split("\t")] for line in lines]
    symbols = [row[1] if len(row) > 1 else row[0] for row in rows]
    return symbols, [row[2] if len(row) > 2 else "" for row in rows]


def feature_types(features: Path, encoding: str | None, counts: Path, d: int) -> list[str]:
    """Return the type of each of d terms, or nothing if the list is of others, all of one type."""
    types = read_features(features, encoding)[1]
    types = types[1:] if len(types) == d + 1 else types  # a header
    if len(types) != d and len(set(types)) > 1:
        raise ValueError(f"{features} has {len(types):,} features, but {counts} has {d:,} terms")
    return types if len(types) == d else []


def distinct_symbols(symbols: Iterable[str]) -> list[str]:
    """Genes can share a symbol, so repeats become `NAME#2`, `NAME#3`."""
    seen: Counter[str] = Counter()
    distinct = []
    for symbol in symbols:
        seen[symbol] += 1
        distinct.append(symbol if seen[symbol] == 1 else f"{symbol}#{seen[symbol]}")
    return distinct


def kept_features(path: Path, types: list[str], wanted: str | Iterable[str] | None) -> np.ndarray:
    """Mark the features of the wanted types: by default the genes, if there are others too."""
    sizes = Counter(types)
    known = {kind.casefold(): kind for kind in sizes if kind}
    if wanted is None and len(sizes) == 1:
        return np.ones(len(types), bool)
    if not known:
        raise ValueError(f"{option('feature_types')} does not apply to {path}, which has no types")
    asked = GENES if wanted is None else wanted
    asked = asked.split(",") if isinstance(asked, str) else asked
    names = [str(name).strip().casefold() for name in asked]
    if names == ["all"]:
        return np.ones(len(types), bool)
    if not names or not known.keys() >= set(names):
        raise ValueError(
            f"{path} has features of the types {listed(known.values())}; "
            f"choose from those, or 'all', with {option('feature_types')}"
        )
    if wanted is None:
        rest = [f"{size:,} {kind}" for kind, size in sizes.items() if kind.casefold() not in names]
        warnings.warn(
            f"{path}: only {GENES} is read, leaving out {' and '.join(rest)} feature(s); "
            f"choose others with {option('feature_types')}",
            stacklevel=2,
        )
    return np.array([kind.casefold() in names for kind in types])
