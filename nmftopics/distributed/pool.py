"""Shards at work, and the calls that reach all of them."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from ..core import Corpus, Workers
from ..recovery.gibbs.chain import Chain

Source = Callable[[int], Corpus]  # reads or draws one shard, on so many threads
Step = Callable[..., Any]  # a module's function of a Shard, and of arguments that it leaves alone


class Shard:
    """Some documents, and what a fit keeps beside them. It never leaves its process.

    `saved` is what a checkpoint holds of it, if it is being rebuilt. `scratch` lasts only until
    the next sweep, so no checkpoint needs it.
    """

    chain: Chain
    own: np.ndarray  # the part of the chain's N that these documents' tokens make up

    def __init__(self, number: int, source: Source, workers: Workers, saved: Any = None) -> None:
        self.number, self.source, self.workers, self.saved = number, source, workers, saved
        self.scratch: dict[str, Any] = {}

    @cached_property
    def corpus(self) -> Corpus:
        """The documents, read or drawn on first use."""
        corpus = self.source(self.workers.count)
        del self.source  # it may hold a copy of the counts
        return corpus


class Pool:
    """Shards in this process. Replies come in the shards' order, wherever these are."""

    def __init__(self, sources: list[Source], workers: Workers) -> None:
        self._shards = [Shard(s, source, workers) for s, source in enumerate(sources)]

    def __len__(self) -> int:
        return len(self._shards)

    def ask(self, step: Step, *arguments: Any) -> list[Any]:
        """Run a step that changes nothing on every shard."""
        return [step(shard, *arguments) for shard in self._shards]

    def total(self, step: Step, *arguments: Any) -> Any:
        """Add up the replies to `ask`, in order, so that rounding is the same everywhere."""
        return sum(self.ask(step, *arguments))

    def apply(self, step: Step, *arguments: Any, lasting: bool = False) -> list[Any]:
        """Run a step that changes the shards. A `lasting` change is one that checkpoints omit."""
        return self.ask(step, *arguments)

    def checkpoint(self, save: Step, resume: Step, *arguments: Any) -> None:
        """Allow a checkpoint: `resume` rebuilds a shard from what `save` returned."""
