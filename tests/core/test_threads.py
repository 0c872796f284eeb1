import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nmftopics.core.random import bits
from nmftopics.core.threads import Workers, spans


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
