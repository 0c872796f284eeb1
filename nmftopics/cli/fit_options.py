"""The options of `fit`. Nothing heavy is imported here."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from .options import AsJson, Jobs, Seed, Settings


@dataclass(frozen=True)
class Fitting:
    """What to fit, and what to do with the model."""

    r: Annotated[
        int | None,
        typer.Option("-r", "--topics", min=1, help="How many topics. Left out, it is chosen."),
    ] = None
    out: Annotated[
        Path | None, typer.Option("-o", "--out", metavar="MODEL", help="Save the model here.")
    ] = None
    method: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Default: topic_model. A wrong name lists them all."),
    ] = None
    settings: Settings = None
    holdout: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="Keep this share of documents out, and score it."),
    ] = None
    checkpoint: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save progress here; the same command then resumes."),
    ] = None
    checkpoint_every: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="The least time between checkpoints.")
    ] = 60
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Fit over shards, on this Dask cluster.")
    ] = None
    shards: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Fit over so many shards. Default: one a file."),
    ] = None
    words: Annotated[int, typer.Option(min=1, help="Top words to print for each topic.")] = 10
    seed: Seed = 0
    jobs: Jobs = -1
    as_json: AsJson = False
