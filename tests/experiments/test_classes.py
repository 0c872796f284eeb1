"""Measures of representations, and the two experiments that use them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import nmftopics as nt
from nmftopics.experiments.data import Data
from nmftopics.experiments.sources import _commonest
from nmftopics.metrics import classes
from nmftopics.recovery.adapter import Fit

TRAIN = nt.Corpus([[9, 1], [8, 3], [1, 9]], labels=["x", "x", "y"])


def test_measures_of_an_exact_case():
    truth = Data(corpus=TRAIN, test=nt.Corpus([[5, 0], [0, 5], [7, 0]], labels=["x", "y", "y"]))
    fit = Fit(model=nt.LSI(2, weighting="counts").fit(TRAIN))
    assert classes.accuracy(truth, fit) == pytest.approx(2 / 3)
    assert_allclose(classes.neighbours(truth, fit), [[1, 2 / 3], [3, 4 / 9]])
    assert classes.positions(truth, fit)[:, 2].tolist() == [0, 1, 1]
    with pytest.raises(ValueError, match="classes"):
        classes.accuracy(Data(corpus=TRAIN), fit)


def test_the_commonest_terms_skip_stop_words():
    corpus = nt.Corpus([[2, 9, 1, 3]], ["ant", "the", "bee", "cat"], labels=["x"])
    kept = _commonest(corpus, 2, frozenset(["the"]))
    assert (kept.vocabulary, kept.counts.toarray().tolist()) == (["ant", "cat"], [[2, 3]])


def test_held_out_is_the_share_in_the_test_set():
    table = nt.run_experiment(
        "dataset",
        settings={"data": "demo_mixed", "r": 2, "held_out": 0.2},
        measures={"share": lambda truth: len(truth.test) / (len(truth.test) + len(truth.corpus))},
        seeds=1,
        n_jobs=1,
    )
    assert table.share.tolist() == [0.2]


def test_the_angle_falls_as_a_square_root():
    table = nt.run_experiment(
        "anchored",
        settings={"d": 100, "r": 3},
        grid={"n": [200, 3200]},
        methods=["lsi", "tfidf"],
        measures=["subspace_angle"],
        n_jobs=1,
    )
    assert set(table.failure) == {""}
    few, many = table[table.method == "lsi"].groupby("n").subspace_angle.mean()
    assert 3 < few / many < 5
    assert table[table.method == "tfidf"].subspace_angle.isna().all()


def test_enough_dimensions_classify_as_well_as_all_terms(tmp_path):
    table = nt.run_experiment("classification", quick=True, n_jobs=1, out=tmp_path)
    accuracy = table.pivot_table("accuracy", "r", "method")
    assert accuracy.lsi[2] + 0.2 < accuracy.tfidf[2] < accuracy.lsi[10] + 0.02


def test_a_short_code_beats_as_many_singular_vectors(tmp_path):
    table = nt.run_experiment("autoencoder", quick=True, n_jobs=1, out=tmp_path)
    network, lsi = (curve[:5, 1] for curve in table.neighbours)
    assert np.all(network > lsi + 0.1)
    assert (tmp_path / "figure.png").exists()
