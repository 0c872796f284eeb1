"""From an experiment to its rows, with every name checked and no work done."""

import math
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import joblib
import numpy as np

from ..core import checks
from ..core.functions import check_call, find, name_of, parameters
from ..metrics.measures import MEASURES, STANDARD, Measure
from ..plots.intervals import KINDS
from ..recovery.adapter import Method
from ..recovery.methods import ESTIMATORS
from .baselines import BASELINES, Baseline
from .column import Column
from .data import Settings, Source
from .experiment import Entries, Experiment
from .sources import source_for

MAX_ROWS = 1_000_000
# The columns that say which run a row is, and how its fit went.
RUN_COLUMNS = ("method", "algorithm", "sees_truth", "seed")
FIT_COLUMNS = ("topics_found", "C_from", "converged", "seconds", "threads", "version", "failure")


class Candidate(NamedTuple):
    """A method as an experiment runs it. `algorithm` is the name that decides its colour."""

    method: Method | None
    algorithm: str = ""
    sees_truth: bool = False


@dataclass(frozen=True)
class Cell:
    """One point of a grid. `stated` is what the grid said, and `columns` adds the defaults."""

    stated: Settings
    columns: Settings
    source: Source
    candidates: list[Candidate]
    measures: tuple[Column, ...]


def seeds_of(experiment: Experiment) -> list[int]:
    """Return the seeds: a number of them from 0 up, or those listed."""
    if not _is_list(experiment.seeds):
        return list(range(checks.whole("seeds", experiment.seeds, high=MAX_ROWS)))
    seeds = [checks.whole("a seed", seed, low=0) for seed in _listed(experiment.seeds)]
    if not seeds or len(set(seeds)) < len(seeds):
        raise ValueError(f"seeds must be a number, or a list without repeats; got {seeds}")
    return seeds


def cells_of(experiment: Experiment, folder: Path) -> list[Cell]:
    """Return the cells of all the grids."""
    shared = {"source": experiment.source, **_flat(experiment.settings)}
    cells: list[Cell] = []
    for grid in _listed(experiment.grid) or [{}]:
        if not isinstance(grid, Mapping):
            raise ValueError(f"grid must be a table of settings, or a list of them; got {grid!r}")
        grid = dict(grid)
        measures = _measures(grid.pop("measures", experiment.measures), folder)
        if (methods := grid.pop("methods", experiment.methods)) is None:
            methods = [] if measures else ["topic_model"]
        candidates = _candidates(methods, folder)
        if not candidates and (not measures or any(m.needs_fit for m in measures)):
            raise ValueError("give methods, or only measures that need no method")
        most = MAX_ROWS // (len(seeds_of(experiment)) * max(1, len(candidates))) - len(cells)
        for point in _points(_flat(grid), most):
            cells.append(_cell(shared | point, candidates, measures, folder))
    taken = {*RUN_COLUMNS, *FIT_COLUMNS, "fingerprint", KINDS, *setting_names(cells)}
    if both := taken.intersection(measure_labels(cells)):
        raise ValueError(
            f"the measure {min(both)!r} has the name of another column; give it a label"
        )
    return cells


def setting_names(cells: list[Cell]) -> list[str]:
    """Return the name of each setting that any cell has."""
    return list(dict.fromkeys(name for cell in cells for name in cell.columns))


def measure_labels(cells: list[Cell]) -> list[str]:
    """Return the label of each measure that any cell lists."""
    return list(dict.fromkeys(measure.label for cell in cells for measure in cell.measures))


def _points(grid: Settings, most: int) -> Iterator[Settings]:
    axes = {name: _listed(values) for name, values in grid.items()}
    if empty := [name for name, values in axes.items() if not values]:
        raise ValueError(f"the grid has no values for {empty[0]}")
    if math.prod(map(len, axes.values())) > most:
        raise ValueError(f"the experiment would have over {MAX_ROWS:,} rows")
    return (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))


def _cell(
    stated: Settings, candidates: list[Candidate], measures: tuple[Column, ...], folder: Path
) -> Cell:
    if stated["source"] is None:
        raise ValueError('the experiment has no source; add one, such as source = "lda"')
    settings = {k: v for k, v in stated.items() if "." not in k and k not in ("source", "tag")}
    if kept := settings.keys() & {*RUN_COLUMNS, *FIT_COLUMNS, "seeds"}:
        raise ValueError(
            f"{min(kept)} cannot be a setting; methods and seeds have keys of their own"
        )
    try:
        source = source_for(stated["source"], settings, folder)
    except ValueError as error:
        # The setting that the source refused may have been meant for the methods.
        targets = [c.method.target for c in candidates if c.method]
        theirs = {k for t in targets for k in parameters(t if callable(t) else type(t))}
        complaint = str(error).split(";")[0]
        for name in settings:
            if name in theirs and repr(name) in complaint:
                raise ValueError(f"{error}. For the methods' {name}, write method.{name}") from None
        raise
    for name in (name for name in stated if "." in name):
        owner, _, parameter = name.rpartition(".")
        if owner != "method" and f"method.{parameter}" in stated:  # one column would be untrue
            raise ValueError(f"method.{parameter} and {name} both set {name}; keep one of them")
        candidates = _with_parameter(candidates, name, stated[name])
    for method in (candidate.method for candidate in candidates if candidate.method):
        method.check()
    shown = {name: _shown(value) for name, value in stated.items()}
    defaults = {
        k: _shown(v)
        for k, v in source.settings.items()
        if k not in (*shown, *RUN_COLUMNS, *FIT_COLUMNS)
    }
    return Cell(shown, shown | defaults, source, candidates or [Candidate(None)], measures)


def _with_parameter(candidates: list[Candidate], name: str, value: object) -> list[Candidate]:
    """Apply `method.x` to every method, and `label.x` to the one with that label."""
    owner, _, parameter = name.rpartition(".")
    labels = [candidate.method.label for candidate in candidates if candidate.method]
    checks.choice(f"method in {name!r}:", owner, ["method", *labels])
    return [
        candidate._replace(method=replace(method, params=method.params | {parameter: value}))
        if (method := candidate.method) and owner in ("method", method.label)
        else candidate
        for candidate in candidates
    ]


def _candidates(methods: Entries, folder: Path) -> list[Candidate]:
    candidates = []
    for label, given, params in _labelled("method", methods):
        found = find("method", given, {**ESTIMATORS, **BASELINES}, folder)
        target, sees_truth = found if isinstance(found, Baseline) else (found, False)
        method = Method(label, target, params)
        names = [name for name, cls in ESTIMATORS.items() if cls is method.kind]
        candidates.append(Candidate(method, names[0] if names else name_of(given), sees_truth))
    return candidates


def _measures(measures: Entries, folder: Path) -> tuple[Column, ...]:
    made = []
    for label, given, params in _labelled("measure", measures):
        limits = None
        if params.keys() & {"at_least", "at_most"}:
            low, high = (
                checks.number(name, params.pop(name), -math.inf) if name in params else default
                for name, default in (("at_least", -math.inf), ("at_most", math.inf))
            )
            limits = low, high
        if label in STANDARD and (limits or label != given):
            raise ValueError(f"every row has {label} already; give this measure another label")
        found = find("measure", given, MEASURES, folder)
        measure = Column(
            label, found.load() if isinstance(found, Measure) else found, params, limits
        )
        arguments = 2 if callable(measure.function) and measure.needs_fit else 1
        check_call(f"the measure {label!r}", measure.function, params, arguments)
        made.append(measure)
    return tuple(made)


def _labelled(what: str, entries: Entries) -> list[tuple[str, Any, Settings]]:
    """Return (label, name or object, parameters) for a list of entries or a dict by label."""
    if isinstance(entries, Mapping) and what not in entries:
        entries = [
            {"label": label, **(entry if isinstance(entry, Mapping) else {what: entry})}
            for label, entry in entries.items()
        ]
    found: dict[str, tuple[str, Any, Settings]] = {}
    for entry in _listed(entries):
        params = dict(entry) if isinstance(entry, Mapping) else {what: entry}
        if what not in params:
            raise ValueError(f"a {what}'s table needs the key {what!r}; got {', '.join(params)}")
        given = params.pop(what)
        label = str(params.pop("label", name_of(given)))
        if label in found:
            raise ValueError(f"two {what}s are called {label!r}; give each a label")
        found[label] = label, given, params
    return list(found.values())


def _flat(table: Settings) -> Settings:
    """Undo TOML's reading of `method.alpha = 1` as a table within a table."""
    flat: Settings = {}
    for name, value in table.items():
        if isinstance(value, Mapping):
            flat |= {f"{name}.{inner}": item for inner, item in value.items()}
        else:
            flat[name] = value
    return flat


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) == 1


def _listed(value: Any) -> list[Any]:
    return list(value) if _is_list(value) else [value]


def _shown(value: Any) -> str | float | None:
    """Return a setting as one entry of a table."""
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if callable(value):
        return name_of(value)
    small = np.size(value) <= 10
    return str(np.asarray(value).tolist()) if small else f"array {joblib.hash(value)[:8]}"
