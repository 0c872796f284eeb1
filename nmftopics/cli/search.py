"""`nmftopics search`."""

from collections import Counter
from typing import Annotated

import typer

from .options import AsJson, CorpusFile, Jobs, ModelFile, Reading, given, grouped
from .printing import print_json, table, unknown_facts

EXCERPT = 70  # characters


@grouped
def search(
    model: ModelFile,
    corpus: CorpusFile,
    query: Annotated[
        str | None, typer.Argument(metavar="[QUERY]", help="Some words, in quotes.")
    ] = None,
    like: Annotated[
        str | None, typer.Option(metavar="ID", help="Take this document as the query.")
    ] = None,
    top: Annotated[int, typer.Option("-k", "--top", min=1, help="The most to list.")] = 10,
    blend: Annotated[
        float, typer.Option(min=0, max=1, help="The weight of term matching in the score.")
    ] = 0.0,
    jobs: Jobs = -1,
    as_json: AsJson = False,
    *,
    reading: Reading,
) -> None:
    """Rank documents for a query, or for another document.

    The score is the cosine of the model's vectors. Documents without ids count from 0.

    \b
    Examples:
      nmftopics search news.model news.csv "interest rates" --text body --blend 0.5
      nmftopics search news.model news.csv --like 17 --text body --id number --json
    """
    if (query is None) == (like is None):
        raise ValueError("give either a QUERY or --like ID")

    from ..io.read import read_texts
    from ..retrieval import Index
    from .inputs import is_text, read_documents, read_model

    fitted = read_model(model, jobs)
    texts = read_texts(corpus, **given(reading)) if is_text(corpus, reading) else None
    if texts is None:
        index = Index(fitted, read_documents(corpus, reading).corpus, blend)
    else:
        index = Index(fitted, texts.texts, blend, texts.ids)
    if query is None:
        hits = index.like(next((name for name in index.ids if str(name) == like), like), top)
    else:
        hits = index.search(query, top)
    facts = unknown_facts(Counter(index.unknown(query or "")))

    if as_json:
        print_json({"ids": hits["id"], "scores": hits["score"], "rows": hits.index} | facts)
    elif hits.empty:
        print("No document matches.")
    else:
        starts = [" ".join(texts.texts[j].split())[:EXCERPT] if texts else "" for j in hits.index]
        rows = zip(hits["id"], hits["score"].map("{:.3f}".format), starts, strict=True)
        print(table(["id", "score", "text" if texts else ""], rows))
