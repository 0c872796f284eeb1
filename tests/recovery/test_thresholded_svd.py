import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

import nmftopics as nt
from nmftopics.experiments.papers.baselines import spa_rows
from nmftopics.experiments.papers.measures import reconstruction
from nmftopics.recovery.adapter import Fit
from nmftopics.recovery.estimators.thresholded_svd import largest, prune


@pytest.mark.parametrize(
    ("m", "tsvd", "spa"), [(10, 0.017, -0.012), (60, 0.510, 0.416), (100, 0.605, 0.493)]
)
def test_table_2_of_the_paper(m, tsvd, spa):
    scores = []
    for seed in range(10):
        data = nt.generate("tsvd", m=m, seed=seed)
        B = nt.ThresholdedSVD(10, random_state=0).fit(data.corpus).B_
        ours = reconstruction(data, Fit(B), least_squares=True)
        scores.append([ours, reconstruction(data, spa_rows(data.corpus, 10, seed))])
    assert np.mean(scores, axis=0)[0] >= tsvd
    assert np.mean(scores, axis=0)[1] == pytest.approx(spa, abs=0.03)


def test_dominant_topics_and_catchwords_are_found():
    weights = {"dominant_weight": 0.9, "minor_weight": 0.1}  # the paper's a
    data = nt.generate("dominant", d=200, r=5, n=1000, m=1000, seed=0, **weights)
    model = nt.ThresholdedSVD(5, random_state=0).fit(data.corpus)
    error = nt.recovery_error(data.B, model.B_)
    assert not data.assumptions["anchored"]
    assert error.B_l1_worst < 0.1
    assert nt.clustering_accuracy(data.C.argmax(axis=0), model.document_labels_) > 0.99
    for k, match in enumerate(error.matching):
        assert {3 * k, 3 * k + 1, 3 * k + 2} <= set(model.catchwords_[match])


def test_a_term_that_spans_two_topics_is_pruned_to_one():
    D = np.array([[1, 1, 0]] * 4 + [[0, 1, 1]] * 5, float)
    pruned = sparse.csc_array(D)
    prune(pruned, np.arange(3), few=8)
    D[4:, 1] = 0
    np.testing.assert_array_equal(pruned.toarray(), D)


@given(arrays(np.int64, (6, 4), elements=st.integers(0, 3)), st.integers(1, 6))
def test_largest_is_an_order_statistic(M, rank):
    np.testing.assert_array_equal(largest(sparse.csc_array(M), rank), np.sort(M, axis=0)[-rank])
