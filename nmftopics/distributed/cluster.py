"""Shards on Dask workers, rebuilt when a worker is lost.

A shard's state is a function of its source and of the calls that changed it. So a lost shard is
read or drawn again elsewhere, given its last checkpoint, and sent the calls since. The others wait.
"""

import math
import pickle
import time
import uuid
import warnings
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import cloudpickle

from ..core import even_spans
from . import host
from .connection import checked_workers
from .history import History
from .pool import Pool, Source, Step

if TYPE_CHECKING:
    from distributed import Client

MOST_LOSSES = 10  # in a row, with no step completed
SAVED_AT_ONCE = 8  # shards whose checkpoints are in memory here
Replies = dict[int, tuple[bytes, str]]


class Cluster(Pool):
    """A pool on the workers of a Dask client, with a checkpoint `every` so many seconds.

    `sent` and `received` count the bytes of calls, once for each worker, and of replies.
    """

    def __init__(self, sources: list[Source], client: "Client", every: float) -> None:
        self._sources, self._client, self._every = sources, client, every
        self._name = uuid.uuid4().hex
        self._homes: dict[int, str] = {}
        self._leases: dict[str, Any] = {}
        self._lasting: list[tuple[bytes, list[str]]] = []
        self._known = set(checked_workers(client))
        self._history, self._joined, self._due = History(), False, time.monotonic() + every
        self.sent = self.received = 0
        self._connected = True
        if len(self._known) > len(self):
            warnings.warn(
                f"with {len(self):,} shard(s), some of the {len(self._known):,} workers are idle; "
                "raise n_shards= / --shards",
                stacklevel=1,
            )

    def __len__(self) -> int:
        return len(self._sources)

    def close(self) -> None:
        """Free the workers' memory and this machine's disk."""
        self._history.close()
        with suppress(OSError):  # the scheduler is gone
            self._run(host.keep_only, {})
        self._leases.clear()

    def ask(self, step: Step, *arguments: Any) -> list[Any]:
        replies = self._complete(pickle.dumps((step, arguments)), range(len(self)), hashed=False)
        return [pickle.loads(replies.pop(s)[0]) for s in range(len(self))]

    def apply(self, step: Step, *arguments: Any, lasting: bool = False) -> list[Any]:
        call = pickle.dumps((step, arguments))
        replies = self._complete(call, range(len(self)), hashed=True)
        hashes = [replies[s][1] for s in range(len(self))]
        self._history.add(call, hashes)
        if lasting:
            self._lasting.append((call, hashes))
        return [pickle.loads(replies.pop(s)[0]) for s in range(len(self))]

    def checkpoint(self, save: Step, resume: Step, *arguments: Any) -> None:
        if (began := time.monotonic()) < self._due and not self._joined:
            return
        history, call = History(), pickle.dumps((save, ()))  # the old one serves until it is whole
        for some in even_spans(len(self), SAVED_AT_ONCE):
            for s, (state, _) in self._complete(call, range(len(self))[some], False).items():
                history.save(s, state)
        for lasting in self._lasting:
            history.add(*lasting)
        history.add(pickle.dumps((resume, arguments)), None)
        self._history.close()
        self._history, now = history, time.monotonic()
        self._due = now + max(self._every, 10 * (now - began))
        if self._joined:
            self._make_room()

    def _complete(self, call: bytes, numbers: Iterable[int], hashed: bool) -> Replies:
        """Return the replies of these shards, rebuilding any that are lost."""
        replies: Replies = {}
        for _ in range(MOST_LOSSES):
            self._rebuild()
            replies |= self._send(call, [s for s in numbers if s not in replies], hashed)
            # A shard that is lost after replying will be rebuilt as it was before this call.
            replies = {s: reply for s, reply in replies.items() if s in self._homes}
            if all(s in replies for s in numbers):
                return replies
        raise ConnectionError(
            f"Dask workers were lost {MOST_LOSSES} times in one step. If they run out of memory, "
            "give them more, or add workers and shards"
        )

    def _send(self, call: bytes, numbers: list[int], hashed: bool) -> Replies:
        """Return the replies of those of these shards that are not lost."""
        replies: Replies = {}
        if not (by_worker := self._by_worker(numbers)):
            return replies
        # Naming a worker that has left would wait for a timeout. This also shows who has joined.
        answers = self._run(host.serve_shards, call, by_worker, hashed)
        self._joined |= bool(answers.keys() - self._known)
        self.sent += len(call) * len(answers)
        for worker, own in by_worker.items():
            if not isinstance(answers.get(worker), tuple | list):
                self._lose(worker)
                continue
            error, found = answers[worker]
            if error is not None:
                raise error
            replies |= dict(zip(own, found, strict=True))
        self.received += sum(len(reply) for reply, _ in replies.values())
        return replies

    def _rebuild(self) -> None:
        """Give each shard that has no worker to the least loaded one, and bring it up to date."""
        unassigned = [s for s in range(len(self)) if s not in self._homes]
        threads = checked_workers(self._client) if unassigned else {}
        for s in unassigned:
            load = Counter(self._homes.values())
            self._homes[s] = min(threads, key=lambda w: (load[w] + 1) / threads[w])
        for s in (s for s in unassigned if s in self._homes):
            self._deliver(s, self._homes[s], threads[self._homes[s]])
        for call, hashes in self._history.calls() if unassigned else ():
            for s, (_, found) in self._send(call, unassigned, hashed=True).items():
                if hashes and found != hashes[s]:
                    raise ValueError(
                        f"shard {s} came out differently when it was rebuilt on {self._homes[s]}: "
                        "its file has changed, or that machine computes differently"
                    )

    def _deliver(self, s: int, worker: str, threads: int) -> None:
        if worker not in self._leases:
            self._leases[worker] = self._client.submit(
                host.Lease, self._name, actor=True, workers=[worker], pure=False
            )
        source, saved = cloudpickle.dumps(self._sources[s]), self._history.saved(s)
        error = self._run(host.receive, s, source, saved, threads, workers=[worker])[worker]
        if isinstance(error, OSError):
            self._lose(worker)
        elif error is not None:
            raise error

    def _make_room(self) -> None:
        """Take from each worker the shards beyond its share, for those that have joined."""
        threads = checked_workers(self._client)
        self._known, self._joined = set(threads), False
        for worker, own in self._by_worker(range(len(self))).items():
            share = math.ceil(len(self) * threads.get(worker, 0) / sum(threads.values()))
            for s in own[share:]:
                del self._homes[s]
        self._run(host.keep_only, self._by_worker(range(len(self))))

    def _lose(self, worker: str) -> None:
        own = self._by_worker(range(len(self)))[worker]
        warnings.warn(f"lost the worker {worker}; rebuilding {len(own):,} shard(s)", stacklevel=1)
        for s in own:
            del self._homes[s]

    def _by_worker(self, numbers: Iterable[int]) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for s in (s for s in numbers if s in self._homes):
            found.setdefault(self._homes[s], []).append(s)
        return found

    def _run(self, function: Any, *arguments: Any, workers: list[str] | None = None) -> Any:
        if self._connected and self._client.status == "running":
            with suppress(OSError):
                return self._client.run(
                    function, self._name, *arguments, workers=workers, on_error="return"
                )
        self._connected = False  # another try would wait for a timeout
        raise ConnectionError("the Dask scheduler was lost")
