"""`nmftopics fit`."""

from pathlib import Path
from typing import Annotated

import typer

from .fit_summary import SHARDED, Request, describe_fit
from .options import AsJson, Filtering, Jobs, Reading, Seed, grouped, parse_settings
from .outputs import check_files
from .printing import print_json


@grouped
def fit(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="CORPUS...",
            help="Counts, texts, or a file from `generate`. Over shards: several, or a recipe.",
        ),
    ],
    r: Annotated[
        int | None,
        typer.Option("-r", "--topics", min=1, help="How many topics. Left out, it is chosen."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option("-o", "--out", metavar="MODEL", help="Save the model here.")
    ] = None,
    method: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Default: topic_model. A wrong name lists them all."),
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="A method's parameter; may be repeated."),
    ] = None,
    holdout: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="Keep this share of documents out, and score it."),
    ] = None,
    checkpoint: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save progress here; the same command then resumes."),
    ] = None,
    checkpoint_every: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="The least time between checkpoints.")
    ] = 60,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Fit over shards, on this Dask cluster.")
    ] = None,
    shards: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Fit over so many shards. Default: one a file."),
    ] = None,
    words: Annotated[int, typer.Option(min=1, help="Top words to print for each topic.")] = 10,
    seed: Seed = 0,
    jobs: Jobs = -1,
    as_json: AsJson = False,
    *,
    reading: Reading,
    filtering: Filtering,
) -> None:
    """Find the topics of a corpus, print them, and save the model.

    \b
    Examples:
      nmftopics fit speeches.csv --text speech -o speeches.model
      nmftopics fit docword.kos.txt.gz -r 20 --holdout 0.2
      nmftopics fit data.npz -r 10 --method gibbs --set alpha=0.1 -o m --checkpoint m.ckpt
      nmftopics fit part-*.npz -r 100 --scheduler tcp://127.0.0.1:8786 -o big.model
    """
    if holdout is not None and not 0 < holdout < 1:
        raise ValueError(f"--holdout is a share between 0 and 1, such as 0.2; got {holdout:g}")
    check_files([out, checkpoint], files, reading, filtering)
    parameters = {"n_jobs": jobs} | parse_settings(settings)
    request = Request(files, reading, filtering, r, seed, jobs, parameters, out, words, as_json)
    if len(files) > 1 or scheduler is not None or shards or method == SHARDED:
        other = None if method == SHARDED else method
        for flag, value in {"method": other, "holdout": holdout, "checkpoint": checkpoint}.items():
            if value is not None:
                raise ValueError(
                    f"--{flag} {value} does not apply to a fit over shards, which several files, "
                    "--scheduler or --shards ask for"
                )
        from .fit_sharded import fit_sharded

        facts = fit_sharded(request, shards, scheduler, checkpoint_every)
    else:
        from .fit_local import fit_local

        facts = fit_local(request, method or "topic_model", holdout, checkpoint, checkpoint_every)
    if as_json:
        print_json(facts)
    else:
        print(describe_fit(facts))
