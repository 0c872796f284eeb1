"""`run_experiment`: cross a source, a grid, methods and seeds; measure; tabulate; draw."""

import os
import sys
from collections import Counter, defaultdict
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ..core.progress import progress
from ..core.threads import Workers
from ..io.output import output
from . import backends
from .experiment import Experiment, read_experiment
from .figures import check_selections, draw, panels_of, shows_time
from .job import Job, Result
from .measures import STANDARD
from .plan import HOW, WHO, Cell, cells_of, seeds_of
from .results import tidy, write_csv
from .store import Store


class Row(NamedTuple):
    """A row before it is run. `key` names its job, and `data` the draw that the job sees."""

    columns: dict[str, Any]
    job: Job
    key: str
    data: tuple[str, int]
    own_code: bool


def run_experiment(
    source: Any,
    grid: Any = None,
    methods: Any = None,
    seeds: Any = None,
    *,
    settings: dict[str, Any] | None = None,
    measures: Any = None,
    figure: dict[str, Any] | None = None,
    timed: bool | None = None,
    out: str | os.PathLike[str] | None = None,
    quick: bool = False,
    n_jobs: int | None = -1,
    scheduler: Any = None,
    reuse_own: bool = False,
) -> pd.DataFrame:
    """Run an experiment, and return a row for each cell, method and seed.

    Parameters
    ----------
    source
        A family, a recipe, a data set or a function of `seed` and the settings. With no `grid`,
        `methods`, `settings` or `measures`, it is an experiment instead: a name or a TOML file.
    grid : dict, or list of them
        Lists are crossed. `alpha` is the source's, and `method.alpha` the methods'.
    methods, measures : list, or dict by label
        Names, import paths or objects; or tables such as `{"method": "gibbs", "beta": 0.01}`.
    seeds : int or list, default 3
    settings : dict
        What every cell shares.
    figure : dict
        Its options; docs/experiments.md lists them.
    timed : bool
        Run one fit at a time. A figure that shows `seconds` implies it.
    out : path, optional
        The folder for results.csv, the figure and the finished fits that a rerun reuses.
    quick : bool
        Apply the file's `[quick]` table.
    n_jobs : int
        Local cores; -1 is all of them, and 1 runs in this process.
    scheduler : address or Dask client, optional
    reuse_own : bool
        Also reuse saved results of your own code, which may have changed unnoticed.

    Returns
    -------
    DataFrame
        A failed row has its reason in `failure`. `attrs` counts the `reused` and `failed` rows.
    """
    given = {"grid": grid, "methods": methods, "settings": settings, "measures": measures}
    if all(value is None for value in given.values()) and not callable(source):
        keys, folder = read_experiment(source, quick)
    elif quick:
        raise ValueError("quick applies to an experiment file, and not to a source with a grid")
    else:
        keys, folder = {"source": source}, Path()
    given |= {"seeds": seeds, "figure": figure, "timed": timed}
    experiment = Experiment(**keys | {k: v for k, v in given.items() if v is not None})
    cells, cores = cells_of(experiment, folder), Workers(n_jobs).count
    panels = _panels(experiment, cells)
    timed = experiment.timed or shows_time(panels)
    if not (scheduler is None or isinstance(scheduler, str) or hasattr(scheduler, "get_executor")):
        raise ValueError(f"scheduler must be an address or a Dask client; got {scheduler!r}")

    home = None if out is None else Path(out).expanduser()
    store = Store(home and home / "fits")
    store.write("writable", {})  # an unwritable folder fails now, and not after the first fit
    # A time is reused only if it was taken in the same way.
    clock = timed and ("cluster" if scheduler else cores)
    rows = _rows(cells, seeds_of(experiment), store, clock)
    saved = {row.key: store.read(row.key) for row in rows if reuse_own or not row.own_code}
    results = {key: result for key, result in saved.items() if result}
    reused = sum(row.key in results for row in rows)
    if reused:
        print(f"Reused {reused:,} of {len(rows):,} rows from {home}", file=sys.stderr)
    if jobs := {row.key: row.job for row in rows if row.key not in results}:
        if scheduler is not None:
            running = backends.on_cluster(jobs, scheduler, timed)
        elif n_jobs in (1, None):
            running = backends.in_process(jobs)
        else:
            running = backends.on_cores(jobs, cores, timed)
        with closing(running), progress("Experiment", len(jobs), "fit") as bar:
            for key, result in running:
                results[key] = result
                if "failure" not in result:
                    store.write(key, result)
                bar.update()

    table = tidy(_filled(rows, results), cells)
    table.attrs = {"reused": reused, "failed": _report_failures(table)}
    if home:
        _save(home, table, experiment, cells, panels)
    return table


def _panels(experiment: Experiment, cells: list[Cell]) -> list[dict[str, Any]]:
    """Return the figure's panels: by default, the first measure against the first varied number."""
    stated = pd.DataFrame([cell.stated for cell in cells]).select_dtypes("number")
    varied = [name for name in stated if stated[name].nunique() > 1]
    listed = [measure.label for cell in cells for measure in cell.measures]
    held_out = any(cell.columns.get("held_out") for cell in cells)
    y = [*listed, "perplexity" if held_out else "B_l1"][0]
    settings = [name for cell in cells for name in cell.columns]
    columns = list(dict.fromkeys([*settings, *WHO, *STANDARD, *listed, *HOW]))
    panels = panels_of(experiment.figure, {"x": [*varied, "method"][0], "y": y}, columns)
    labels = [[e.method and e.method.label for e in cell.entrants] for cell in cells]
    known = pd.DataFrame([cell.columns for cell in cells]).assign(method=labels)
    check_selections(panels, known.explode("method"))
    return panels


def _rows(cells: list[Cell], seeds: list[int], store: Store, clock: Any) -> list[Row]:
    rows: dict[str, Row] = {}
    for cell in cells:
        source = cell.source
        sample = partial(source.draw, **(source.load(store) if source.load else {}))
        data, own_source = store.identities.of(sample)
        for method, algorithm, sees_truth in cell.entrants:
            work, own = store.identities.of([data, method, cell.measures, clock])
            for seed in seeds:
                who = (method.label if method else "", algorithm, sees_truth, seed)
                columns = cell.columns | dict(zip(WHO, who, strict=True))
                job = Job(sample, seed, method, sees_truth, cell.measures)
                row = Row(columns, job, f"{work}-{seed}", (data, seed), own or own_source)
                # A cell that two grids share counts once, or its seeds would narrow the bands.
                if rows.setdefault(repr(sorted(columns.items())), row).key != row.key:
                    raise ValueError(f"two cells look alike: {cell.stated}; give each a tag")
    return list(rows.values())


def _filled(rows: list[Row], results: dict[str, Result]) -> list[dict[str, Any]]:
    """Return each row with its results. A success that was not measured is 0."""
    corpora = defaultdict(set)
    for row in rows:
        corpora[row.data].add(results[row.key].get("fingerprint"))
    filled = []
    for row in rows:
        result = results[row.key]
        if len(corpora[row.data] - {None}) > 1:
            result = {"failure": "source: it gave different corpora for one seed"}
        zeros = {measure.label: 0.0 for measure in row.job.measures if measure.limits}
        filled.append(row.columns | zeros | result)
    return filled


def _report_failures(table: pd.DataFrame) -> int:
    failed = table[table["failure"] != ""]
    if len(failed):
        print(f"{len(failed):,} of {len(table):,} rows failed:", file=sys.stderr)
        reasons = Counter(zip(failed["method"], failed["failure"], strict=True))
        for (method, reason), count in reasons.most_common(5):
            print(f"  {count:,} × {method or 'no method'} ({reason})", file=sys.stderr)
    return len(failed)


def _save(
    home: Path, table: pd.DataFrame, experiment: Experiment, cells: list[Cell], panels: list[Any]
) -> None:
    with output(home / "results.csv") as file:
        write_csv(table, file)
    paths = {kind: home / f"figure.{kind}" for kind in ("png", "pdf")}
    for path in paths.values():
        path.unlink(missing_ok=True)  # if drawing fails, no old figure stands beside new results
    settings = list(dict.fromkeys(name for cell in cells for name in cell.stated))
    notes = dict.fromkeys([experiment.note, *(cell.source.note for cell in cells)])
    full = table.reindex(columns=list(dict.fromkeys([*table, *STANDARD])))
    page = draw(
        full, panels, settings, experiment.figure, experiment.title, " ".join(notes).strip()
    )
    with ExitStack() as stack:
        for kind, path in paths.items():
            page.savefig(stack.enter_context(output(path)), format=kind, dpi=150)
