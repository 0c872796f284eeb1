"""What `fit` prints for people."""

from .printing import NOT_CONVERGED, Facts, printable, table


def describe_corpus(facts: Facts) -> str:
    """Return what was read, and what was filtered out."""
    text = (
        "Read {documents:,} documents with {tokens:,} tokens of {terms:,} terms.\n"
        "Filtering dropped {dropped_terms:,} terms; {empty_documents:,} documents are left empty."
    ).format(**facts)
    if facts["stop_lists"] or facts["dropped_words"]:
        text += f"\nStop list: {', '.join(facts['stop_lists']) or 'none'}."
    if facts["dropped_words"]:
        text += f" Commonest words removed: {printable(' '.join(facts['dropped_words']))}"
    return text


def describe_fit(facts: Facts) -> str:
    """Return the topics, their scores, and where the model went."""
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
