"""A real `dask scheduler` and `dask worker` on loopback, with workers killed during fits."""

import json
import pickle
import subprocess
import sys
import time
from contextlib import ExitStack

import numpy as np
import pytest
from sklearn.base import clone

import nmftopics as nt
from nmftopics.cli import main
from nmftopics.distributed import cluster, host
from nmftopics.distributed.chain import ShardedChain

distributed = pytest.importorskip("distributed")

LOCAL = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
# Correlated, so that each document's group is part of the state.
RECIPE = nt.RecipeShards("correlated", 4, seed=0, d=300, r=8, n=2000, m=80)


def until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


class Dask:
    def __init__(self, stack, folder):
        self.stack, self.folder, self.workers = stack, folder, []
        file = folder / "scheduler.json"
        self.scheduler = self.start("dask", "scheduler", "--port", 0, "--scheduler-file", file)
        until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = stack.enter_context(distributed.Client(self.address, set_as_default=False))

    def start(self, *arguments):
        command = [sys.executable, "-m", *map(str, arguments), *LOCAL * (arguments[0] == "dask")]
        log = self.stack.enter_context(open(self.folder / "log", "a"))  # noqa: SIM115
        process = subprocess.Popen(command, cwd=self.folder, stderr=log)
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        return process

    def resize(self, count):
        while len(self.workers) > count:
            self.kill()
        while len(self.workers) < count:
            threads = ("--nthreads", 1, "--no-nanny")
            self.workers.append(self.start("dask", "worker", self.address, *threads))
        until(lambda: len(self.client.nthreads()) == count)

    def kill(self):
        (worker := self.workers.pop(0)).kill()
        worker.wait()

    def held(self):
        """Return how many shards each worker has."""
        found = self.client.run(lambda: sum(len(shards) for _, shards in host._FITS.values()))
        return sorted(found.values())


@pytest.fixture(scope="module")
def running():
    with ExitStack() as stack:
        yield stack, []


@pytest.fixture
def dask(running, tmp_path_factory):
    """Give the last test's cluster, unless that test ended it."""
    stack, clusters = running
    if not clusters or clusters[-1].scheduler.poll() is not None:
        clusters.append(Dask(stack, tmp_path_factory.mktemp("dask")))
    return clusters[-1]


@pytest.fixture
def before_sweep(monkeypatch):
    """Return a table of things to do, by the number of sweeps so far."""
    events, done, sweep = {}, [], ShardedChain.sweep

    def watched(chain):
        if event := events.pop(len(done), None):
            event(chain)
        done.append(sweep(chain))

    monkeypatch.setattr(ShardedChain, "sweep", watched)
    yield events
    assert not events


def fit(scheduler, shards=RECIPE, **more):
    model = nt.DistributedLDA(8, scheduler=scheduler, keep_mixtures=True, random_state=1, **more)
    return {name: value for name, value in vars(model.fit(shards)).items() if name.endswith("_")}


@pytest.fixture(scope="module")
def expected():
    return fit(None)


def test_the_bits_do_not_depend_on_the_workers(dask, expected):
    for count, scheduler in ((1, dask.address), (2, dask.client)):
        dask.resize(count)
        np.testing.assert_equal(fit(scheduler), expected)
        assert dask.held() == [0] * count


def test_a_sweep_sends_only_changes(dask, before_sweep):
    dask.resize(2)
    totals = []
    for sweep in (30, 31):
        before_sweep[sweep] = lambda chain: totals.append(chain.pool.sent + chain.pool.received)
    recipe = nt.RecipeShards("lda", 2, seed=0, d=300, r=8, n=10_000, m=100)
    fit(dask.client, recipe, max_iter=32, alpha=0.1, beta=0.05)
    assert 0 < totals[1] - totals[0] < 4 * 300 * 8 * 4  # less than N itself, whatever n is


def test_killed_workers_cost_no_bit(dask, expected, before_sweep):
    dask.resize(2)

    def kill_in_mid_step(chain):
        """The other worker has swept when the loss is seen, and must not sweep again."""
        run, victim = chain.pool._run, dask.workers[0]

        def interrupted(*arguments):
            del chain.pool._run
            dask.client.run(die_after_one_sweep, victim.pid)
            return run(*arguments)

        chain.pool._run = interrupted
        dask.workers.pop(0)

    def die_after_one_sweep(pid):
        import os

        if os.getpid() == pid:
            host.joblib.hash = lambda reply: os._exit(1)

    def all_replaced(chain):
        assert len(chain.alphas) > 1
        assert dask.held() == [2, 2]
        assert sum(1 for _ in chain.pool._history.calls()) < 20
        dask.resize(0)
        dask.resize(1)

    before_sweep[20] = kill_in_mid_step  # before any checkpoint
    before_sweep[70] = lambda chain: dask.resize(2)  # a newcomer brings one about
    before_sweep[80] = all_replaced
    with pytest.warns(UserWarning, match="lost the worker") as warned:
        np.testing.assert_equal(fit(dask.address, checkpoint_every=1e6), expected)
    assert len(warned) == 3


def lose_all(chain):
    """Have the workers forget their shards, as after a restart."""
    chain.pool._client.run(lambda: host._FITS.clear())


def test_checkpoints_bound_what_is_replayed(dask, before_sweep, monkeypatch):
    dask.resize(1)
    clock = iter(range(10**6))  # a second passes whenever it is read
    monkeypatch.setattr(cluster, "time", type("Clock", (), {"monotonic": lambda: next(clock)}))
    corpus, lengths = RECIPE.shard(0).corpus, []
    before_sweep[17] = lose_all
    before_sweep[59] = lambda chain: lengths.append(len([*chain.pool._history.calls()]))
    with pytest.warns(UserWarning, match="rebuilding 8 shard"):
        there = fit(dask.client, corpus, max_iter=60, checkpoint_every=10)
    np.testing.assert_equal(there, fit(None, corpus, max_iter=60))
    assert lengths[0] <= 12


def test_a_file_that_changed_is_not_passed_off_as_the_old_one(dask, before_sweep, tmp_path):
    dask.resize(1)
    nt.write_corpus(RECIPE.shard(0).corpus, file := tmp_path / "a.npz")
    before_sweep[1] = lambda chain: nt.write_corpus(RECIPE.shard(1).corpus, file)
    before_sweep[2] = lose_all
    with pytest.warns(UserWarning, match="lost"), pytest.raises(ValueError, match="has changed"):
        fit(dask.client, nt.FileShards(file), max_iter=5)
    assert dask.held() == [0]


def test_endless_losses_end_the_fit(dask, before_sweep):
    dask.resize(1)

    def break_host(chain):
        chain.pool._deliver = lambda *_: None
        lose_all(chain)

    before_sweep[1] = break_host
    with pytest.warns(UserWarning, match="lost"), pytest.raises(ConnectionError, match="10 times"):
        fit(dask.client, max_iter=5)


def test_the_command_leaves_the_files_to_the_workers(dask, tmp_path, monkeypatch, capsys):
    dask.resize(1)
    monkeypatch.chdir(tmp_path)
    for s in range(2):
        nt.write_corpus(RECIPE.shard(s).corpus, f"{s}.npz")
    here = nt.DistributedLDA(8, max_iter=5, random_state=0).fit(nt.FileShards(["0.npz", "1.npz"]))
    monkeypatch.setattr("nmftopics.distributed.sources.read_corpus", lambda *_, **__: 1 / 0)
    line = f"-r 8 --set max_iter=5 -o model --scheduler {dask.address}".split()
    with pytest.raises(SystemExit, match="0"):
        main(["fit", "0.npz", "1.npz", *line])
    np.testing.assert_equal(vars(nt.load_model("model")), vars(here))
    with pytest.raises(SystemExit, match="1"):
        main(["fit", "0.npz", "lost.npz", *line])
    assert "lost.npz" in capsys.readouterr().err


def test_a_killed_client_leaves_nothing_on_the_workers(dask):
    dask.resize(1)
    line = f"fit lda -r 5 --set max_iter=1000000 --scheduler {dask.address}"
    process = dask.start("nmftopics", *line.split())
    until(lambda: dask.held() == [8] or process.poll() is not None)
    assert process.poll() is None
    process.kill()
    until(lambda: dask.held() == [0])


def test_a_lost_scheduler_is_named(dask, before_sweep):
    dask.resize(1)
    before_sweep[1] = lambda chain: (dask.scheduler.kill(), dask.scheduler.wait())
    with (
        distributed.Client(dask.address, timeout=3, set_as_default=False) as client,
        pytest.raises(ConnectionError, match="scheduler was lost"),
    ):
        fit(client, max_iter=5)


def test_a_model_with_a_client_is_cloned_and_pickled(dask):
    dask.resize(1)
    X = np.kron(np.eye(2, dtype=int), [[3, 1], [1, 3]])
    model = nt.DistributedLDA(2, scheduler=dask.client, max_iter=2, random_state=0)
    twin, thawed = clone(model), pickle.loads(pickle.dumps(model))
    assert (twin.scheduler, thawed.scheduler) == (dask.client, dask.address)
    np.testing.assert_array_equal(twin.fit(X).B_, thawed.fit(X).B_)
    assert model.scheduler is dask.client
