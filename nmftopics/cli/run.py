"""`nmftopics run`."""

from pathlib import Path
from typing import Annotated

import typer


def run(
    experiment: Annotated[
        str | None,
        typer.Argument(metavar="[NAME_OR_FILE]", help="Leave it out to list the shipped ones."),
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="A small version, in seconds.")] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Folder for the results [default: out/NAME].")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    jobs: Annotated[int, typer.Option(help="Local cores to use; -1 is all.")] = -1,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Stop a fit that takes longer; its row fails."),
    ] = None,
    reuse_own: Annotated[
        bool, typer.Option("--reuse-own", help="Also reuse saved results of your own code.")
    ] = False,
) -> None:
    """Run an experiment; write results.csv and its figure."""
    if experiment is None:
        from ..core.recipes import read_recipe, shipped

        for name in shipped("recovery"):
            print(f"{name:<20} {read_recipe('recovery', name).get('title', '')}")
        return
    from ..experiments.runner import run_experiment

    out = out or Path("out", Path(experiment).stem + "-quick" * quick)
    try:
        table = run_experiment(
            experiment,
            out=out,
            quick=quick,
            timeout=timeout,
            n_jobs=jobs,
            scheduler=scheduler,
            reuse_own=reuse_own,
        )
    except KeyboardInterrupt:
        typer.echo(f"Stopped. Finished fits are in {out}; run it again to resume.", err=True)
        raise typer.Exit(130) from None
    if "unsaved" in table.attrs:  # the runner has said why
        raise typer.Exit(1)
    print(f"Saved {len(table):,} rows to {out / 'results.csv'}, with figure.png and figure.pdf")
    if table.attrs["failed"]:
        raise typer.Exit(1)
