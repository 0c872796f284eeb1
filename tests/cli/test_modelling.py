"""generate, fit, transform and score."""

import csv
import json
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import nmftopics as nt
from nmftopics.cli import main
from nmftopics.cli.options import parse_settings
from nmftopics.recovery.base import TopicEstimator
from nmftopics.recovery.methods import METHODS

THEMES = [
    ["cat", "dog", "pet", "fur"],
    ["tax", "loan", "bank", "debt"],
    ["sun", "fog", "ice", "día"],
]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a line in a new folder; return its JSON, its output, or the error that is expected."""
    monkeypatch.chdir(tmp_path)

    def run(line, fails=False):
        with pytest.raises(SystemExit) as stop:
            main([*shlex.split(line), "--jobs", "1"])
        out, run.err = capsys.readouterr()
        assert stop.value.code == int(fails), run.err
        return run.err if fails else json.loads(out) if "--json" in line else out

    return run


@pytest.fixture
def data(run):
    run("generate anchored -d 60 -r 3 -n 200 -m 40 --set anchor_mass=.2 -o data.npz")
    return nt.load_synthetic("data.npz")


@pytest.fixture
def news(run):
    rng = np.random.default_rng(0)
    texts = [f"The {' '.join(rng.choice(THEMES[j % 3], 12))}." for j in range(90)] + ["The okapi"]
    pd.DataFrame({"key": [f"n{j}" for j in range(91)], "body": texts}).to_csv(
        "news.csv", index=False
    )
    Path("stop.txt").write_text("the\n")
    return "news.csv --text body --id key --stop-words stop.txt --min-df 2"


def test_settings_are_typed():
    pairs = ["a=1", "b=.5", "c=[1, 2]", "tol=None", "d=True", "burn-in=auto", "e='1'", "f=x=y"]
    assert [*parse_settings(pairs).values()] == [1, 0.5, [1, 2], None, True, "auto", "1", "x=y"]
    assert "burn_in" in parse_settings(pairs)


def test_generate_is_the_python_function(run):
    facts = run(
        "generate benchmark_lda -d 50 -r 2 -n 9 -m 7 --set alpha=[1,2] --seed 3 -o a --json"
    )
    expected = nt.generate("benchmark_lda", d=50, r=2, n=9, m=7, alpha=[1, 2], seed=3, n_jobs=1)
    assert nt.load_synthetic("a").corpus.fingerprint == expected.corpus.fingerprint
    assert (facts["tokens"], facts["recipe"]) == (63, expected.recipe)


@pytest.mark.parametrize(
    ("counts", "matrix"),
    [("mtx", "csv"), ("uci", "npy"), ("ldac", "mtx"), ("svmlight", "csv"), ("npz", "csv")],
)
def test_an_export_is_the_truth(run, counts, matrix):
    formats = f"--counts-format {counts} --matrix-format {matrix}"
    run(f"generate pure -d 90 -r 2 -n 12 -m 9 -o data.npz --export x {formats}")
    facts = run(f"score x/B.{matrix} data.npz -C x/C.{matrix} --json")
    assert facts["B_l1_worst"] + facts["C_l1_worst"] < 1e-12
    run(f"fit x/corpus.{counts} -r 2 -o model --method gibbs --set max_iter=5")
    assert not run.err
    assert run("score model data.npz --json")["on_training"]


@pytest.mark.parametrize("method", METHODS)
def test_fit_and_score_agree_with_python(run, data, method):
    facts = run(f"fit data.npz -r 3 --method {method} --seed 4 -o model --json")
    model = METHODS[method](3, random_state=4, n_jobs=1).fit(data.corpus)
    assert [topic["words"][:3] for topic in facts["topics"]] == model.top_words(3)
    error, scored = (
        nt.recovery_error(data.B, model.B_, data.C, model.C_),
        run("score model data.npz"),
    )
    assert f"B_l1  {error.B_l1:.4f}" in scored
    assert f"C_l1  {error.C_l1:.4f}" in scored


@pytest.mark.parametrize("method", ["topic_model", "anchor_words"])
def test_fit_chooses_r_and_scores_held_out_documents(run, data, method):
    facts = run(f"fit data.npz --method {method} --holdout 0.25 -o model --json")
    assert (facts["n_components"], facts["chosen"], facts["heldout_documents"]) == (3, True, 50)
    model, (test, train) = nt.load_model("model"), data.corpus.split(0.25, 0)
    assert model.fingerprint_ == train.fingerprint
    assert facts["heldout_perplexity"] == nt.perplexity(model, test)
    assert "C is by fold-in" in run("score model data.npz")


def test_from_texts_to_shares(run, news):
    facts = run(f"fit {news} -r 3 -o model --words 4 --json")
    assert sorted(sorted(topic["words"]) for topic in facts["topics"]) == sorted(
        map(sorted, THEMES)
    )
    assert [facts[k] for k in ("documents", "empty_documents", "dropped_terms")] == [91, 1, 2]
    assert "Read 91 documents" in run(f"fit {news} -r 3")

    texts = ["The CAT, a yak", "the", "DI\u0301A"]
    pd.DataFrame({"key": ["=1+1", "007", "é"], "body": texts}).to_csv("new.csv", index=False)
    facts = run("transform model new.csv --text body --id key -o shares.csv --json")
    assert (facts["empty_ids"], facts["unknown_words"]) == (["007"], ["a", "yak"])
    assert run.err.count("nmftopics: warning:") == run.err.count("\n") == 2
    text = Path("shares.csv").read_bytes().decode("utf-8-sig")
    assert text == run("transform model new.csv --text body --id key")
    rows = np.array(list(csv.reader(text.splitlines()))[1:])
    assert rows[:, 0].tolist() == ["'=1+1", "007", "é"]
    expected = nt.load_model("model").transform(["cat", "", "día"])
    np.testing.assert_array_equal(rows[:, 1:].astype(float), expected)
    assert "on the training corpus" in run("score model news.csv --text body")
    Path("one.txt").write_text("cat cat")
    assert run("score model one.txt --json")["coherence"] is None


def test_outside_topics_and_mixtures_are_matched_by_name(run, news):
    run(f"fit {news} -r 3 -o model")
    model, corpus = nt.load_model("model"), "news.csv --text body --id key --json"
    pd.DataFrame(model.components_, columns=model.vocabulary_).to_csv("B.csv")
    assert run(f"score B.csv {corpus}")["perplexity"] == pytest.approx(
        run(f"score model {corpus}")["perplexity"]
    )
    run("transform model news.csv --text body --id key -o C.csv")
    pd.read_csv("C.csv")[::-1].to_csv("C.csv", index=False)
    pd.DataFrame(model.B_, model.vocabulary_)[::-1].to_csv("B.csv")
    assert run(f"score B.csv {corpus} -C C.csv")["perplexity"] == pytest.approx(4, rel=0.02)
    pd.read_csv("C.csv").replace("n3", "n4").to_csv("C.csv", index=False)
    assert "ids once" in run(f"score B.csv {corpus} -C C.csv", fails=True)


def test_numbered_rows_are_put_in_order(run, data):
    pd.DataFrame(data.B, [f"V{i + 1}" for i in range(60)]).sort_index().to_csv("B.csv")
    assert run("score B.csv data.npz --json")["B_l1"] < 1e-12
    np.save("B.npy", data.B[:, :2].T)
    assert "True topics missed: 2" in run("score B.npy data.npz")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit data.npz -o data.npz/model", "cannot write"),
        ("fit data.npz -o data.npz", "cannot write"),
        ("fit data.npz -o m --checkpoint m", "cannot write"),
        ("fit data.npz --method gibs", "did you mean 'gibbs'"),
        ("fit data.npz --method gibbs --set alfa=1", "did you mean 'alpha'"),
        ("fit data.npz --set alpha", "name=value"),
        ("fit data.npz --method tsvd --checkpoint c", "only TopicModel and GibbsLDA"),
        ("fit data.npz --holdout 20", "--holdout"),
        ("fit data.npz --min-df 2", "--min-df"),
        ("fit news.csv --text nothing", "nothing"),
        ("fit missing.csv", "missing.csv"),
        ("generate lda -o a.mtx", "--export"),
        ("generate lda -o a --set alpah=1", "did you mean 'alpha'"),
        ("generate lda -o a --export data.npz", "cannot write"),
        ("transform data.npz data.npz", "it holds a synthetic corpus"),
        ("score B.csv data.npz", "60 terms and the topics have 2"),
        ("score B.csv news.csv --text body", "no words"),
    ],
)
def test_mistakes_are_one_line_before_any_work(run, data, news, monkeypatch, line, cause):
    Path("B.csv").write_text("0.5\n0.5\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    monkeypatch.setattr(TopicEstimator, "_fit_by", lambda *_: pytest.fail("the work began"))
    [message] = run(line, fails=True).splitlines()
    assert cause in message
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


# The real command, which waits to be killed once it has written a chain's state.
WAITING = """
import sys
from nmftopics.cli import main
from nmftopics.recovery.persistence.checkpoints import Checkpoint

def note(self, state, note=Checkpoint.save, **more):
    note(self, state, **more)
    if state(**more).keys() & {"average", "assignments_"}:
        print("written", flush=True)
        sys.stdin.read()

Checkpoint.save = note
main(sys.argv[1:])
"""


@pytest.mark.parametrize("options", ["", "-r 3 --method gibbs"])
def test_a_killed_fit_resumes(run, data, options):
    line = f"fit data.npz {options} -o model --checkpoint c --checkpoint-every 0 --json"
    command = [sys.executable, "-c", WAITING, *line.split(), "--jobs", "1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == b"written"
        process.kill()
    assert sorted(map(str, Path().iterdir())) == ["c", "data.npz"]
    assert "another random_state" in run(f"{line} --seed 1", fails=True)
    run(line)
    assert not Path("c").exists()
    run(f"fit data.npz {options} -o uninterrupted")
    np.testing.assert_equal(vars(nt.load_model("model")), vars(nt.load_model("uninterrupted")))


@pytest.mark.parametrize(
    "method", ["tfidf", "lsi -r 3", "autoencoder -r 3 --set hidden=[] --set max_iter=2"]
)
def test_a_representation_gives_vectors_and_no_topics(run, news, method):
    assert "dimensions with" in run(f"fit {news} --method {method} -o m")
    reading = "news.csv --text body --id key"
    run(f"transform m {reading} -o vectors.csv")
    assert "get zeros: n90" in run.err
    table, model = pd.read_csv("vectors.csv"), nt.load_model("m")
    assert run(f"transform m {reading} --json")["vectors"]["id"] == table.id.tolist()
    expected, first = model.transform(pd.read_csv("news.csv").body[:1]), table[table.id == "n0"]
    if method == "tfidf":
        assert first.term.tolist() == [model.vocabulary_[i] for i in expected.indices]
        np.testing.assert_allclose(first.weight, expected.data)
        assert "-r does not apply" in run(f"fit {news} --method tfidf -r 3", fails=True)
    else:
        np.testing.assert_allclose(first.iloc[:, 1:], expected, atol=1e-12)
    for line in (
        f"score m {reading}",
        f"report m {reading} -o page.html",
        f"fit {news} --method {method} --holdout 0.2",
    ):
        [message] = run(line, fails=True).splitlines()
        assert "topics" in message


def test_lsi_is_scored_by_its_angle(run, data):
    run("fit data.npz --method lsi -r 3 -o m")
    angle = nt.subspace_angle(data.B, nt.load_model("m"))
    assert run("score m data.npz --json")["subspace_angle"] == pytest.approx(angle)
    assert f"{angle:.4f} radians" in run("score m data.npz")
