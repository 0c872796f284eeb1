"""What both kinds of `fit` share: the request, and the account of the corpus and the model."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .options import Filtering, Reading
from .printing import NOT_CONVERGED, Facts, printable, table, top_words

if TYPE_CHECKING:
    import numpy as np

    from ..core.text.tokenizer import Tokenizer
    from ..recovery.base import Estimator

SHARDED = "distributed"  # the name of the method that fits over shards


class Request(NamedTuple):
    """The options of `fit` that apply with or without shards. `parameters` are the method's."""

    files: list[Path]
    reading: Reading
    filtering: Filtering
    r: int | None
    seed: int
    jobs: int
    parameters: dict[str, object]
    out: Path | None
    words: int
    as_json: bool


def announce_corpus(request: Request, counts: Facts, tokenizer: "Tokenizer | None") -> Facts:
    """Say what was read and what was filtered out, unless JSON is wanted. Return those facts."""
    facts = counts | {"stop_lists": _stop_lists(tokenizer, request.filtering)}
    text = (
        "Read {documents:,} documents with {tokens:,} tokens of {terms:,} terms.\n"
        "Filtering dropped {dropped_terms:,} terms; {empty_documents:,} documents are left empty."
    ).format(**facts)
    if facts["stop_lists"] or facts["dropped_words"]:
        text += f"\nStop list: {', '.join(facts['stop_lists']) or 'none'}."
    if facts["dropped_words"]:
        text += f" Commonest words removed: {printable(' '.join(facts['dropped_words']))}"
    if not request.as_json:
        print(text, flush=True)
    return facts


def model_facts(
    request: Request, model: "Estimator", method: str, chosen: bool, shares: "np.ndarray | None"
) -> Facts:
    """Return facts about a fitted model. `shares` are its topics' shares of the tokens, if any."""
    from ..metrics.fit import converged

    facts = {
        "method": method,
        "n_components": model.n_components_,
        "chosen": chosen,
        "converged": converged(model),
        "model": str(request.out) if request.out else None,
    }
    if shares is not None:
        likeliest = top_words(model.B_, model.vocabulary_, request.words)
        characteristic = top_words(model.B_, model.vocabulary_, request.words, shares)
        facts["topics"] = [
            {"topic": k, "share": share, "words": likeliest[k], "characteristic": characteristic[k]}
            for k, share in enumerate(shares)
        ]
    return facts


def describe_fit(facts: Facts) -> str:
    """Return the facts about a fit, for people."""
    note = " (their number was chosen; -r sets it)" if facts["chosen"] else ""
    kind = "topics" if "topics" in facts else "dimensions"
    lines = [f"Fitted {facts['n_components']:,} {kind} with {facts['method']}{note}."]
    if facts["converged"] is False:
        lines.append(NOT_CONVERGED)
    lines.append("")
    rows = [
        (topic["topic"], f"{topic['share']:.1%}", " ".join(map(str, topic["characteristic"])))
        for topic in facts.get("topics", ())
    ]
    if rows:
        ranked = "Words are ranked by their excess over the corpus; --json also has the likeliest."
        lines += [table(["topic", "share", "top words"], rows), f"{ranked}\n" * (len(rows) > 1)]
    if "B_l1" in facts:
        lines.append(
            f"L1 error against the recipe's B: {facts['B_l1']:.4f}; "
            f"{facts['B_l1_worst']:.4f} for the worst topic."
        )
    if "heldout_perplexity" in facts:
        lines.append(
            f"Held-out perplexity: {facts['heldout_perplexity']:,.1f}, on "
            f"{facts['heldout_documents']:,} documents that the model was not fitted to."
        )
    saved = f"Saved {facts['model']}" if facts["model"] else "Not saved: -o MODEL would keep it."
    return "\n".join([*lines, saved])


def _stop_lists(tokenizer: "Tokenizer | None", filtering: Filtering) -> list[str]:
    """Return the languages or the file whose stop words were removed."""
    asked = filtering.stop_words or "auto"
    if tokenizer and (tokenizer.lists or asked.lower() == "auto"):
        return tokenizer.lists
    return [] if asked.lower() in ("auto", "none") else [asked]
