"""The one way that kernels are compiled, and where the results are kept."""

import hashlib
import inspect
import pickle
import secrets
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from numbers import Number
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
import platformdirs
from numba.core import caching, serialize, sigutils
from numba.core.base import BaseContext
from numba.core.compiler import CompileResult
from numba.core.types import Type

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_config: Any = numba.config


def kernel(function: Callable[..., Any]) -> Any:
    """Compile `function` on first call, free of the GIL, and cache it on disk.

    Numba notices changes only in the function's own file. So its cache is pointed at a folder
    named by all that the function can take from other files too.
    """
    compiled, chosen = numba.njit(**_OPTIONS)(function), _config.CACHE_DIR
    if (home := _cache_home(chosen)) is None:
        return compiled
    inputs = [_OPTIONS, _config.BOUNDSCHECK, *_inputs(sys.modules[function.__module__], set())]
    _config.CACHE_DIR = str(home / hashlib.sha256(repr(inputs).encode()).hexdigest()[:12])
    try:
        with suppress(RuntimeError):  # the folder is another user's, or the disk is full
            compiled._cache = _Cache(function)  # what `cache=True` does, with Numba's own class
    finally:
        _config.CACHE_DIR = chosen
    return compiled


class _Compressed(caching.CompileResultCacheImpl):
    """Compression brings a checksum. Damaged machine code would crash, or compute nonsense."""

    def reduce(self, result: CompileResult) -> bytes:
        return zlib.compress(serialize.dumps(super().reduce(result)), 1)

    def rebuild(self, context: BaseContext, payload: bytes) -> CompileResult:
        return super().rebuild(context, pickle.loads(zlib.decompress(payload)))


class _Cache(caching.FunctionCache):
    """Numba's cache, except that a file which cannot be read or written costs a compilation."""

    _impl_class = _Compressed

    def load_overload(
        self, signature: tuple[Type, ...], context: BaseContext
    ) -> CompileResult | None:
        try:
            found = super().load_overload(signature, context)
        except Exception:  # unpickling damaged bytes can raise anything
            with suppress(OSError):
                self.flush()  # saving reads the index, which may be the damaged file
            return None
        # After a failed write, the index can point to the code of another signature.
        wanted = tuple(sigutils.normalize_signature(signature)[0])
        return found if found and tuple(found.signature.args) == wanted else None

    def save_overload(self, signature: tuple[Type, ...], result: CompileResult) -> None:
        with suppress(Exception):
            super().save_overload(signature, result)


@cache
def _cache_home(chosen: str) -> Path | None:
    """Return the first writable of NUMBA_CACHE_DIR, the package's folder and the user's cache."""
    own = Path(__file__).parents[2] / "__pycache__"
    for folder in filter(None, map(str, [chosen, own, platformdirs.user_cache_dir("nmftopics")])):
        with suppress(OSError):
            (home := Path(folder, "kernels")).mkdir(parents=True, exist_ok=True)
            # On Windows, `tempfile` retries for hours where it may not write (cpython#66305).
            (probe := home / secrets.token_hex(8)).touch(exist_ok=False)
            probe.unlink()
            return home
    return None


def _inputs(module: ModuleType, seen: set[ModuleType]) -> Iterator[object]:
    """Yield a module's source and constants, and those of the compiled modules that it imports."""
    seen.add(module)
    yield hashlib.sha256(Path(inspect.getfile(module)).read_bytes()).digest()
    for name, value in vars(module).items():
        if name.isupper() and isinstance(value, Number):
            yield name, value
        elif (callable(value) or inspect.ismodule(value)) and value is not kernel:
            origin = inspect.getmodule(value)
            if origin and origin not in seen and _has_compiled_code(origin):
                yield from _inputs(origin, seen)


def _has_compiled_code(module: ModuleType) -> bool:
    return vars(module).get("kernel") is kernel or module.__name__ == f"{__package__}.simd"
