"""One table of measures, and one `evaluate` behind every command."""

import json
from dataclasses import replace

import numpy as np
import pytest

import nmftopics as nt
from nmftopics.cli import main
from nmftopics.metrics.evaluate import Measurement, evaluate
from nmftopics.metrics.fit import Fit
from nmftopics.metrics.measures import ERRORS, MEASURES

WORDS = [f"w{i}" for i in range(40)]


@pytest.fixture(scope="module")
def data():
    drawn = nt.generate("anchored", d=40, r=3, n=200, m=30, seed=0)
    return replace(drawn, corpus=nt.Corpus(drawn.corpus.counts, WORDS))


@pytest.mark.parametrize("name", MEASURES)
def test_every_entry_is_complete(name):
    entry = MEASURES[name]
    assert callable(entry.load())
    assert entry.label
    assert entry.meaning or name not in ERRORS
    assert entry.range is None or entry.range[0] < entry.range[1]


def test_terms_are_matched_by_word_for_every_measure(data):
    B, names = 0.9 * data.B + 0.1 / 40, [*ERRORS, "P_l1", "B_hausdorff", "coherence"]
    plain = evaluate(data, Fit(B, data.C), names).values
    turned = evaluate(data, Fit(B[::-1], data.C, vocabulary=WORDS[::-1]), names).values
    assert turned == pytest.approx(plain)
    assert plain["B_l1"] == nt.recovery_error(data.B, B).B_l1 > 0


def test_a_word_that_one_side_lacks_has_probability_zero(data):
    values, truth, _ = evaluate(data, Fit(data.B, vocabulary=["new", *WORDS[1:]]), ["B_l1", "C_l1"])
    assert values == {"B_l1": pytest.approx(2 * data.B[0].mean()), "C_l1": None}
    assert truth.corpus.vocabulary == [*WORDS, "new"]


def test_a_failure_is_raised_or_else_recorded(data):
    measures, failures = [Measurement("bad", lambda truth: 1 / 0), "B_l1"], {}
    with pytest.raises(ZeroDivisionError):
        evaluate(data, Fit(data.B), measures)
    assert evaluate(data, Fit(data.B), measures, failures).values == {"B_l1": 0}
    assert isinstance(failures["bad"], ZeroDivisionError)


def test_score_and_the_report_agree_on_another_vocabulary(data, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    kept = np.argsort(data.corpus.frequencies, kind="stable")[:-1]  # all but the commonest word
    corpus = nt.Corpus(data.corpus.counts[:, kept], [WORDS[i] for i in kept])
    model = nt.PLSA(3, max_iter=2, random_state=0).fit(corpus)
    model.save("model")
    nt.save_synthetic(data, "data.npz")
    printed = []
    for line in (
        "score model data.npz --json",
        "score model data.npz",
        "report model data.npz -o p",
    ):
        with pytest.raises(SystemExit, match="0"):
            main(line.split())
        printed.append(capsys.readouterr().out)
    B = np.zeros_like(data.B)
    B[kept] = model.B_
    error, page = nt.recovery_error(data.B, B).B_l1, (tmp_path / "p").read_text("utf-8")
    assert json.loads(printed[0])["B_l1"] == pytest.approx(error)
    assert f"error on B</dt><dd>{error:.3f}" in page
    assert f"left out: {data.corpus.frequencies.max():,}." in page
    assert json.loads(printed[0])["converged"] is False
    assert "did not converge" in printed[1]
