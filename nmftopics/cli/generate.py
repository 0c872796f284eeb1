"""`nmftopics generate`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from ..io.protect import check_outputs
from .options import AsJson, Jobs, Seed, Settings, parse_settings
from .printing import print_json

_PLAIN = (".mtx", ".mm", ".uci", ".ldac", ".svmlight", ".csv", ".tsv", ".txt", ".gz")


def generate(
    recipe: Annotated[
        str, typer.Argument(metavar="FAMILY_OR_RECIPE", help="A name, or a TOML file of settings.")
    ],
    out: Annotated[
        Path, typer.Option("-o", "--out", metavar="FILE", help="The corpus with its truth.")
    ],
    d: Annotated[int | None, typer.Option("-d", help="Terms.")] = None,
    r: Annotated[int | None, typer.Option("-r", help="Topics.")] = None,
    n: Annotated[int | None, typer.Option("-n", help="Documents.")] = None,
    m: Annotated[int | None, typer.Option("-m", help="Tokens in a document.")] = None,
    settings: Settings = None,
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write the counts, B and C plainly.")
    ] = None,
    counts_format: Annotated[
        Literal["mtx", "uci", "ldac", "svmlight", "npz"], typer.Option(help="For --export.")
    ] = "mtx",
    matrix_format: Annotated[
        Literal["csv", "npy", "mtx"], typer.Option(help="For --export: B (d x r) and C (r x n).")
    ] = "csv",
    seed: Seed = 0,
    jobs: Jobs = -1,
    as_json: AsJson = False,
) -> None:
    """Draw a corpus from known topics, and save it with them.

    Families include idealized, anchored and lda. A wrong name lists them all, with the recipes.

    \b
    Examples:
      nmftopics generate lda -d 1000 -r 10 -n 2000 -m 100 --set alpha=0.05 -o data.npz
      nmftopics generate benchmark_rare -o data.npz --export plain
    """
    if out.suffix.lower() in _PLAIN:
        raise ValueError(
            f"a {out.suffix} file cannot hold the truth; give -o a name such as data.npz, "
            "and add --export DIR for plain files"
        )
    names = [f"corpus.{counts_format}", f"B.{matrix_format}", f"C.{matrix_format}"]
    plain = [export / name for name in names] if export else []
    check_outputs([out, *plain], [Path(recipe).expanduser()])
    sizes = {k: v for k, v in {"d": d, "r": r, "n": n, "m": m}.items() if v is not None}
    arguments: dict[str, Any] = {"family_or_recipe": recipe, "seed": seed, "n_jobs": jobs, **sizes}
    arguments |= parse_settings(settings)

    from ..generators import families
    from ..io.matrices import write_matrix
    from ..io.synthetic import save_synthetic
    from ..io.write import write_corpus

    data = families.generate(**arguments)
    save_synthetic(data, out)
    if plain:
        write_corpus(data.corpus, plain[0])
        write_matrix(data.B, plain[1])
        write_matrix(data.C, plain[2])

    (d, r), n, tokens = data.B.shape, len(data.corpus), int(data.corpus.lengths.sum())
    files = [str(path) for path in (out, *plain)]
    if as_json:
        facts = {"documents": n, "terms": d, "tokens": tokens, "n_components": r}
        return print_json(facts | {"seed": data.seed, "recipe": data.recipe, "files": files})
    print(f"Drew {n:,} documents with {tokens:,} tokens of {d:,} terms from {r:,} topics.")
    print("Saved", ", ".join(files))
