"""Functions that a user names or hands over: finding them, and checking what they are passed."""

import inspect
import pkgutil
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import cloudpickle

from . import checks


def find(what: str, value: Any, table: Mapping[str, Any], folder: Path = Path()) -> Any:
    """Return an entry of `table`, the object at an import path, or `value` if it is no string.

    A module is looked for among those installed, and then in `folder`.
    """
    if not isinstance(value, str):
        return value
    if value in table or not {".", ":"} & set(value):
        return table[checks.choice(what, value, table)]
    folder = folder.resolve()
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    try:
        found = pkgutil.resolve_name(value)
    except (ImportError, AttributeError, ValueError) as error:
        raise ValueError(f"cannot import the {what} {value!r}: {error}") from None
    module = inspect.getmodule(found)
    if module and Path(getattr(module, "__file__", None) or "").parent == folder:
        cloudpickle.register_pickle_by_value(module)  # a cluster does not have this file
    return found


def name_of(value: Any) -> str:
    """Return a short name for a string, a function, a partial, a class or an instance."""
    if isinstance(value, str):
        return value
    value = getattr(value, "func", value)
    return getattr(value, "__name__", type(value).__name__)


def parameters(function: Callable[..., Any], skip: int = 0) -> dict[str, Any]:
    """Return the named parameters after the first `skip`, with their defaults."""
    found = list(inspect.signature(function).parameters.values())[skip:]
    return {p.name: p.default for p in found if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}


def check_call(what: str, function: Any, given: Iterable[str], skip: int = 0) -> None:
    """Refuse a call with `skip` positional arguments and these keywords, if it would not bind."""
    if not callable(function):
        raise ValueError(f"{what} must be a name, an import path or a function; got {function!r}")
    signature, given = inspect.signature(function), dict.fromkeys(given)
    if all(p.kind != p.VAR_KEYWORD for p in signature.parameters.values()):
        for name in given:
            if not (known := parameters(function, skip)):
                raise ValueError(f"{what} takes no parameters; got {name!r}")
            checks.choice(f"parameter of {what}", name, known)
    try:
        signature.bind(*[None] * skip, **given)
    except TypeError as error:
        raise ValueError(f"cannot call {what}: {error}") from None
