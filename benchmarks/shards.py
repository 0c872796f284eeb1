"""One Dask worker against two; bytes and time a sweep; an estimate for larger corpora; recovery.

python benchmarks/shards.py [sweeps] [fits] [recovery] [--write]
"""

import logging
import sys
from contextlib import closing, contextmanager
from functools import partial

import numpy as np
from common import publish, timed
from distributed import Client, LocalCluster

import nmftopics as nt
from nmftopics.core.runtime.threads import Workers
from nmftopics.distributed.chain import ShardedChain
from nmftopics.distributed.cluster import Cluster

LINK = 1.25e9  # bytes a second: 10 Gbit/s
SIZES = [(5000, 50, 2e6, 2), (20_000, 50, 2e7, 2), (20_000, 50, 2e7, 8), (100_000, 100, 1e8, 2)]


def recipe(d: int, r: int, tokens: float, shards: int = 2) -> nt.RecipeShards:
    sizes = {"d": d, "r": r, "n": int(tokens) // 100, "m": 100}
    return nt.RecipeShards("benchmark_lda", shards, seed=0, **sizes)


@contextmanager
def cluster(workers: int):
    """Give a client of single-thread worker processes on loopback, with their kernels loaded."""
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    more = {"threads_per_worker": 1, "memory_limit": None, "silence_logs": logging.ERROR}
    more["worker_dashboard_address"] = "127.0.0.1:0"
    with LocalCluster(n_workers=workers, **local, **more) as made, Client(made) as client:
        nt.DistributedLDA(40, scheduler=client, max_iter=10).fit(recipe(2000, 40, 1e5))
        yield client


class Timed(ShardedChain):
    """It notes the time spent on adding up the shards' changes."""

    merging = 0.0

    def _merge(self, changes) -> None:
        self.merging += timed(lambda: super(Timed, self)._merge(changes))


def per_sweep(client: Client, shards: nt.RecipeShards) -> dict[str, float]:
    """Return seconds and bytes a sweep, in a chain that is started at the true topics."""
    (d, r), count = shards.B.shape, 10 if shards.recipe["n"] < 10**6 else 3
    with closing(Cluster(shards._sources(), client, 1e9)) as pool:
        chain = Timed(pool, shards.B, np.full(r, 0.05), np.full(d, 0.01), 0, Workers())
        for _ in range(3):
            chain.sweep()
        pool.sent = pool.received = chain.merging = 0
        seconds = timed(lambda: [chain.sweep() for _ in range(count)])
        out, back = pool.sent / len(client.nthreads()), pool.received / len(pool)
    found = {"seconds": seconds, "out": out, "back": back, "merging": chain.merging}
    return {name: value / count for name, value in found.items()}


def sweeps(write: bool) -> None:
    found = []
    for workers in (1, 2):
        with cluster(workers) as client:
            found.append([per_sweep(client, recipe(*size)) for size in SIZES])
    rows = [
        {
            "Tokens": f"{tokens:,.0f}",
            "d": f"{d:,}",
            "r": r,
            "Shards": shards,
            "1 worker": f"{one['seconds'] * 1000:,.0f} ms",
            "2 workers": f"{two['seconds'] * 1000:,.0f} ms",
            "Speed-up": f"{one['seconds'] / two['seconds']:.2f}×",
            "Merging": f"{two['merging'] * 1000:,.1f} ms",
            "From a shard": f"{two['back'] / 1e6:.2f} MB",
            "To a worker": f"{two['out'] / 1e6:.2f} MB",
        }
        for (d, r, tokens, shards), one, two in zip(SIZES, *found, strict=True)
    ]
    publish("distributed-sweeps", rows, write)
    publish("distributed-estimate", estimate(found[0][-1], found[1][-1]), write)


def estimate(one: dict[str, float], two: dict[str, float]) -> list[dict]:
    """Scale up the last measurement, as shards.md says."""
    measured, rows = SIZES[-1][2], []
    rate = measured / one["seconds"]
    for tokens, workers in (
        (1e9, 10),
        (1e9, 50),
        (1e9, 200),
        (1e10, 50),
        (1e10, 200),
        (1e10, 1000),
    ):
        back = two["back"] * (tokens / workers / (measured / 2)) ** 0.5
        out = two["out"] * (tokens / measured) ** 0.5
        parts = {
            "Sampling": tokens / workers / rate,
            "Network": workers * (back + out) / LINK,
            "Merging": two["merging"] * workers * back / (2 * two["back"]),
        }
        rows.append(
            {"Tokens": f"{tokens:,.0f}", "Workers": workers}
            | {name: f"{seconds:.2f} s" for name, seconds in parts.items()}
            | {"Limited by": max(parts, key=parts.get).lower()}
        )
    return rows


def fits(write: bool) -> None:
    publish("distributed-fits", [whole_fit(tokens) for tokens in (1e7, 2e7)], write)


def whole_fit(tokens: float) -> dict:
    shards, seconds, found = recipe(20_000, 50, tokens, 8), [], []
    for workers in (1, 2):
        with cluster(workers) as client:
            model = nt.DistributedLDA(50, scheduler=client, random_state=0, n_jobs=1)
            seconds.append(timed(partial(model.fit, shards)))
        found.append(model.B_)
    np.testing.assert_array_equal(*found)
    return {
        "Tokens": f"{tokens:,.0f}",
        "1 worker": f"{seconds[0]:.1f} s",
        "2 workers": f"{seconds[1]:.1f} s",
        "Speed-up": f"{seconds[0] / seconds[1]:.2f}×",
        "Sweeps": model.n_iter_,
        "L1 error on B": f"{nt.recovery_error(shards.B, model.B_).B_l1:.3f}",
    }


def recovery(write: bool) -> None:
    rows = []
    for name in ("benchmark_rare", "benchmark_leaky", "benchmark_correlated", "hard_many"):
        data = nt.generate(name, seed=0)
        r, row = data.B.shape[1], {"Corpus": name}
        for label, model in {
            "TopicModel": nt.TopicModel(r),
            "8 shards": nt.DistributedLDA(r, n_shards=8),
            "8 shards, plain": nt.DistributedLDA(r, init="random", max_iter=300),
        }.items():
            model.set_params(random_state=0, n_jobs=1).fit(data.corpus)
            error = nt.recovery_error(data.B, model.B_)
            row[label] = f"{error.B_l1:.3f} ({error.B_l1_worst:.2f})"
        rows.append(row)
    publish("distributed-recovery", rows, write)


if __name__ == "__main__":
    parts = [part for part in (sweeps, fits, recovery) if part.__name__ in sys.argv]
    for part in parts or (sweeps, fits, recovery):
        part("--write" in sys.argv)
