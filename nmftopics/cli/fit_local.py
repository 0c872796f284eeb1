"""`fit` on one corpus in this process. Import this inside the command, since it loads NumPy."""

from pathlib import Path

import typer

from ..core import checks
from ..core.corpus import Corpus
from ..core.functions import check_call, parameters
from ..core.runtime.progress import progress
from ..core.runtime.threads import own_threads
from ..metrics.perplexity import perplexity
from ..recovery.base import Estimator
from ..recovery.gibbs.layout import check_limits
from ..recovery.methods import ESTIMATORS
from ..recovery.persistence.checkpoints import check_resumable, fit_with_checkpoints
from ..recovery.search.selection import Selection
from .fit_summary import SHARDED, Request, announce_corpus, model_facts
from .inputs import read_documents
from .printing import Facts
from .vectors import require_topics


def fit_local(
    request: Request, method: str, holdout: float | None, checkpoint: Path | None, every: float
) -> Facts:
    """Read the corpus, fit the method and save the model. Return the facts to print."""
    model = _estimator(method, request)
    if holdout is not None:
        require_topics(model, "--holdout")
    if checkpoint:
        check_resumable(model)
    whole = read_documents(request.files[0], request.reading, request.filtering).corpus
    test, train = (None, whole) if holdout is None else whole.split(holdout, request.seed)
    if test is not None and not test.counts.nnz:
        raise ValueError(f"--holdout {holdout:g} keeps out only empty documents; raise it")
    facts = announce_corpus(request, _counts(whole), whole.tokenizer)

    chosen = getattr(model, "n_components", None) == "auto"
    if chosen and type(model)().n_components != "auto":
        model.n_components = _number_of_topics(train, request)
    if checkpoint:
        if checkpoint.exists():
            typer.echo(f"Found the checkpoint {checkpoint}", err=True)
        fit_with_checkpoints(model, train, checkpoint, every)
    else:
        model.fit(train)
    if request.out:
        model.save(request.out)
        if checkpoint:  # without a saved model, it is all that is left of the work
            checkpoint.unlink(missing_ok=True)

    shares = model.C_ @ train.lengths / train.lengths.sum() if hasattr(model, "B_") else None
    facts |= model_facts(request, model, method, chosen, shares)
    if test is not None:
        facts["heldout_documents"] = len(test)
        facts["heldout_perplexity"] = float(perplexity(model, test, n_jobs=request.jobs))
    return facts


def _estimator(method: str, request: Request) -> Estimator:
    cls = ESTIMATORS[checks.choice("method", method, [*ESTIMATORS, SHARDED])]
    settings = request.parameters
    if "n_components" in parameters(cls):
        settings = {"n_components": request.r or "auto", "random_state": request.seed} | settings
    elif request.r:
        raise ValueError(f"-r does not apply to {method}, which has a dimension for each term")
    check_call(method, cls, settings)
    return cls(**settings)


def _counts(corpus: Corpus) -> Facts:
    return {
        "documents": len(corpus),
        "terms": corpus.shape[1],
        "tokens": int(corpus.lengths.sum()),
        "empty_documents": int((corpus.lengths == 0).sum()),
        "dropped_terms": corpus.dropped_terms,
        "dropped_words": corpus.dropped_words,
    }


def _number_of_topics(corpus: Corpus, request: Request) -> int:
    """Return the default method's choice, for a method that cannot choose."""
    if not corpus.counts.nnz:
        raise ValueError("the corpus is empty: none of its documents has a token")
    check_limits(corpus)
    with own_threads(request.jobs) as workers, progress("Choosing r", None, "sweep") as bar:
        return Selection(corpus, request.seed, workers, bar).choose(None)
