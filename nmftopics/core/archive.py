"""The one file format of models, synthetic corpora and checkpoints: a zip of arrays plus JSON.

Nothing is pickled, and nothing that a file names is imported. docs/files.md gives the layout.
"""

import dataclasses
import json
import math
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.lib.format import read_array, write_array

from .. import __version__
from . import checks
from .text.tokenizer import Tokenizer

VERSION = 2
MANIFEST = "nmftopics.json"
_NAME_AT = 30  # where a zip file has the name of its first member
# What zipfile, json, NumPy and our own readers raise for bytes that are not what they should be.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError),
    *(ValueError, LookupError, TypeError, AttributeError),
)


def write_archive(file: BinaryIO, kind: str, content: Mapping[str, Any]) -> None:
    """Write `content` to a file from `io.output`. The same content gives the same bytes."""
    arrays: dict[int, tuple[str, np.ndarray]] = {}

    def keep(array: np.ndarray) -> str:
        return arrays.setdefault(id(array), (f"{len(arrays)}.npy", array))[0]

    manifest = {"version": VERSION, "kind": kind, "written_by": __version__}
    text = json.dumps(manifest | {"content": encode(content, keep)}, allow_nan=False)
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(MANIFEST), text, zipfile.ZIP_DEFLATED)
        for name, array in arrays.values():
            with archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as member:
                write_array(member, array, allow_pickle=False)


def read_archive(path: Path, kind: str, build: Callable[[Any], Any] = dict) -> Any:
    """Return `build(content)`. If that fails, the file is named as damaged."""
    if (found := kind_of(path)) != kind:
        path.open("rb").close()  # a missing file or a folder is named as that
        instead = f"; it holds a {found}" if found else ""
        raise ValueError(f"{path} is not a {kind} saved by nmftopics{instead}")
    with _damage_named(path), zipfile.ZipFile(path) as archive:
        checks.fits_in_memory("it", sum(member.file_size for member in archive.infolist()))
        manifest = json.loads(archive.read(MANIFEST))
        content = _decode(manifest["content"], archive, manifest["version"])
        if kind == "model" and manifest["version"] == 1 and content["fitted"].get("vocabulary_"):
            # A model of counts had no tokeniser, and took that version's plain one for new texts.
            fitted = content["fitted"]
            fitted["tokenizer_"] = fitted.get("tokenizer_") or Tokenizer(version=1)
        return build(content)


def kind_of(path: Path) -> str | None:
    """Return what an archive holds, or None for any other file. One that is cut off is refused."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        head = file.read(_NAME_AT + len(MANIFEST))
    if not (head.startswith(b"PK") and head.endswith(MANIFEST.encode())):
        return None
    with _damage_named(path), zipfile.ZipFile(path) as archive:
        manifest = json.loads(archive.read(MANIFEST))
        version, kind = manifest["version"], manifest.get("kind")
    if version not in range(1, VERSION + 1):
        raise ValueError(
            f"{path} has format version {version!r}, and nmftopics {__version__} reads only "
            f"versions 1 to {VERSION}; upgrade nmftopics"
        )
    return kind


def encode(value: Any, keep: Callable[[np.ndarray], Any]) -> Any:
    """Return `value` as JSON holds it. What JSON lacks becomes {tag: data}; `keep` names arrays."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": repr(value)}
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | range):
        return [encode(item, keep) for item in value]
    if isinstance(value, tuple):
        return {"tuple": encode(list(value), keep)}
    if isinstance(value, Mapping) and all(isinstance(name, str) for name in value):
        return {"dict": {name: encode(item, keep) for name, item in value.items()}}
    if isinstance(value, Tokenizer):
        return {"tokenizer": encode(dataclasses.asdict(value), keep)}
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        if array.dtype.hasobject:
            return {"objects": encode(array.tolist(), keep)}
        return {"array": keep(array)}
    raise ValueError(f"a {type(value).__name__} cannot be stored without pickle")


def storable(value: object) -> bool:
    """Tell whether an archive can hold `value`. It cannot hold a function."""
    try:
        encode(value, id)
    except ValueError:
        return False
    return True


def _decode(tree: Any, archive: zipfile.ZipFile, version: int) -> Any:
    arrays: dict[str, np.ndarray] = {}

    def array(name: str) -> np.ndarray:
        if name not in arrays:
            with archive.open(name) as member:
                arrays[name] = read_array(member, allow_pickle=False)
                if member.read(1):  # zipfile tests the checksum only at the end
                    raise ValueError(f"{name} is longer than its header says")
        return arrays[name]

    tags: dict[str, Callable[[Any], Any]] = {
        "array": array,
        "dict": lambda data: {name: walk(item) for name, item in data.items()},
        "float": float,
        "objects": lambda data: np.array(walk(data), dtype=object),
        "tokenizer": lambda data: Tokenizer(**{"version": version} | walk(data)),
        "tuple": lambda data: tuple(walk(data)),
    }

    def walk(node: Any) -> Any:
        if isinstance(node, dict):
            [(tag, data)] = node.items()
            return tags[tag](data)
        return [walk(item) for item in node] if isinstance(node, list) else node

    return walk(tree)


@contextmanager
def _damage_named(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise ValueError(f"{path} is cut off or damaged: {error}") from None
