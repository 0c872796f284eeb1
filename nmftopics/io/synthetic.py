"""A synthetic corpus on disk, with its truth."""

import warnings
from pathlib import Path
from typing import Any

from scipy import sparse

from ..core import Corpus, File, SyntheticCorpus, checks
from ..core.archive import kind_of, read_archive, storable, write_archive
from ..core.functions import name_of
from .output import output

KIND = "synthetic corpus"
_TRUTH = ("B", "C", "seed", "recipe", "term_labels", "assignments")
_NAMES = ("vocabulary", "ids", "labels")


def save_synthetic(data: SyntheticCorpus, path: File) -> None:
    """Write the counts, B, C, the seed and the recipe to one file, under any name.

    A function in the recipe cannot be stored. Its name is kept, with a warning, in a form that
    `generate` refuses.

    Parameters
    ----------
    data : SyntheticCorpus
        As `generate` or `sample` returned it.
    path : path
    """
    if not isinstance(data, SyntheticCorpus):
        raise ValueError(f"data must come from generate or sample; got a {type(data).__name__}")
    lost = {k: f"<not stored: {name_of(v)}>" for k, v in data.recipe.items() if not storable(v)}
    if lost:
        warnings.warn(
            f"the recipe's {', '.join(lost)} cannot be stored; the file has the counts, B and C, "
            "but its recipe cannot draw them again",
            stacklevel=2,
        )
    X = data.corpus.counts
    content = {name: getattr(data, name) for name in _TRUTH} | {"recipe": data.recipe | lost}
    content |= {name: getattr(data.corpus, name) for name in _NAMES}
    content["counts"] = {"data": X.data, "indices": X.indices, "indptr": X.indptr}
    with output(Path(path).expanduser()) as file:
        write_archive(file, KIND, content)


def load_synthetic(path: File) -> SyntheticCorpus:
    """Read what `save_synthetic` or `nmftopics generate` wrote.

    Parameters
    ----------
    path : path

    Returns
    -------
    SyntheticCorpus
        With its counts (n × d), `B` (d × r), `C` (r × n), `recipe` and `seed`.
    """
    return read_archive(Path(path).expanduser(), KIND, _build)


def is_synthetic(path: File) -> bool:
    """Tell, by content, whether a file holds a synthetic corpus.

    Parameters
    ----------
    path : path
        A damaged archive is refused.

    Returns
    -------
    bool
        Whether `load_synthetic` would read it.
    """
    return kind_of(Path(path).expanduser()) == KIND


def _build(content: dict[str, Any]) -> SyntheticCorpus:
    d, n = len(checks.stochastic("B", content["B"])), checks.stochastic("C", content["C"]).shape[1]
    parts = tuple(content["counts"][part] for part in ("data", "indices", "indptr"))
    corpus = Corpus(sparse.csr_array(parts, shape=(n, d)), *(content[name] for name in _NAMES))
    return SyntheticCorpus(corpus, **{name: content[name] for name in _TRUTH})
