"""Name a piece of work by all that decides its result, so that a stale one is never reused."""

import hashlib
import inspect
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import partial
from importlib.metadata import version
from typing import Any

import joblib
import numpy as np
from scipy import sparse

from ..core import Corpus
from ..core.version import package

_LIBRARIES = {"numba": "numba", "numpy": "numpy", "scipy": "scipy", "sklearn": "scikit-learn"}


class Identities:
    """Digests of values, for one run."""

    def __init__(self) -> None:
        self._versions = [package(), *map(version, _LIBRARIES.values())]
        self._own: dict[str, list[object]] = {}
        self._met_own = False

    def of(self, value: object) -> tuple[str, bool]:
        """Return a digest, and whether `value` holds a user's code, whose changes it may miss."""
        self._met_own = False
        text = json.dumps([self._versions, value], default=self._plain, sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:32], self._met_own

    def _plain(self, value: Any) -> object:
        """Return what stands for a value that JSON cannot hold."""
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, np.ndarray) or sparse.issparse(value):
            return joblib.hash(value)
        if isinstance(value, Corpus):
            X, names = value.counts, (value.vocabulary, value.ids, value.labels)
            return [X.shape, X.indptr, X.indices, X.data, joblib.hash(names)]
        if isinstance(value, partial):
            return [value.func, value.args, value.keywords]
        if inspect.isclass(value) or inspect.isfunction(value):
            ours = str(value.__module__).partition(".")[0] in {"nmftopics", *_LIBRARIES}
            if ours and "<" not in value.__qualname__:
                return [value.__module__, value.__qualname__]
        elif hasattr(value, "get_params"):
            return [type(value), value.get_params(deep=False)]
        elif is_dataclass(value):
            return [type(value), [getattr(value, field.name) for field in fields(value)]]
        return self._describe_own(value)

    def _describe_own(self, value: Any) -> object:
        """Describe a user's code by its name, its source and the plain values that it holds.

        Objects that agree in all of those are told apart by the order in which they were met.
        """
        self._met_own = True
        code = value if hasattr(value, "__qualname__") else type(value)
        text = f"{code.__module__}.{code.__qualname__}"
        with suppress(OSError, TypeError):
            text += inspect.getsource(code)
        held = [cell.cell_contents for cell in getattr(value, "__closure__", None) or ()]
        held += getattr(value, "__defaults__", None) or ()
        held += getattr(value, "__dict__", {}).values() if code is not value else ()
        text += repr([item for item in held if isinstance(item, int | float | str)])
        alike = self._own.setdefault(text, [])
        if not any(value is other for other in alike):
            alike.append(value)
        return [text, [value is other for other in alike].index(True)]
