import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import nmftopics as nt
from nmftopics.core.runtime.threads import Workers
from nmftopics.recovery.gibbs.layout import Layout, unpack


@given(
    arrays(np.int64, (40, 9), elements=st.integers(0, 3)).filter(np.any),
    st.integers(1, 5),
    st.sampled_from([1, 3, 16]),
)
def test_batches_and_rounds_share_no_counts_and_lose_no_token(X, blocks, batch):
    z = np.random.default_rng(0).integers(7, size=X.sum(), dtype=np.uint16)
    for listed in (np.arange(9) % 3 == 0, np.zeros(9, bool)):
        layout = Layout(nt.Corpus(X), z, blocks, batch, 7, listed, Workers())
        np.testing.assert_array_equal(layout.assignments(Workers()), z)
    found = np.zeros_like(X)
    for pieces in layout.rounds:
        places = [unpack.py_func(piece.tokens)[:2] for piece in pieces]
        for side in zip(*places, strict=True):
            assert sum(len(set(part)) for part in side) == len(set(np.concatenate(side)))
        for piece, (documents, rows) in zip(pieces, places, strict=True):
            np.add.at(found, (documents, layout.terms[rows]), 1)
            assert piece.sizes.sum() == len(rows)
            assert piece.sizes.max(initial=0) <= batch
            batches = np.repeat(np.arange(len(piece.sizes)), piece.sizes)
            for side in (documents, rows):
                assert len(set(zip(batches, side, strict=True))) == len(rows)
    np.testing.assert_array_equal(found, X)
