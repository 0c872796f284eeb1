"""`nmftopics score`."""

from pathlib import Path
from typing import Annotated

import typer

from .options import AsJson, CorpusFile, Jobs, Reading, grouped
from .printing import print_json


@grouped
def score(
    model: Annotated[
        Path,
        typer.Argument(
            metavar="MODEL_OR_MATRIX", help="A file from `fit`, or a B in a table, .npy or .mtx."
        ),
    ],
    corpus: CorpusFile,
    mixtures: Annotated[
        Path | None,
        typer.Option("-C", "--mixtures", metavar="MATRIX", help="A C for the corpus's documents."),
    ] = None,
    jobs: Jobs = -1,
    as_json: AsJson = False,
    *,
    reading: Reading,
) -> None:
    """Score topics against the truth, or by perplexity and coherence.

    A file from `generate` holds a truth. B and C may be either way up, and may have a header and
    row names; words and ids are matched by name. C may be MALLET's doc-topics file.

    \b
    Examples:
      nmftopics score lda.model data.npz
      nmftopics score from_r/B.csv data.npz --mixtures from_r/C.csv --json
      nmftopics score speeches.model new.csv --text speech
    """
    from .scoring import describe, measure

    facts = measure(model, corpus, mixtures, reading, jobs)
    if as_json:
        print_json(facts)
    else:
        print(describe(facts))
