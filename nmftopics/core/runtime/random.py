"""Random streams, each named by what it is for, so that using one never moves another."""

import hashlib
import secrets

import numpy as np

from .. import checks
from ..types import Seed
from .jit import kernel


def resolve_seed(seed: Seed, name: str = "seed") -> int:
    """Return `seed` as an integer: a fresh one for None, a draw for a NumPy generator."""
    if seed is None:
        return secrets.randbits(32)
    if isinstance(seed, np.random.Generator | np.random.RandomState):
        return int.from_bytes(seed.bytes(4), "little")
    return checks.whole(name, seed, low=0)


def key(seed: int, *names: object) -> np.uint64:
    """Return the 64-bit key of the stream with these names, for `bits`."""
    text = "/".join(map(str, (seed, *names)))
    return np.uint64(int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], "little"))


def stream(seed: int, *names: object) -> np.random.Generator:
    """Return the NumPy generator with these names."""
    return np.random.default_rng(int(key(seed, *names)))


@kernel
def bits(key: np.uint64, position: int) -> np.uint64:
    """Return 64 random bits: output number `position` of SplitMix64 started at `key`.

    There is no state, so a draw does not depend on which thread makes it, or when.
    """
    x = key + np.uint64(position + 1) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))
