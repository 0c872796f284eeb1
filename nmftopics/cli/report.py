"""`nmftopics report`."""

from pathlib import Path
from typing import Annotated

import typer

from ..io.output import output
from .options import AsJson, CorpusFile, Jobs, ModelFile, Reading, given, grouped
from .outputs import check_files
from .printing import print_json


@grouped
def report(
    model: ModelFile,
    corpus: CorpusFile,
    out: Annotated[Path, typer.Option("-o", "--out", metavar="FILE", help="The page to write.")],
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Left out, the name of the corpus's file.")
    ] = None,
    excerpts: Annotated[
        bool, typer.Option(help="Quote the start of typical texts, or only list their words.")
    ] = True,
    jobs: Jobs = -1,
    as_json: AsJson = False,
    *,
    reading: Reading,
) -> None:
    """Write one HTML page on a model, which works offline.

    Give the corpus the options that `fit` had. Other documents are folded in.

    \b
    Examples:
      nmftopics report speeches.model speeches.csv --text speech -o speeches.html
      nmftopics report lda.model lda.npz -o lda.html --title "True against recovered"
    """
    check_files([out], [corpus], reading, model=model)

    from ..io import read
    from ..report.page import render
    from .inputs import read_for_model, read_model
    from .vectors import require_topics

    fitted = read_model(model, jobs)
    require_topics(fitted, "report")
    documents, truth, unknown = read_for_model(corpus, reading, fitted)
    quoted = excerpts and read.holds_text(corpus, **given(reading))
    texts = read.read_texts(corpus, **given(reading)).texts if quoted else None
    left_out = 0 if truth else unknown.total()  # a truth's corpus still has those tokens
    page = render(fitted, truth or documents, texts, title or corpus.name, left_out)
    with output(out) as file:
        file.write(page)
    if as_json:
        print_json({"file": str(out), "bytes": len(page)})
    else:
        print(f"Saved {out}; open it in a browser.")
