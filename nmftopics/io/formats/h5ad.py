"""AnnData's `.h5ad`: cells are documents, and genes are terms."""

import warnings
from pathlib import Path

import numpy as np
from scipy import sparse

from ..files import library, listed, open_binary, option
from ..numbers import COUNT
from ..tables.cells import as_cell, places_of
from ..types import Options, Stored


def read_h5ad(path: Path, options: Options) -> Stored:
    """Return the counts, with `obs_names`, `var_names` and any chosen columns of `obs`."""
    anndata = library("anndata", "anndata", path)
    # Its warnings are of old layouts and of repeated names, which are set apart below.
    with open_binary(path, "an AnnData file") as file, warnings.catch_warnings(action="ignore"):
        data = anndata.read_h5ad(file)
    matrices = {"X": data.X, **data.layers, "raw": None if data.raw is None else data.raw.X}
    matrices = {name: matrix for name, matrix in matrices.items() if name and matrix is not None}
    layer = _layer(path, matrices, options.layer)
    genes = (data.raw if layer == "raw" else data).var

    names, columns = [*map(str, data.obs.columns)], {}
    for name, column in (("id", options.id), ("label", options.label)):
        if places := places_of(str(column), names) if column is not None else []:
            values = data.obs.iloc[:, places[0]].astype(object)
            columns[name] = [*map(as_cell, values.where(values.notna(), None))]
        elif column is not None and not Path(str(column)).expanduser().is_file():
            raise ValueError(
                f"{path} has no column {column!r} in obs; choose one of {listed(names)} "
                f"with {option(name)}"
            )
    types = next((genes[key] for key in ("feature_types", "feature_type") if key in genes), None)
    # CELLxGENE has biotypes, such as protein_coding, under the second name.
    if types is not None and types.name == "feature_type" and "Gene Expression" not in set(types):
        types = None
    return Stored(
        sparse.csr_array(matrices[layer]),
        "documents",
        row_names=columns.get("id", [*map(str, data.obs_names)]),
        column_names=[*map(str, genes.index)],
        labels=np.array(columns["label"]) if "label" in columns else None,
        feature_types=[""] * len(genes) if types is None else [*map(str, types)],
        from_columns=tuple(columns),
    )


def _layer(path: Path, matrices: dict[str, sparse.sparray], given: str | None) -> str:
    """Return the name of the matrix to read. One that was normalised is never rounded."""
    whole = [
        name
        for name, X in matrices.items()
        if COUNT.allows(X.data if sparse.issparse(X) else np.asarray(X)).all()
    ]
    if given is None:
        given = next((name for name in ("X", "counts", "raw") if name in whole), "X")
        if given != "X":
            warnings.warn(f"X in {path} is not counts, so {given!r} is read", stacklevel=2)
    if given in whole:
        return given
    fault = "holds fractions or negative values" if given in matrices else "is missing"
    advice = f"choose from {listed(whole)} with {option('layer')}"
    raise ValueError(
        f"{path}: {given!r} {fault}, and normalised values are not counts; "
        + (advice if whole else "save the raw counts in a layer called 'counts'")
    )
