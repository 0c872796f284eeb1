import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

from nmftopics.core.runtime.random import bits
from nmftopics.core.runtime.threads import Workers, blas_limit, own_threads, spans


@given(st.lists(st.integers(0, 50), min_size=1), st.integers(1, 9))
def test_spans_cover_every_row_once(work, parts):
    runs = spans(np.cumsum([0, *work]), parts)
    assert len(runs) <= parts
    assert [j for run in runs for j in range(run.start, run.stop)] == list(range(len(work)))


def test_results_keep_their_order_and_errors_surface():
    with Workers(3) as workers:
        assert workers.map(abs, range(-9, 0)) == list(range(9, 0, -1))
        with pytest.raises(ZeroDivisionError):
            workers.map(lambda x: 1 / x, [1, 0, 2])


def test_bits_are_splitmix64():
    assert [bits(np.uint64(1234567), t) for t in (0, 1)] == [
        6457827717110365317,
        3203168211198807973,
    ]


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_fits_that_overlap_hold_blas_until_the_last_one_ends():
    entered, may_leave = threading.Event(), threading.Event()

    def second():
        with own_threads(1):
            entered.set()
            may_leave.wait()

    if (before := blas_threads()) == {1}:
        pytest.skip("BLAS has one thread to begin with")
    with ThreadPoolExecutor(1) as pool:
        with own_threads(1):
            running = pool.submit(second)
            entered.wait()
        during = blas_threads()
        may_leave.set()
        running.result()
        assert (during, blas_threads()) == ({1}, before)


def test_the_innermost_limit_of_a_thread_holds():
    with threadpool_limits(3):
        with blas_limit(1):
            with blas_limit(2):
                assert blas_threads() == {2}
            assert blas_threads() == {1}
        assert blas_threads() == {3}
