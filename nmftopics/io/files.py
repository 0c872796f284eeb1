"""Open text files, gzipped or not, with errors that name the file."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


def plain_name(path: Path) -> str:
    """Return the file's name without `.gz`."""
    return path.stem if path.suffix.lower() == ".gz" else path.name


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """Open a UTF-8 file for reading, through gzip if its name ends in `.gz`."""
    opener = open if plain_name(path) == path.name else gzip.open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8 text ({error.reason}); save it as UTF-8") from None
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"{path} is cut off or is not valid gzip: {error}") from None


def damaged(path: Path, number: int, line: str, cause: str) -> ValueError:
    """Return the error for a bad line, counted from 1."""
    found = repr(line.strip()[:60]) if line else "the end of the file"
    return ValueError(f"{path}, line {number}: {cause}; found {found}")
