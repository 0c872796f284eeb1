"""`fit` over shards. Import this inside the command, since it loads NumPy."""

from types import SimpleNamespace
from typing import Any

from ..core.functions import check_call
from ..core.recipes import is_recipe_file, shipped
from ..distributed.estimator import DistributedLDA
from ..distributed.sources import FileShards, RecipeShards, Shards
from ..generators.families import FAMILIES
from ..io.files import option
from ..metrics.evaluate import evaluate
from ..metrics.fit import Fit
from .fit_summary import SHARDED, Request, announce_corpus, model_facts
from .options import given
from .printing import Facts


def fit_sharded(
    request: Request, n_shards: int | None, scheduler: str | None, every: float
) -> Facts:
    """Fit files or a recipe over shards, and save the model. Return the facts to print."""
    settings: dict[str, Any] = {"n_components": request.r, "random_state": request.seed}
    settings |= {"scheduler": scheduler, "checkpoint_every": every} | request.parameters
    check_call(SHARDED, DistributedLDA, settings)
    if settings["n_components"] is None:
        raise ValueError("a fit over shards cannot choose the number of topics; give -r")
    shards = _shards(request, settings.get("n_shards", n_shards), settings["random_state"])
    model = DistributedLDA(**settings).fit(shards)
    if request.out:
        model.save(request.out)
    facts: Facts = model.census_ | {"shards": model.n_shards_}
    if isinstance(shards, RecipeShards):
        facts |= evaluate(SimpleNamespace(B=shards.B), Fit(model.B_), ["B_l1", "B_l1_worst"]).values
    facts = announce_corpus(request, facts, model.tokenizer_)
    return facts | model_facts(request, model, SHARDED, False, model.shares_)


def _shards(request: Request, n_shards: int | None, seed: int) -> Shards:
    paths, options = request.files, given(request.reading, request.filtering)
    name = str(paths[0])
    named = name in [*FAMILIES, *shipped("generators")] and not paths[0].exists()
    if len(paths) > 1 or not (named or is_recipe_file(name)):
        return FileShards(paths, n_shards, **options)
    if options:
        raise ValueError(f"{option(min(options))} does not apply to {name}, a recipe")
    return RecipeShards(name, n_shards, seed=seed)
