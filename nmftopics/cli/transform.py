"""`nmftopics transform`."""

import sys
import warnings
from pathlib import Path
from typing import Annotated

import typer

from ..io.output import output
from .options import AsJson, CorpusFile, Jobs, ModelFile, Reading, grouped
from .outputs import check_files
from .printing import print_json, some, unknown_facts


@grouped
def transform(
    model: ModelFile,
    corpus: CorpusFile,
    out: Annotated[
        Path | None,
        typer.Option("-o", "--out", metavar="CSV", help="Left out, the shares are printed."),
    ] = None,
    jobs: Jobs = -1,
    as_json: AsJson = False,
    *,
    reading: Reading,
) -> None:
    """Write each document's topic shares, by its id, as CSV.

    Texts are cut into words as the model's own were. Documents without ids count from 0. A model
    without topics gives its vectors; tf-idf's are sparse, so each nonzero weight has a row.

    \b
    Examples:
      nmftopics transform speeches.model new.csv --text speech --id number -o shares.csv
      nmftopics transform speeches.model new.txt --json
    """
    check_files([out], [corpus], reading, model=model)

    from ..io.spreadsheet import write_table
    from .inputs import read_for_model, read_model
    from .vectors import vector_table

    fitted = read_model(model, jobs)
    documents, _, unknown = read_for_model(corpus, reading, fitted)
    shares, ids = fitted.transform(documents), documents.ids or list(range(len(documents)))
    n, r = shares.shape
    empty = [name for name, length in zip(ids, documents.lengths, strict=True) if not length]
    facts = {"documents": n, "n_components": r, "empty_ids": empty} | unknown_facts(unknown)
    topical = hasattr(fitted, "B_")
    if empty:
        warnings.warn(
            f"{len(empty):,} document(s) have no word that the model knows, "
            f"and get {'its prior mean' if topical else 'zeros'}: {some(empty)}",
            stacklevel=1,
        )

    table = vector_table(fitted, shares, ids)
    if out:
        with output(out) as file:
            write_table(table, file)
    if as_json and out:
        print_json(facts | {"file": str(out)})
    elif as_json:
        found = {"shares": shares} if topical else {"vectors": table.to_dict("list")}
        print_json(facts | {"ids": ids} | found)
    elif out:
        what = f"shares of {r:,} topics in" if topical else "vectors of"
        print(f"Saved the {what} {n:,} documents to {out}")
    else:
        write_table(table, sys.stdout.buffer, "utf-8")
