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
from ..plots.intervals import KINDS
from ..recovery.adapter import Method
from ..recovery.methods import ESTIMATORS
from .baselines import BASELINES, Baseline
from .data import Source
from .experiment import Experiment
from .measures import MEASURES, STANDARD, Measure
from .sources import source_for

MAX_ROWS = 1_000_000
WHO = ("method", "algorithm", "sees_truth", "seed")
HOW = ("topics_found", "C_from", "seconds", "threads", "version", "failure")


class Entrant(NamedTuple):
    """A method, with the name that decides its colour."""

    method: Method | None
    algorithm: str = ""
    sees_truth: bool = False


@dataclass(frozen=True)
class Cell:
    """One point of a grid. `stated` is what the grid said, and `columns` adds the defaults."""

    stated: dict[str, Any]
    columns: dict[str, Any]
    source: Source
    entrants: list[Entrant]
    measures: tuple[Measure, ...]


def seeds_of(experiment: Experiment) -> list[int]:
    """Return the seeds: a number of them from 0 up, or those listed."""
    if not _is_list(experiment.seeds):
        return list(range(checks.whole("seeds", experiment.seeds, high=MAX_ROWS)))
    seeds = [checks.whole("a seed", seed, low=0) for seed in experiment.seeds]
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
        entrants = _entrants(methods, folder)
        if not entrants and (not measures or any(m.needs_fit for m in measures)):
            raise ValueError("give methods, or only measures that need no method")
        most = MAX_ROWS // (len(seeds_of(experiment)) * max(1, len(entrants))) - len(cells)
        for point in _points(_flat(grid), most):
            cells.append(_cell(shared | point, entrants, measures, folder))
    taken = {*WHO, *HOW, "fingerprint", KINDS, *(name for cell in cells for name in cell.columns)}
    for label in {measure.label for cell in cells for measure in cell.measures} & taken:
        raise ValueError(f"the measure {label!r} has the name of another column; give it a label")
    return cells


def _points(grid: dict[str, Any], most: int) -> Iterator[dict[str, Any]]:
    axes = {name: _listed(values) for name, values in grid.items()}
    for name in (name for name, values in axes.items() if not values):
        raise ValueError(f"the grid has no values for {name}")
    if math.prod(map(len, axes.values())) > most:
        raise ValueError(f"the experiment would have over {MAX_ROWS:,} rows")
    return (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))


def _cell(
    stated: dict[str, Any], entrants: list[Entrant], measures: tuple[Measure, ...], folder: Path
) -> Cell:
    if stated["source"] is None:
        raise ValueError('the experiment has no source; add one, such as source = "lda"')
    settings = {k: v for k, v in stated.items() if "." not in k and k not in ("source", "tag")}
    for name in settings.keys() & {*WHO, *HOW, "seeds"}:
        raise ValueError(f"{name} cannot be a setting; methods and seeds have keys of their own")
    try:
        source = source_for(stated["source"], settings, folder)
    except ValueError as error:
        targets = [e.method.target for e in entrants if e.method]
        theirs = {k for t in targets for k in parameters(t if callable(t) else type(t))}
        for name in (k for k in settings if k in theirs and repr(k) in str(error).split(";")[0]):
            raise ValueError(f"{error}. For the methods' {name}, write method.{name}") from None
        raise
    for name in (name for name in stated if "." in name):
        owner, _, parameter = name.rpartition(".")
        if owner != "method" and f"method.{parameter}" in stated:  # one column would be untrue
            raise ValueError(f"method.{parameter} and {name} both set {name}; keep one of them")
        entrants = _with_parameter(entrants, name, stated[name])
    for method in (entrant.method for entrant in entrants if entrant.method):
        method.check()
    shown = {name: _shown(value) for name, value in stated.items()}
    defaults = {k: _shown(v) for k, v in source.settings.items() if k not in (*shown, *WHO, *HOW)}
    return Cell(shown, shown | defaults, source, entrants or [Entrant(None)], measures)


def _with_parameter(entrants: list[Entrant], name: str, value: Any) -> list[Entrant]:
    """Apply `method.x` to every method, and `label.x` to the one with that label."""
    owner, _, parameter = name.rpartition(".")
    labels = [entrant.method.label for entrant in entrants if entrant.method]
    checks.choice(f"method in {name!r}:", owner, ["method", *labels])
    return [
        entrant._replace(method=replace(method, params=method.params | {parameter: value}))
        if (method := entrant.method) and owner in ("method", method.label)
        else entrant
        for entrant in entrants
    ]


def _entrants(methods: Any, folder: Path) -> list[Entrant]:
    entrants = []
    for label, given, params in _labelled("method", methods):
        found = find("method", given, {**ESTIMATORS, **BASELINES}, folder)
        target, sees_truth = found if isinstance(found, Baseline) else (found, False)
        method = Method(label, target, params)
        kind = method.target if isinstance(method.target, type) else type(method.target)
        names = [name for name, cls in ESTIMATORS.items() if cls is kind]
        entrants.append(Entrant(method, names[0] if names else name_of(given), sees_truth))
    return entrants


def _measures(measures: Any, folder: Path) -> tuple[Measure, ...]:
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
        measure = Measure(label, find("measure", given, MEASURES, folder), params, limits)
        arguments = 2 if callable(measure.function) and measure.needs_fit else 1
        check_call(f"the measure {label!r}", measure.function, params, arguments)
        made.append(measure)
    return tuple(made)


def _labelled(what: str, entries: Any) -> list[tuple[str, Any, dict[str, Any]]]:
    """Return (label, name or object, parameters) for a list of entries or a dict by label."""
    if isinstance(entries, Mapping) and what not in entries:
        entries = [
            {"label": label, **(entry if isinstance(entry, Mapping) else {what: entry})}
            for label, entry in entries.items()
        ]
    found: dict[str, tuple[str, Any, dict[str, Any]]] = {}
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


def _flat(table: Mapping[str, Any]) -> dict[str, Any]:
    """Undo TOML's reading of `method.alpha = 1` as a table within a table."""
    flat: dict[str, Any] = {}
    for name, value in table.items():
        if isinstance(value, Mapping):
            flat |= {f"{name}.{inner}": item for inner, item in value.items()}
        else:
            flat[name] = value
    return flat


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) == 1


def _listed(value: Any) -> list[Any]:
    return list(value) if _is_list(value) else [value]


def _shown(value: Any) -> Any:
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
