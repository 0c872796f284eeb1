"""Real worker processes, real signals, and a real Dask cluster on loopback."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import joblib
import numpy as np
import pandas as pd
import psutil
import pytest

import nmftopics as nt
from nmftopics.cli import main

SMALL = {"d": 40, "r": 3, "n": 120, "m": 30}
# The third fit stalls, once, and says which process it is in.
STALLING = """
import os
from pathlib import Path
import nmftopics as nt

def method(corpus, r, seed, folder):
    marker = Path(folder, "stalled")
    if len(corpus) == 102 and not marker.exists():
        Path(folder, "pid").write_text(str(os.getpid()))
        Path(folder, "pid").rename(marker)
        sum(range(10**15))  # like much native code, it lets no other thread run
    return nt.AnchorWords(r, random_state=seed).fit(corpus).B_
"""


def until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


@pytest.fixture
def start(tmp_path):
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", *map(str, arguments)]
            log = stack.enter_context(open(tmp_path / f"{arguments[0]}.log", "a"))
            # A shell's background job ignores Ctrl-C, and would pass that on.
            stack.callback(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
            signal.signal(signal.SIGINT, signal.default_int_handler)
            process = subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=log)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


@pytest.fixture
def experiment(tmp_path):
    (tmp_path / "own").mkdir()
    module = f"stalling_{abs(hash(tmp_path))}"
    (tmp_path / "own" / f"{module}.py").write_text(STALLING)
    (file := tmp_path / "own" / "x.toml").write_text(
        f"""source = "anchored"
        methods = [{{ method = "{module}:method", folder = {json.dumps(str(tmp_path))} }}]
        seeds = 1
        grid = {{ d = 40, r = 3, n = [100, 101, 102, 103] }}"""
    )
    return file


def test_workers_match_one_process_and_survive_a_crash():
    def crash(corpus, r, seed):
        os._exit(3)

    more = {
        "settings": SMALL,
        "measures": {"cores": lambda truth: joblib.cpu_count()},
        "seeds": 2,
    }
    methods = ["gibbs", lambda corpus, r, seed: np.eye(40)[:, :r]]
    here = nt.run_experiment("lda", methods=methods, n_jobs=1, **more)
    grid = [{"methods": methods}, {"methods": [crash], "tag": "bad"}]
    there = nt.run_experiment("lda", grid, n_jobs=2, **more)
    assert there.B_l1[:4].tolist() == here.B_l1.tolist()
    assert set(there.cores[:4]) == set(there.threads[:4]) == {1}
    assert there.failure.str.contains("process died").tolist() == [False] * 4 + [True] * 2


SCRIPT = """
import os, sys
import numba, numpy as np, threadpoolctl
import nmftopics as nt
from nmftopics.core.runtime.threads import Workers

def method(corpus, r, seed):
    print("fitting")
    return os._exit(3) if len(corpus) == 52 else np.eye(40)[:, :r]

def threads(truth):
    pools = [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]
    return max(numba.get_num_threads(), Workers(-1).count, *pools)

np.random.seed(0)
measures = {
    "heavy": lambda truth: bool({"sklearn", "pandas", "matplotlib"} & sys.modules.keys()),
    "draw": lambda truth: np.random.random(),
    "most": threads,
}
grid = {"d": 40, "r": 3, "n": [50, 51, 52, 53]}
nt.run_experiment("lda", grid, [method], 1, measures=measures, n_jobs=2).to_csv("table.csv")
"""


def test_a_script_needs_no_main_guard_and_its_workers_are_light(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, "script.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    table = pd.read_csv(tmp_path / "table.csv")
    assert table.failure.notna().tolist() == [False, False, True, False]
    table = table[table.failure.isna()]
    assert (table.draw.nunique(), set(table.most), set(table.heavy)) == (3, {1}, {0})
    assert done.stdout.count("fitting") == 4
    assert "Warning" not in done.stderr


def ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_timeout_fails_one_row_and_ends_its_processes(tmp_path):
    def stall(corpus, r, seed):
        if len(corpus) == 51:
            child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
            (tmp_path / "pids").write_text(f"{os.getpid()} {child.pid}")
            sum(range(10**15))  # it never lets a signal's handler run
        return nt.AnchorWords(r).fit(corpus).B_

    grid = {"d": 40, "r": 3, "n": [50, 51, 52]}
    table = nt.run_experiment("anchored", grid, [stall], 1, timeout=4, n_jobs=1)
    assert table.failure.tolist() == ["", "timeout: it was stopped after 4 seconds", ""]
    for pid in filter(psutil.pid_exists, map(int, (tmp_path / "pids").read_text().split())):
        assert psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--timeout", "0"], "above 0"), (["--scheduler", "unused"], "needs local processes")],
)
def test_a_timeout_that_cannot_hold_is_refused(arguments, message, tmp_path, capsys):
    (tmp_path / "x.toml").write_text('source = "lda"\ntimeout = 5')
    with pytest.raises(SystemExit, match="1"):
        main(["run", str(tmp_path / "x.toml"), "--out", str(tmp_path / "out"), *arguments])
    assert message in capsys.readouterr().err


def test_a_job_that_cannot_be_sent_fails_only_its_rows():
    lock = threading.Lock()
    methods = {"locked": lambda corpus, r, seed: lock, "anchors": "anchor_words"}
    table = nt.run_experiment("lda", methods=methods, settings=SMALL, n_jobs=2)
    assert table.failure.str.contains("pickle").tolist() == [True] * 3 + [False] * 3
    assert table.B_l1.count() == 3


def test_a_figure_about_time_runs_one_fit_at_a_time():
    table = nt.run_experiment(
        "lda",
        settings=SMALL,
        measures={"pid": lambda truth: os.getpid()},
        methods=["anchor_words"],
        figure={"x": "seconds"},
        n_jobs=2,
    )
    assert (table.pid.nunique(), set(table.threads)) == (1, {2})


@pytest.mark.skipif(os.name != "posix", reason="it sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stopped_run_resumes(name, experiment, start, tmp_path, capsys):
    process = start("nmftopics", "run", experiment, "--jobs", 2)
    out = tmp_path / "out" / "x"
    until(lambda: (tmp_path / "stalled").exists() and len(list(out.glob("fits/*-0.zip"))) >= 2)
    children = psutil.Process(process.pid).children(recursive=True)
    assert int((tmp_path / "stalled").read_text()) in [child.pid for child in children]
    process.send_signal(getattr(signal, name))
    process.communicate(timeout=60)  # it reads until no process holds the pipe, and only then reaps
    assert process.returncode == {"SIGINT": 130, "SIGTERM": -15, "SIGKILL": -9}[name]
    until(lambda: all(map(ended, children)))
    saved = len(list(out.glob("fits/*-0.zip")))
    with pytest.raises(SystemExit, match="0"):
        main(["run", str(experiment), "--out", str(out), "--jobs", "1", "--reuse-own"])
    assert f"Reused {saved} of 4" in capsys.readouterr().err
    assert pd.read_csv(out / "results.csv").B_l1.count() == 4


def test_a_dask_cluster_gives_the_same_errors_though_a_worker_is_killed(
    experiment, start, tmp_path
):
    distributed = pytest.importorskip("distributed")
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    file = tmp_path / "scheduler.json"
    start("dask", "scheduler", "--port", 0, "--scheduler-file", file, *local)
    until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
    address = json.loads(file.read_text())["address"]
    workers = [
        start("dask", "worker", address, "--no-nanny", "--nthreads", 1, *local) for _ in "ab"
    ]
    process = start("nmftopics", "run", experiment, "--scheduler", address)
    until(lambda: (tmp_path / "stalled").exists() or process.poll() is not None)
    {worker.pid: worker for worker in workers}[int((tmp_path / "stalled").read_text())].kill()
    assert process.wait(300) == 0, (tmp_path / "nmftopics.log").read_text()
    expected = nt.run_experiment(experiment, n_jobs=1).B_l1.tolist()
    saved = pd.read_csv(tmp_path / "out/x/results.csv")
    assert saved.B_l1.tolist() == pytest.approx(expected, rel=1e-12)
    with distributed.Client(address, set_as_default=False) as client:
        assert nt.run_experiment(experiment, scheduler=client).B_l1.tolist() == expected


def test_a_failed_row_fails_the_command(tmp_path, capsys):
    (tmp_path / "x.toml").write_text(
        'source = "tsvd"\nseeds = 1\nmethods = ["tsvd", { method = "gibbs", thin = 0 }]'
    )
    with pytest.raises(SystemExit, match="1"):
        main(["run", str(tmp_path / "x.toml"), "--out", str(tmp_path), "--jobs", "1"])
    assert "thin must be" in capsys.readouterr().err
    assert pd.read_csv(tmp_path / "results.csv").failure.notna().tolist() == [False, True]


def test_the_command_lists_the_shipped_experiments(tmp_path, monkeypatch, capsys):
    (tmp_path / "x.toml").write_text('title = "A question"')
    monkeypatch.setattr("nmftopics.core.recipes.shipped", lambda kind: {"x": tmp_path / "x.toml"})
    with pytest.raises(SystemExit, match="0"):
        main(["run"])
    assert capsys.readouterr().out.split() == ["x", "A", "question"]
