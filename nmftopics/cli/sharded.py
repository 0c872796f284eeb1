"""`fit` over shards. Import this inside the command, since it loads NumPy."""

from pathlib import Path
from typing import Any

from ..core.functions import check_call
from ..core.recipes import is_recipe_file, shipped
from ..distributed.estimator import DistributedLDA
from ..distributed.sources import FileShards, RecipeShards, Shards
from ..generators.families import FAMILIES
from ..io.files import option
from ..metrics.recovery import recovery_error


def fit_shards(
    paths: list[Path], n_shards: int | None, options: dict[str, Any], settings: dict[str, Any]
) -> tuple[DistributedLDA, dict[str, Any]]:
    """Fit files, read with `options`, or a recipe. Return the model and facts to print."""
    check_call("distributed", DistributedLDA, settings)
    if settings["n_components"] is None:
        raise ValueError("a fit over shards cannot choose the number of topics; give -r")
    shards = _shards(paths, settings.get("n_shards", n_shards), options, settings["random_state"])
    model = DistributedLDA(**settings).fit(shards)
    facts: dict[str, Any] = model.census_ | {"shards": model.n_shards_}
    if isinstance(shards, RecipeShards):
        error = recovery_error(shards.B, model.B_)
        facts |= {"B_l1": error.B_l1, "B_l1_worst": error.B_l1_worst}
    return model, facts


def _shards(paths: list[Path], n_shards: int | None, options: dict[str, Any], seed: int) -> Shards:
    path, name = paths[0], str(paths[0])
    named = name in [*FAMILIES, *shipped("generators")] and not path.exists()
    if len(paths) > 1 or not (named or is_recipe_file(name)):
        if options.get("vocabulary") == "none":
            options["vocabulary"] = False
        return FileShards(paths, n_shards, **options)
    if options:
        raise ValueError(f"{option(min(options))} does not apply to {name}, a recipe")
    return RecipeShards(name, n_shards, seed=seed)
