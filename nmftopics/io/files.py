"""Open text files, gzipped or not, with errors that name the file."""

import gzip
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any


def plain_name(path: Path) -> str:
    """Return the file's name without `.gz`."""
    return path.stem if path.suffix.lower() == ".gz" else path.name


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


def one_each(path: Path, n: int, encoding: str | None = None) -> list[str]:
    """Return the ids or labels of n documents, from a file of one a line."""
    values = [line.strip() for line in read_lines(path, encoding)]
    while len(values) > n and not values[-1]:
        values.pop()
    if len(values) != n:
        raise ValueError(f"{path} has {len(values):,} lines, but there are {n:,} documents")
    return values


def composed(value: Any) -> Any:
    """Return a string in NFC, as tokens are, so that names which look alike match."""
    return unicodedata.normalize("NFC", value) if isinstance(value, str) else value


def composed_words(words: list[str]) -> list[str]:
    """Return distinct words in NFC, unless that would make two of them one."""
    if "".join(words).isascii():
        return words
    normal = list(map(composed, words))
    return normal if len(set(normal)) == len(words) else words


def option(name: str, *values: Any) -> str:
    """Spell an option for Python and for the command line: `rows='terms' / --rows terms`."""
    flag = f"--{name.replace('_', '-')}"
    spelt = [f"{name}={value!r} / {flag} {value}" for value in values]
    return " or ".join(spelt) or f"{name}= / {flag}"


def _undecodable(where: str, encoding: str | None, cause: Any) -> ValueError:
    return ValueError(
        f"{where} is not {encoding or 'UTF-8'} text ({getattr(cause, 'reason', cause)}); save it "
        f"as UTF-8, or name its encoding with {option('encoding')}, such as cp1252 or utf-16"
    )


def damaged(path: Path, number: int, line: str, cause: str) -> ValueError:
    """Return the error for a bad line, counted from 1."""
    found = repr(line.strip()[:60]) if line else "the end of the file"
    return ValueError(f"{path}, line {number}: {cause}; found {found}")
