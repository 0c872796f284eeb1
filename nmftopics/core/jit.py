"""The one way that kernels are compiled, and where the results are kept."""

import hashlib
import inspect
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from numbers import Number
from pathlib import Path
from typing import Any

import numba
import platformdirs

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_config: Any = numba.config


def kernel(function: Callable[..., Any]) -> Any:
    """Compile `function` on first call, free of the GIL, and cache it on disk.

    Numba notices changes only in the function's own file. So its cache is pointed at a folder
    named by all that the function can take from other files too.
    """
    chosen = _config.CACHE_DIR
    if (home := _cache_home(chosen)) is None:
        return numba.njit(**_OPTIONS)(function)
    inputs = [_OPTIONS, _config.BOUNDSCHECK, *_inputs(sys.modules[function.__module__], set())]
    _config.CACHE_DIR = str(home / hashlib.sha256(repr(inputs).encode()).hexdigest()[:12])
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # the folder is another user's, or the disk is full
        return numba.njit(**_OPTIONS)(function)
    finally:
        _config.CACHE_DIR = chosen


@cache
def _cache_home(chosen: str) -> Path | None:
    """Return the first writable of NUMBA_CACHE_DIR, the package's folder and the user's cache."""
    own = Path(__file__).parents[1] / "__pycache__"
    for folder in filter(None, map(str, [chosen, own, platformdirs.user_cache_dir("nmftopics")])):
        with suppress(OSError):
            (home := Path(folder, "kernels")).mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=home).close()
            return home
    return None


def _inputs(module: Any, seen: set[Any]) -> Iterator[Any]:
    """Yield a module's source and constants, and those of the compiled modules that it imports."""
    seen.add(module)
    yield hashlib.sha256(Path(module.__file__).read_bytes()).digest()
    for name, value in vars(module).items():
        if name.isupper() and isinstance(value, Number):
            yield name, value
        elif (callable(value) or inspect.ismodule(value)) and value is not kernel:
            origin = inspect.getmodule(value)
            if origin and origin not in seen and _has_compiled_code(origin):
                yield from _inputs(origin, seen)


def _has_compiled_code(module: Any) -> bool:
    return vars(module).get("kernel") is kernel or module.__name__ == f"{__package__}.simd"
