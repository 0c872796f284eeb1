"""Find and read TOML recipes: the shipped ones by name, any other by path."""

import os
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from . import checks

Kind = Literal["generators", "recovery"]
_PACKAGE = Path(__file__).resolve().parents[1]


def shipped(kind: Kind) -> dict[str, Path]:
    """Return the shipped recipes by name: package data in a wheel, top-level in a checkout."""
    folder = _PACKAGE / "data" / kind
    if not folder.is_dir():
        folder = _PACKAGE.parent / kind
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def is_recipe_file(source: object) -> bool:
    """Tell a recipe's path from its name: a path object, or text ending in `.toml` in any case."""
    return isinstance(source, os.PathLike) or (
        isinstance(source, str) and source.lower().endswith(".toml")
    )


def lowered(value: Any) -> Any:
    """Return a name in lower case, as families, parts and recipes have theirs."""
    return value.strip().lower() if isinstance(value, str) else value


def read_recipe(
    kind: Kind, source: Any, what: str = "recipe", also: Iterable[str] = ()
) -> dict[str, Any]:
    """Return the settings in a recipe. An unknown name is refused as a `what`, listing `also`."""
    if is_recipe_file(source):
        path = Path(source).expanduser()
    else:
        known = shipped(kind)
        path = known[checks.choice(what, lowered(source), [*also, *known])]
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise ValueError(f"cannot read the recipe {path}: {error.strerror}") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise ValueError(f"the recipe {path} is not valid TOML: {error}") from None
    if not settings:
        raise ValueError(f"the recipe {path} is empty: it has no settings")
    return settings
