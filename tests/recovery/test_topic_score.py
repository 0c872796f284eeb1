import numpy as np

import nmftopics as nt
from nmftopics.core.runtime.threads import Workers
from nmftopics.recovery.estimators.topic_score import term_points
from nmftopics.recovery.spectral.cooccurrence import Cooccurrence


def test_points_are_the_ratios_of_singular_vectors():
    corpus = nt.generate("anchored", d=30, r=3, n=500, m=2000, beta=2, seed=0).corpus
    A = corpus.A.toarray()
    U = np.linalg.svd(A / np.sqrt(A.mean(axis=1, keepdims=True)), full_matrices=False)[0][:, :3]
    ratios, points = U / U[:, :1], term_points(corpus, Cooccurrence(corpus, Workers()), 3, 0)
    np.testing.assert_allclose(points @ points.T, ratios @ ratios.T, atol=0.02)


def test_error_falls_as_one_over_root_m():
    lengths, errors = [1000, 3000, 10_000], []
    for m in lengths:
        data = nt.generate("topic_score", m=m, seed=0)
        B = nt.TopicScore(5, random_state=0).fit(data.corpus).B_
        errors.append(nt.recovery_error(data.B, B).B_l1)
    assert -0.65 < np.polyfit(np.log(lengths), np.log(errors), 1)[0] < -0.4
    assert errors[-1] < 3 * np.sqrt(1000 * 5 / (1000 * 10_000))  # of the order of √(dr / nm)
