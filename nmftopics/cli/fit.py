"""`nmftopics fit`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from .options import AsJson, Filtering, Jobs, Reading, Seed, given, grouped, parse_settings
from .outputs import check_outputs, corpus_files
from .printing import print_json, printable, table, top_words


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
    check_outputs([out, checkpoint], corpus_files(files, reading, filtering))
    if len(files) > 1 or scheduler is not None or shards or method == _SHARDED:
        other = None if method == _SHARDED else method
        for flag, value in {"method": other, "holdout": holdout, "checkpoint": checkpoint}.items():
            if value is not None:
                raise ValueError(
                    f"--{flag} {value} does not apply to a fit over shards, which several files, "
                    "--scheduler or --shards ask for"
                )
        from .sharded import fit_shards

        known: dict[str, Any] = {"n_components": r, "random_state": seed, "n_jobs": jobs}
        known |= {"scheduler": scheduler, "checkpoint_every": checkpoint_every}
        known |= parse_settings(settings)
        model, facts = fit_shards(files, shards, given(reading) | given(filtering), known)
        if out:
            model.save(out)
        facts["stop_lists"] = _stop_lists(model.tokenizer_, filtering)
        if not as_json:
            print(_reading(facts))
        facts |= _model_facts(model, _SHARDED, False, out) | _topics(model, model.shares_, words)
        return (print_json if as_json else _print)(facts)
    method = method or "topic_model"

    from ..metrics.perplexity import perplexity
    from ..recovery.persistence.checkpoints import check_resumable, fit_with_checkpoints
    from .inputs import read_documents
    from .vectors import require_topics

    model = _estimator(method, r, seed, {"n_jobs": jobs} | parse_settings(settings))
    if holdout is not None:
        require_topics(model, "--holdout")
    if checkpoint:
        check_resumable(model)
    whole = read_documents(files[0], reading, filtering).corpus
    test, train = (None, whole) if holdout is None else whole.split(holdout, seed)
    if test is not None and not test.counts.nnz:
        raise ValueError(f"--holdout {holdout:g} keeps out only empty documents; raise it")
    facts = _corpus_facts(whole) | {"stop_lists": _stop_lists(whole.tokenizer, filtering)}
    if not as_json:
        print(_reading(facts), flush=True)

    chosen = getattr(model, "n_components", None) == "auto"
    if chosen and type(model)().n_components != "auto":
        model.n_components = _number_of_topics(train, seed, jobs)
    if checkpoint:
        if checkpoint.exists():
            typer.echo(f"Found the checkpoint {checkpoint}", err=True)
        fit_with_checkpoints(model, train, checkpoint, checkpoint_every)
    else:
        model.fit(train)
    if out:
        model.save(out)
    if checkpoint and out:  # otherwise it is all that is left of the work
        checkpoint.unlink(missing_ok=True)

    facts |= _model_facts(model, method, chosen, out)
    if hasattr(model, "B_"):
        facts |= _topics(model, model.C_ @ train.lengths / train.lengths.sum(), words)
    if test is not None:
        facts["heldout_documents"] = len(test)
        facts["heldout_perplexity"] = float(perplexity(model, test, n_jobs=jobs))
    (print_json if as_json else _print)(facts)


_SHARDED = "distributed"
_READ = (
    "Read {documents:,} documents with {tokens:,} tokens of {terms:,} terms.\n"
    "Filtering dropped {dropped_terms:,} terms; {empty_documents:,} documents are left empty."
)


def _corpus_facts(corpus: Any) -> dict[str, Any]:
    return {
        "documents": len(corpus),
        "terms": corpus.shape[1],
        "tokens": int(corpus.lengths.sum()),
        "empty_documents": int((corpus.lengths == 0).sum()),
        "dropped_terms": corpus.dropped_terms,
        "dropped_words": corpus.dropped_words,
    }


def _stop_lists(tokenizer: Any, filtering: Filtering) -> list[str]:
    """Return the languages or the file whose stop words were removed."""
    asked = filtering.stop_words or "auto"
    if tokenizer and (tokenizer.lists or asked.lower() == "auto"):
        return tokenizer.lists
    return [] if asked.lower() in ("auto", "none") else [asked]


def _reading(facts: dict[str, Any]) -> str:
    lines = [_READ.format(**facts)]
    if facts["stop_lists"] or facts["dropped_words"]:
        lines.append(f"Stop list: {', '.join(facts['stop_lists']) or 'none'}.")
    if facts["dropped_words"]:
        lines[-1] += f" Commonest words removed: {printable(' '.join(facts['dropped_words']))}"
    return "\n".join(lines)


def _model_facts(model: Any, method: str, chosen: bool, out: Path | None) -> dict[str, Any]:
    return {
        "method": method,
        "n_components": model.n_components_,
        "chosen": chosen,
        "converged": getattr(model, "converged_", None),  # None for a method that does not iterate
        "model": str(out) if out else None,
    }


def _topics(model: Any, shares: Any, words: int) -> dict[str, Any]:
    likely, telling = (top_words(model.B_, model.vocabulary_, words, s) for s in (None, shares))
    topics = [
        {"topic": k, "share": share, "words": likely[k], "characteristic": telling[k]}
        for k, share in enumerate(shares)
    ]
    return {"topics": topics}


def _estimator(method: str, r: int | None, seed: int, settings: dict[str, Any]) -> Any:
    from ..core import checks
    from ..core.functions import check_call, parameters
    from ..recovery.methods import ESTIMATORS

    cls = ESTIMATORS[checks.choice("method", method, [*ESTIMATORS, _SHARDED])]
    if "n_components" in parameters(cls):
        settings = {"n_components": r or "auto", "random_state": seed} | settings
    elif r:
        raise ValueError(f"-r does not apply to {method}, which has a dimension for each term")
    check_call(method, cls, settings)
    return cls(**settings)


def _number_of_topics(corpus: Any, seed: int, jobs: int) -> int:
    """Return the default method's choice, for a method that cannot choose."""
    from ..core.runtime.progress import progress
    from ..core.runtime.threads import own_threads
    from ..recovery.gibbs.layout import check_limits
    from ..recovery.search.selection import Selection

    if not corpus.counts.nnz:
        raise ValueError("the corpus is empty: none of its documents has a token")
    check_limits(corpus)
    with own_threads(jobs) as workers, progress("Choosing r", None, "sweep") as bar:
        return Selection(corpus, seed, workers, bar).choose(None)


def _print(facts: dict[str, Any]) -> None:
    note = " (their number was chosen; -r sets it)" * facts["chosen"]
    kind = "topics" if "topics" in facts else "dimensions"
    print(f"Fitted {facts['n_components']:,} {kind} with {facts['method']}{note}.")
    if facts["converged"] is not None and not facts["converged"]:
        print("The fit did not converge: it reached its limit on iterations first.")
    print()
    rows = [
        (topic["topic"], f"{topic['share']:.1%}", " ".join(map(str, topic["characteristic"])))
        for topic in facts.get("topics", ())
    ]
    if rows:
        print(table(["topic", "share", "top words"], rows))
        ranked = "Words are ranked by their excess over the corpus; --json also has the likeliest."
        print(f"{ranked}\n" * (len(rows) > 1))
    if "B_l1" in facts:
        error = "L1 error against the recipe's B: {B_l1:.4f}; {B_l1_worst:.4f} for the worst topic."
        print(error.format(**facts))
    if "heldout_perplexity" in facts:
        held = "Held-out perplexity: {heldout_perplexity:,.1f}, on {heldout_documents:,} documents"
        print(held.format(**facts), "that the model was not fitted to.")
    print(f"Saved {facts['model']}" if facts["model"] else "Not saved: -o MODEL would keep it.")
