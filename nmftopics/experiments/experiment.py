"""An experiment as it is stated, in arguments or in a TOML file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TypeAlias

from ..core import File, checks
from ..core.recipes import read_recipe
from .data import Settings

# Methods or measures: one, a list, or a dict by label. Each is a name, an import path, an object
# or a table with parameters.
Entries: TypeAlias = str | Callable[..., object] | Sequence[object] | Mapping[str, object]


@dataclass(frozen=True)
class Experiment:
    """The keys of an experiment file; docs/experiments.md explains them."""

    source: File | Callable[..., object] | None = None
    settings: Settings = field(default_factory=dict)
    grid: Settings | Sequence[Settings] = field(default_factory=dict)
    methods: Entries | None = None
    measures: Entries = ()
    seeds: int | Sequence[int] = 3
    figure: Settings = field(default_factory=dict)
    timed: bool = False
    timeout: float | None = None
    title: str = ""
    note: str = ""

    def __post_init__(self) -> None:
        kinds = {"settings": dict, "figure": dict, "timed": bool, "title": str, "note": str}
        for name, kind in kinds.items():
            if not isinstance(value := getattr(self, name), kind):
                raise ValueError(f"{name} must be a {kind.__name__}; got {value!r}")
        if self.timeout is not None and checks.number("timeout", self.timeout) == 0:
            raise ValueError("timeout must be above 0 seconds; leave it out for no limit")


def read_experiment(name_or_file: File, quick: bool = False) -> tuple[Settings, Path]:
    """Return the keys of a shipped experiment or a file, and the folder its paths start from."""
    keys = read_recipe("recovery", name_or_file, "experiment")
    known = [field.name for field in fields(Experiment)]
    for key in keys:
        checks.choice(f"key in {name_or_file}:", key, [*known, "quick"])
    changes = keys.pop("quick", {})
    if not isinstance(changes, dict):
        raise ValueError(f"quick in {name_or_file} must be a table of the keys that it replaces")
    for key in changes:
        checks.choice(f"key under [quick] in {name_or_file}:", key, known)
    if quick:
        full, small = Experiment(**keys), Experiment(**changes)
        keys |= changes | {
            "settings": ({} if "source" in changes else full.settings) | small.settings,
            "figure": full.figure | small.figure,
            "note": f"Quick run, at reduced size. {changes.get('note', full.note)}".strip(),
        }
    return keys, Path(name_or_file).expanduser().parent
