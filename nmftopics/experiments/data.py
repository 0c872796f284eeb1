"""What a source is, and what it gives."""

from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeAlias

from ..metrics.fit import Truth
from .store import Store

Settings: TypeAlias = dict[str, Any]  # as a user states them, by name
STAND_IN = "Synthetic stand-in for real data: {}."  # a `Source.note`


class Data(SimpleNamespace):
    """One draw from a source, where a `SyntheticCorpus` will not do.

    Methods see only `corpus` (or `matrix`, if there is no corpus) and the number of topics: `r`,
    or the width of `B`. Measures see every attribute, such as `B`, `C`, `test` or `labels`.
    """


class Source(NamedTuple):
    """One cell's source, with its settings checked and no work done yet.

    Attributes
    ----------
    draw
        `draw(seed=, n_jobs=, **loaded)` gives a `SyntheticCorpus` or `Data`, in a worker. Make it
        a `functools.partial` of a module's function: its arguments identify saved results.
    settings
        Columns for the rows, such as the defaults in force. One that is None until the data are
        read takes the value of its name in `loaded`.
    load
        `load(store)` gives `loaded`. It runs in the main process, for files and expensive fits.
    note
        A caveat to print on the figure.
    """

    draw: Callable[..., Truth]
    settings: Mapping[str, object] = {}
    load: Callable[[Store], Settings] | None = None
    note: str = ""
