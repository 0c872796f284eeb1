"""What it takes to rebuild a shard: the last checkpoint and the calls since. It is kept on disk."""

import tempfile
from collections.abc import Iterator


class History:
    """Each shard's saved state, and the calls since with the hashes of the shards' replies."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115  (nameless, so a kill leaves nothing)
        self._saved: dict[int, tuple[int, int]] = {}
        self._calls: list[tuple[tuple[int, int], list[str] | None]] = []

    def save(self, number: int, state: bytes) -> None:
        """Keep a shard's state."""
        self._saved[number] = self._write(state)

    def saved(self, number: int) -> bytes:
        """Return a shard's state: no bytes before the first checkpoint."""
        return self._read(*self._saved.get(number, (0, 0)))

    def add(self, call: bytes, hashes: list[str] | None) -> None:
        """Keep a call."""
        self._calls.append((self._write(call), hashes))

    def calls(self) -> Iterator[tuple[bytes, list[str] | None]]:
        """Yield the calls in order, one in memory at a time."""
        return ((self._read(*place), hashes) for place, hashes in self._calls)

    def close(self) -> None:
        """Give back the disk space."""
        self._file.close()

    def _write(self, data: bytes) -> tuple[int, int]:
        return self._file.seek(0, 2), self._file.write(data)

    def _read(self, start: int, size: int) -> bytes:
        self._file.seek(start)
        return self._file.read(size)
