"""The options of `read_corpus` that say how a file is laid out."""

from collections.abc import Collection, Iterable
from os import PathLike
from pathlib import Path
from typing import Literal, NamedTuple

from .files import option

File = str | PathLike[str]
SIDES = ("documents", "terms")


class Options(NamedTuple):
    """None leaves a choice to the reader. `read_corpus` describes each."""

    vocabulary: File | Literal[False] | None = None
    rows: str | None = None
    index_base: int | None = None
    feature_types: str | Iterable[str] | None = None
    layer: str | None = None
    sheet: str | None = None
    text: str | int | None = None
    id: File | int | None = None
    label: File | int | None = None
    group_by: str | int | None = None
    separator: str | None = None
    encoding: str | None = None

    def allow(self, names: Collection[str], path: Path, what: str) -> None:
        """Refuse any other option: it would have no effect, and the format may be mistaken."""
        for name, value in self._asdict().items():
            if name not in names and value is not None and value is not False:
                raise ValueError(f"{option(name)} does not apply to {path}, which is {what}")
