"""The side of a fit that runs on a Dask worker.

Shards are changed in place, which Dask's tasks must not do, so they are kept here by the fit's
name and reached by `Client.run`.
"""

import asyncio
import logging
import pickle
import weakref
from typing import TYPE_CHECKING, Any

import joblib

from ..core import Workers, own_threads
from .pool import Shard

if TYPE_CHECKING:
    from distributed import Worker

_FITS: dict[str, tuple[Workers, dict[int, Shard]]] = {}


class Lease:
    """An actor that does nothing. Dask drops it if the client dies, and the shards go with it."""

    def __init__(self, fit: str) -> None:
        weakref.finalize(self, _FITS.pop, fit, None)


def receive(fit: str, number: int, source: bytes, saved: bytes, threads: int) -> None:
    """Take in a shard, in place of any older state of it."""
    logging.getLogger("distributed.worker").addFilter(_is_worth_logging)
    workers, shards = _FITS.setdefault(fit, (Workers(threads), {}))
    shards[number] = Shard(number, pickle.loads(source), workers, saved and pickle.loads(saved))


def keep_only(fit: str, numbers: dict[str, list[int]], dask_worker: "Worker") -> None:
    """Let go of the shards that are not listed for this worker."""
    workers, shards = _FITS.pop(fit, (None, {}))
    if workers and (kept := numbers.get(dask_worker.address)):
        _FITS[fit] = workers, {s: shards[s] for s in kept if s in shards}


async def serve_shards(
    fit: str, call: bytes, numbers: dict[str, list[int]], hashed: bool, dask_worker: "Worker"
) -> Any:
    """Return each listed shard's pickled reply and its hash; or the error; or None if one is gone.

    The work is done on a thread, so that the worker goes on telling the scheduler that it lives.
    """
    shards = _FITS.get(fit, (None, {}))[1]
    wanted = numbers.get(dask_worker.address, [])
    if any(s not in shards for s in wanted):
        return None
    return await asyncio.to_thread(_run, call, [shards[s] for s in wanted], hashed)


def _run(call: bytes, shards: list[Shard], hashed: bool) -> tuple[Exception | None, list[Any]]:
    replies = []
    try:
        step, arguments = pickle.loads(call)
        with own_threads(1):
            for shard in shards:
                reply = step(shard, *arguments)
                replies.append((pickle.dumps(reply), joblib.hash(reply) if hashed else None))
    except Exception as error:  # raised, an OSError would look like the loss of this worker
        return error, []
    return None, replies


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """Dask would log a line for every sweep."""
    return record.args != (serve_shards.__name__,)
