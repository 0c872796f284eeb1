"""`nmftopics fit`."""

from pathlib import Path
from typing import Annotated

import typer

from .fit_options import Fitting
from .fit_summary import describe_fit
from .options import Filtering, Reading, grouped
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
    *,
    options: Fitting,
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
    if (share := options.holdout) is not None and not 0 < share < 1:
        raise ValueError(f"--holdout is a share between 0 and 1, such as 0.2; got {share:g}")
    check_files([options.out, options.checkpoint], files, reading, filtering)

    from .fitting import SHARDED, fit_local, fit_sharded

    asked = options.scheduler is not None or options.shards or options.method == SHARDED
    if asked or len(files) > 1:
        facts = fit_sharded(files, options, reading, filtering)
    else:
        facts = fit_local(files[0], options, reading, filtering)
    if options.as_json:
        print_json(facts)
    else:
        print(describe_fit(facts))
