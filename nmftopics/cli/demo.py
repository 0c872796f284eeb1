"""`nmftopics demo`."""

from pathlib import Path
from typing import Annotated

import typer

from ..io.output import output


def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Folder for demo.png.")] = Path("out"),
    seed: Annotated[int, typer.Option(min=0, help="Seed of the corpora and the methods.")] = 0,
) -> None:
    """Recover known topics three ways, and plot the errors."""
    path = out.expanduser() / "demo.png"
    with output(path) as file:
        from .demo_figure import draw
        from .demo_trials import LEGEND, run_trials, table

        trials = []
        for trial in run_trials(seed):
            print(table(trial), end="\n\n", flush=True)
            trials.append(trial)
        print(LEGEND, flush=True)
        draw(trials).savefig(file, format="png", dpi=110)
    print(f"\nSaved {path}")
