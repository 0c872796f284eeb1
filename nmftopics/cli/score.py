"""`nmftopics score`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from .options import AsJson, CorpusFile, Jobs, Reading, grouped
from .printing import print_json, table

ERRORS = {
    "B_l1": "mean L1 error of the true topics: 0 is exact, 2 is disjoint or missed",
    "B_l1_worst": "the worst topic's",
    "B_l1_symmetric": "the mean when a spurious topic also costs 2",
    "B_l2": "mean Euclidean distance",
    "B_hellinger": "mean Hellinger distance",
    "C_l1": "mean L1 error of the documents' mixtures",
    "C_l1_worst": "the worst document's",
}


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
    from .scoring import measure

    facts = measure(model, corpus, mixtures, reading, jobs)
    if as_json:
        print_json(facts)
    elif "subspace_angle" in facts:
        print(f"Angle to the true subspace: {facts['subspace_angle']:.4f} radians, from 0 to 1.57")
    else:
        print(_errors(facts) if "B_l1" in facts else _scores(facts))


def _errors(facts: dict[str, Any]) -> str:
    rows = [(k, f"{facts[k]:.4f}", text) for k, text in ERRORS.items() if facts[k] is not None]
    lines = [table(["measure", "value", "meaning"], rows)]
    for key, text in (("missed", "True topics missed"), ("spurious", "Spurious topics")):
        if facts[key]:
            lines.append(f"{text}: {', '.join(map(str, facts[key]))}")
    if facts["C_from"] == "fold-in":
        lines.append("The model was fitted to other documents, so C is by fold-in.")
    return "\n".join(lines)


def _scores(facts: dict[str, Any]) -> str:
    rows = [
        (topic["topic"], f"{topic['coherence']:.3f}", " ".join(map(str, topic["words"])))
        for topic in facts["topics"]
    ]
    how = "under the given C" if facts["C_from"] else "by document completion"
    lines = [
        table(["topic", "coherence", "likeliest words"], rows) + "\n",
        f"Perplexity: {facts['perplexity']:,.1f}, on {facts['tokens']:,} tokens {how}",
        f"Coherence: {facts['coherence']:.3f}, the mean NPMI of the top words, from -1 to 1",
    ]
    if facts["on_training"]:
        lines.append("These scores are on the training corpus; `fit --holdout` scores unseen text.")
    return "\n".join(lines)
