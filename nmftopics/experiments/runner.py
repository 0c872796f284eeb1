"""`run_experiment`: cross a source, a grid, methods and seeds; measure; tabulate; draw."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from ..core import File, Workers, progress, say
from ..io.output import output
from ..metrics.measures import STANDARD
from . import backends
from .data import Settings
from .experiment import Entries, Experiment, read_experiment
from .figures import draw, error_page, panels_of, shows_time
from .job import Job, Result
from .plan import RUN_COLUMNS, Cell, cells_of, seeds_of
from .results import TABLE, check_files, rendered, tidy, write_csv
from .store import Store

if TYPE_CHECKING:
    from distributed import Client


class Row(NamedTuple):
    """A row before it is run. `key` names its job, and `data` the draw that the job sees."""

    columns: Settings
    job: Job
    key: str
    data: tuple[str, int]
    own_code: bool


def run_experiment(
    source: File | Callable[..., object],
    grid: Settings | Sequence[Settings] | None = None,
    methods: Entries | None = None,
    seeds: int | Sequence[int] | None = None,
    *,
    settings: Settings | None = None,
    measures: Entries | None = None,
    figure: Settings | None = None,
    timed: bool | None = None,
    timeout: float | None = None,
    out: File | None = None,
    quick: bool = False,
    n_jobs: int | None = -1,
    scheduler: "str | Client | None" = None,
    reuse_own: bool = False,
) -> pd.DataFrame:
    """Run an experiment, and return a row for each cell, method and seed.

    Parameters
    ----------
    source : str, path or function
        A family, a recipe, a data set or a function of `seed` and the settings. With no `grid`,
        `methods`, `settings` or `measures`, it is an experiment instead: a name or a TOML file.
    grid : dict or list of dict, optional
        Lists are crossed. `alpha` is the source's, and `method.alpha` the methods'.
    methods : list or dict by label, optional
        Names, import paths or objects; or tables such as `{"method": "gibbs", "beta": 0.01}`.
        A name, a class or a function is handed r. An estimator keeps its own number of topics.
        With no `measures` either, the method is "topic_model".
    seeds : int or list of int, default 3
        How many seeds to run, from 0 up, or which.
    settings : dict, optional
        What every cell shares.
    measures : list or dict by label, optional
        Measures beyond those that every row has, given as methods are.
    figure : dict, optional
        Its options; docs/experiments.md lists them.
    timed : bool, default False
        Run one fit at a time. A figure that shows `seconds` implies it.
    timeout : float, optional
        Seconds after which a fit is stopped and its row fails. It needs local processes, so
        `n_jobs=1` then starts one, and a `scheduler` is refused.
    out : path, optional
        The folder for results.csv, the figure and the finished fits that a rerun reuses.
    quick : bool, default False
        Apply the file's `[quick]` table.
    n_jobs : int, default -1
        Local cores; -1 is all of them, and 1 runs in this process.
    scheduler : str or Dask client, optional
        The cluster to run on, or its address.
    reuse_own : bool, default False
        Also reuse saved results of your own code, which may have changed unnoticed.

    Returns
    -------
    DataFrame
        A failed row has its reason in `failure`. `attrs` counts the `reused` and `failed` rows, and
        has the reason under `unsaved` if the table or the figure could not be written to `out`.
    """
    given: Settings = {"grid": grid, "methods": methods, "settings": settings, "measures": measures}
    if all(value is None for value in given.values()) and not callable(source):
        keys, folder = read_experiment(source, quick)
    elif quick:
        raise ValueError("quick applies to an experiment file, and not to a source with a grid")
    else:
        keys, folder = {"source": source}, Path()
    given |= {"seeds": seeds, "figure": figure, "timed": timed, "timeout": timeout}
    experiment = Experiment(**keys | {k: v for k, v in given.items() if v is not None})
    cells, cores = cells_of(experiment, folder), Workers(n_jobs).count
    panels = panels_of(experiment.figure, cells, folder)
    timed = experiment.timed or shows_time(panels)
    if not (scheduler is None or isinstance(scheduler, str) or hasattr(scheduler, "get_executor")):
        raise ValueError(f"scheduler must be an address or a Dask client; got {scheduler!r}")
    if scheduler is not None and experiment.timeout:
        raise ValueError("timeout needs local processes: Dask cannot stop a fit that is running")

    home = None if out is None else Path(out).expanduser()
    if home:
        named = [source, *(value for cell in cells for value in cell.stated.values())]
        check_files(home, named, folder)
    store = Store(home and home / "fits")
    # This is part of each fit's key, so a time is reused only if it was taken in the same way.
    clock = timed and ("cluster" if scheduler else cores)
    rows = _rows(cells, seeds_of(experiment), store, clock)
    saved = {row.key: store.read(row.key) for row in rows if reuse_own or not row.own_code}
    limit = experiment.timeout or math.inf
    results = {k: found for k, found in saved.items() if found and found.get("seconds", 0) <= limit}
    reused = sum(row.key in results for row in rows)
    if jobs := {row.key: row.job for row in rows if row.key not in results}:
        if scheduler is not None:
            running = backends.on_cluster(jobs, scheduler, timed)
        elif n_jobs in (1, None) and not experiment.timeout:
            running = backends.in_process(jobs)
        else:
            running = backends.on_cores(jobs, cores, timed, experiment.timeout)
        with closing(running), progress("Experiment", len(jobs), "fit") as bar:
            for key, result in running:
                results[key] = result
                if "failure" not in result:
                    store.write(key, result)
                bar.update()

    table = tidy(_filled(rows, results), cells)
    unsaved = home and _save(home, table, experiment, cells, folder)
    if reused:
        say(f"Reused {reused:,} of {len(rows):,} rows from {home}")
    table.attrs = {"reused": reused, "failed": _report_failures(table)}
    if unsaved:
        table.attrs["unsaved"] = unsaved
        say(unsaved)
    return table


def _rows(cells: list[Cell], seeds: list[int], store: Store, clock: bool | int | str) -> list[Row]:
    rows: dict[frozenset[tuple[str, object]], Row] = {}
    for cell in cells:
        source = cell.source
        loaded = source.load(store) if source.load else {}
        sample = partial(source.draw, **loaded)
        settings = {k: loaded.get(k) if v is None else v for k, v in cell.columns.items()}
        data, own_source = store.identities.of(sample)
        for method, algorithm, sees_truth in cell.candidates:
            work, own = store.identities.of([data, method, cell.measures, clock])
            for seed in seeds:
                who = (method.label if method else "", algorithm, sees_truth, seed)
                columns = settings | dict(zip(RUN_COLUMNS, who, strict=True))
                job = Job(sample, seed, method, sees_truth, cell.measures)
                row = Row(columns, job, f"{work}-{seed}", (data, seed), own or own_source)
                # A cell that two grids share counts once, or its seeds would narrow the bands.
                shown = frozenset((k, v) for k, v in columns.items() if v is not None)
                if rows.setdefault(shown, row).key != row.key:
                    raise ValueError(f"two cells look alike: {cell.stated}; give each a tag")
    return list(rows.values())


def _filled(rows: list[Row], results: dict[str, Result]) -> list[Result]:
    """Return each row with its results. A success that was not measured is 0."""
    corpora = defaultdict(set)
    for row in rows:
        corpora[row.data].add(results[row.key].get("fingerprint"))
    filled = []
    for row in rows:
        result = results[row.key]
        if len(corpora[row.data] - {None}) > 1:
            result = {"failure": "source: it gave different corpora for one seed"}
        zeros = {measure.label: False for measure in row.job.measures if measure.limits}
        filled.append(row.columns | zeros | result)
    return filled


def _report_failures(table: pd.DataFrame) -> int:
    failed = table[table["failure"] != ""]
    if len(failed):
        say(f"{len(failed):,} of {len(table):,} rows failed:")
        reasons = Counter(zip(failed["method"], failed["failure"], strict=True))
        for (method, reason), count in reasons.most_common(5):
            say(f"  {count:,} × {method or 'no method'} ({reason})")
    return len(failed)


def _save(
    home: Path, table: pd.DataFrame, experiment: Experiment, cells: list[Cell], folder: Path
) -> str:
    """Write the table and then the figure. Return what went wrong, so that the table survives."""
    full = table.reindex(columns=list(dict.fromkeys([*table, *STANDARD])))
    spurious = (full["B_l1_symmetric"] - full["B_l1"]).max() > 1e-9
    note = " ".join(dict.fromkeys([experiment.note, *(cell.source.note for cell in cells)]))
    problem = ""
    try:
        with output(home / TABLE) as file:
            write_csv(table, file)
        try:
            panels = panels_of(experiment.figure, cells, folder, spurious)
            images = rendered(draw(full, panels, experiment.figure, experiment.title, note.strip()))
        except Exception as error:  # no old figure may stand beside the new table
            problem = f"The table is in {home / TABLE}, but its figure cannot be drawn: {error}"
            images = rendered(error_page(f"The figure cannot be drawn: {error}"))
        for name, image in images.items():
            with output(home / name) as file:
                file.write(image)
    except OSError as error:
        problem = f"Not all results could be saved in {home}: {error}"
    return problem
