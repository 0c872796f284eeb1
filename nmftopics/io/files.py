"""Open text files, gzipped or not, with errors that name the file."""

import gzip
import importlib
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import IO, TypeVar

Value = TypeVar("Value")


def plain_name(path: Path) -> str:
    """Return the file's name without `.gz`."""
    return path.stem if path.suffix.lower() == ".gz" else path.name


def suffix_of(path: Path) -> str:
    """Return the file's suffix before any `.gz`, in lower case."""
    return Path(plain_name(path)).suffix.lower()


def gzipped(path: Path) -> bool:
    """Tell whether a file's name ends in `.gz`."""
    return plain_name(path) != path.name


def beside(path: Path, names: list[str]) -> Path | None:
    """Return the first of these files in the folder of `path`, preferring its compression."""
    endings = (".gz", "") if gzipped(path) else ("", ".gz")
    candidates = (path.with_name(name + ending) for name in names for ending in endings)
    return next(filter(Path.is_file, candidates), None)


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[IO[str]]:
    """Open a file for reading, as UTF-8 by default, through gzip if its name ends in `.gz`."""
    opener = gzip.open if gzipped(path) else open
    try:
        file = opener(path, "rt", encoding=encoding or "utf-8-sig")
    except LookupError:
        raise ValueError(f"{option('encoding')} names no text encoding: {encoding!r}") from None
    try:
        with file:
            yield file
    except UnicodeError as error:
        raise _undecodable(str(path), encoding, error) from None
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"{path} is cut off or is not valid gzip: {error}") from None


@contextmanager
def open_binary(path: Path, what: str) -> Iterator[IO[bytes] | gzip.GzipFile]:
    """Open a file for a library to parse. Whatever that raises means that the file is bad."""
    with (gzip.open if gzipped(path) else open)(path, "rb") as file:
        try:
            yield file
        except Exception as error:  # the libraries document no list of them
            raise ValueError(f"{path} is damaged, or is not {what}: {error}") from None


@contextmanager
def errors_in(where: object) -> Iterator[None]:
    """Put a file's name before the message of any ValueError that the block raises."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{where}: {error}") from None


def library(name: str, extra: str, path: Path) -> ModuleType:
    """Import the optional library that reads a file, or name the extra that installs it."""
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise ValueError(
            f"reading {path} needs the extra {extra!r}: pip install 'nmftopics[{extra}]' ({error})"
        ) from None


def read_text(path: Path, encoding: str | None = None) -> str:
    """Return a whole file, with every kind of line end as a newline."""
    with open_text(path, encoding) as file:
        try:
            text = file.read()
        except UnicodeDecodeError as error:
            number = error.object.count(b"\n", 0, error.start) + 1
            raise _undecodable(f"{path}, line {number},", encoding, error) from None
    if (at := text.find("\0")) >= 0:
        number = text.count("\n", 0, at) + 1
        raise _undecodable(f"{path}, line {number},", encoding, "it holds a zero byte")
    return text.removeprefix("\ufeff")  # a named encoding such as utf-8 leaves the mark in


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """Return a file's lines, blank ones included."""
    text = read_text(path, encoding)
    if not text.strip():
        raise ValueError(f"{path} is empty")
    return text.removesuffix("\n").split("\n")


def composed(value: Value) -> Value | str:
    """Return a string in NFC, as tokens are, so that names which look alike match."""
    return unicodedata.normalize("NFC", value) if isinstance(value, str) else value


def composed_words(words: list[str]) -> list[str]:
    """Return distinct words in NFC, unless that would make two of them one."""
    if "".join(words).isascii():
        return words
    normal = list(map(composed, words))
    return normal if len(set(normal)) == len(words) else words


def option(name: str, *values: object) -> str:
    """Spell an option for Python and for the command line: `rows='terms' / --rows terms`."""
    flag = f"--{name.replace('_', '-')}"
    spelt = [f"{name}={value!r} / {flag} {value}" for value in values]
    return " or ".join(spelt) or f"{name}= / {flag}"


def _undecodable(where: str, encoding: str | None, cause: object) -> ValueError:
    return ValueError(
        f"{where} is not {encoding or 'UTF-8'} text ({getattr(cause, 'reason', cause)}); save it "
        f"as UTF-8, or name its encoding with {option('encoding')}, such as cp1252 or utf-16"
    )


def listed(names: Iterable[str]) -> str:
    """Spell the first names of a list, for a message."""
    shown = [repr(name if len(name) <= 30 else f"{name[:30]}…") for name in islice(names, 21)]
    return ", ".join(shown[:20]) + ", …" * (len(shown) > 20)


def damaged(path: Path, number: int, line: str | None, cause: str) -> ValueError:
    """Return the error for a bad line, counted from 1. None stands for a missing line."""
    found = "the end of the file" if line is None else repr(line.strip()[:60])
    return ValueError(f"{path}, line {number}: {cause}; found {found}")
