import time

import numba

from nmftopics.core.runtime.stopwatch import Stopwatch


def test_compilation_is_announced_once(capsys):
    first, second = numba.njit(lambda x: x + 1), numba.njit(lambda x: x + 2)
    stopwatch = Stopwatch()
    assert stopwatch.time(first, 1)[0] == 2
    stopwatch.time(second, 1)
    assert capsys.readouterr().err.count("Compiling") == 1
    Stopwatch().time(first, 1)
    assert capsys.readouterr().err == ""


def test_compilation_is_not_counted(monkeypatch):
    now = [0]
    monkeypatch.setattr(time, "perf_counter", lambda: now[0])
    monkeypatch.setattr(numba.core.event, "timer", lambda: now[0])

    def work():
        now[0] += 3
        with numba.core.compiler_lock.global_compiler_lock:
            now[0] += 40

    assert Stopwatch().time(work) == (None, 3)
