import csv
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import NMF, LatentDirichletAllocation, TruncatedSVD

import nmftopics as nt
from nmftopics.experiments import figures, runner
from nmftopics.experiments.data import Data
from nmftopics.recovery.adapter import Fit, Method

SMALL = {"d": 40, "r": 3, "n": 120, "m": 30}


def run(source="separable", methods=("anchor_words",), seeds=2, **more):
    more = {"settings": SMALL, "n_jobs": 1} | more
    return nt.run_experiment(source, methods=methods, seeds=seeds, **more)


def uniform(corpus, r, seed):
    return np.full((corpus.shape[1], r), 1 / corpus.shape[1])


@pytest.fixture
def pages(monkeypatch):
    drawn = []
    monkeypatch.setattr(runner, "draw", lambda *a: drawn.append(figures.draw(*a)) or drawn[-1])
    return drawn


def test_a_row_is_what_the_plain_calls_give(tmp_path):
    table = run(methods=[nt.AnchorWords(3, random_state=7)], grid={"n": [100, 200]}, out=tmp_path)
    assert table[["n", "seed"]].values.tolist() == [[100, 0], [100, 1], [200, 0], [200, 1]]
    data = nt.generate("separable", **SMALL | {"n": 200}, seed=1)
    model = nt.AnchorWords(3, random_state=7).fit(data.corpus)
    error, row = nt.recovery_error(data.B, model.B_, data.C, model.C_), table.iloc[-1]
    assert (row.B_l1, row.C_l1, row.topics_found) == (error.B_l1, error.C_l1, 3)
    assert (row.zipf_offset, row.algorithm, row.version) == (10, "anchor_words", nt.__version__)
    assert pd.read_csv(tmp_path / "results.csv").B_l1.tolist() == pytest.approx(list(table.B_l1))
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")


def test_adding_a_cell_or_a_method_changes_no_other():
    few = run(methods=["gibbs"], grid=[{"n": 50, "m": 20}])
    cells = [{"n": 100, "m": 10}, {"n": 50, "m": 20}, {"n": 50, "m": [20]}]
    more = run(methods=[uniform, "gibbs"], grid=cells)
    assert len(more) == 8  # the repeated cell counts once
    assert more.query("method == 'gibbs' and n == 50").B_l1.tolist() == few.B_l1.tolist()


def test_a_method_sees_only_a_copy_of_the_corpus_and_its_own_seed():
    data, seen = nt.generate("separable", **SMALL, seed=0), []

    def vandal(corpus, r, seed):
        seen.append((type(corpus), corpus.counts.sum(), r, seed))
        corpus.counts.data[:] = 1
        return uniform(corpus, r, seed)

    run(lambda seed: data, {"a": vandal, "b": vandal}, seeds=1, settings={})
    assert seen[0] == seen[1] == (nt.Corpus, 120 * 30, 3, seen[0][3])
    assert seen[0][3] != 0


def test_parameters_go_to_the_source_or_the_method_as_named():
    methods = [
        {"method": "gibbs", "label": "K = 5", "n_components": 5},
        {"method": "gibbs", "alpha": 3.0},
    ]
    table = run(
        methods=methods,
        seeds=1,
        grid={"alpha": 0.2, "method": {"max_iter": 2}, "K = 5.alpha": [0.5, 0.7]},
        measures={
            "theirs": lambda truth, fit: fit.model.alpha_[0],
            "ours": lambda truth: truth.recipe["alpha"],
        },
    )
    assert table.theirs.tolist() == pytest.approx([0.5, 3, 0.7, 3])
    assert table.topics_found.tolist() == [5, 3, 5, 3]
    assert set(table.ours) == {0.2}


def test_scikit_learn_estimators_work_as_they_are():
    methods = [NMF(3, max_iter=2000), "sklearn.decomposition:LatentDirichletAllocation", uniform]
    table = run("idealized", [*methods, TruncatedSVD()], seeds=1)
    assert table.C_from.tolist() == ["method", "method", "fold-in", ""]
    assert max(table.B_l1[0], table.C_l1[0]) < 0.2
    assert np.isnan(table.B_l1[3])
    assert table.attrs["failed"] == 0


def test_topic_sums_move_into_C_for_NMF_but_not_for_LDA():
    corpus = nt.generate("separable", **SMALL, shares=[8, 1, 1], alpha=1, seed=0).corpus
    fit = Method("", NMF(3, max_iter=2000, random_state=0)).fit(corpus, 3, 0)
    WH = NMF(3, max_iter=2000, random_state=0).fit_transform(corpus.counts) @ fit.model.components_
    assert np.allclose(fit.B @ fit.C, WH.T / WH.sum(axis=1))
    fit = Method("", LatentDirichletAllocation).fit(corpus, 3, 0)
    assert np.allclose(fit.C.T, fit.model.transform(corpus.counts))


def test_baselines_that_see_the_truth_say_so(tmp_path, pages):
    table = run(methods=["informed_reference", "true_topics", uniform], seeds=1, out=tmp_path)
    assert table.sees_truth.tolist() == [True, True, False]
    assert table.B_l1[1] == 0 < table.B_l1[0] < 0.2
    labels = [text.get_text() for text in pages[0].axes[0].get_legend().get_texts()]
    assert ["sees the truth" in label for label in labels] == [True, True, False]


def test_a_failure_is_a_row_and_no_success(capsys, tmp_path):
    def picky(corpus, r, seed):
        if len(corpus) < 100:
            raise RuntimeError("too few\ndocuments")
        return uniform(corpus, r, seed)

    measures = [{"measure": "B_l1", "label": "ok", "at_most": 2}, "component_mass"]
    table = run(methods=[picky], grid={"n": [50, 100]}, seeds=1, measures=measures, out=tmp_path)
    assert table.failure.tolist() == ["method: RuntimeError: too few documents", ""]
    assert table.ok.tolist() == [0, 1]
    assert table.component_mass.notna().all()
    assert "1 of 2 rows failed" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("method", "reason"),
    [
        (lambda corpus, r, seed: None, "must return B"),
        (lambda corpus, r, seed: uniform(corpus, r, seed).T, "transposed"),
        (lambda corpus, r, seed: np.eye(r), "3 rows, for 40 terms"),
    ],
)
def test_a_wrong_answer_is_a_failure(method, reason, tmp_path):
    assert reason in run(methods=[method], seeds=1, out=tmp_path).failure[0]


def test_a_source_that_ignores_its_seed_is_caught():
    draws = iter(range(9))
    table = run(lambda seed: nt.generate(**SMALL, seed=next(draws)), [uniform, "tsvd"], settings={})
    assert table.failure.str.contains("different corpora").all()


def test_a_source_need_not_be_a_corpus_and_arrays_are_kept(tmp_path):
    def matrices(seed, size):
        return Data(matrix=np.c_[np.full(size, 1 / size), np.eye(size)], r=size)

    more = {
        "methods": [lambda M, r, seed: Fit(model=nt.spa(M, r))],
        "measures": {"low": lambda t, fit: fit.model.min(), "all": lambda t, fit: fit.model},
        "settings": {},
        "grid": {"size": [2, 3]},
        "out": tmp_path,
    }
    for reuse in (False, True):
        table = run(matrices, seeds=1, reuse_own=reuse, **more)
        assert [sorted(found) for found in table["all"]] == [[1, 2], [1, 2, 3]]
    assert table.attrs["reused"] == 2
    assert "all" not in pd.read_csv(tmp_path / "results.csv")


def test_data_sets_and_stand_ins(tmp_path, monkeypatch, pages):
    corpus = nt.generate("lda", **SMALL, seed=0).corpus
    monkeypatch.setattr("nmftopics.datasets.load", lambda name: corpus)
    table = run("kos", settings={"r": 3}, out=tmp_path)
    assert 1 < table.perplexity[0] < 40
    assert pages[0].get_supxlabel() == ""
    corpus = corpus[:100]
    assert run("kos", settings={"r": 3}, out=tmp_path).attrs["reused"] == 0

    settings = {"data": "tsvd", "r": 3, "sweeps": 5, "terms": 30, "n": 100}
    first = run("fitted", settings=settings, out=tmp_path)
    assert "stand-in" in pages[-1].get_supxlabel()
    monkeypatch.setattr(nt.GibbsLDA, "fit", lambda *_: pytest.fail("B was fitted again"))
    again = run("fitted", settings=settings, seeds=3, out=tmp_path)
    assert again.B_l1[:2].tolist() == first.B_l1.tolist()
    assert again.attrs == {"reused": 2, "failed": 0}


def test_only_fresh_results_are_reused(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(runner, "_save", lambda *_: None)
    recipe = tmp_path / "mine.toml"
    recipe.write_text("beta = 0.1")

    def reused(**more):
        return run(recipe, out=tmp_path, **more).attrs["reused"]

    assert (reused(), reused(), reused(seeds=3)) == (0, 2, 2)
    assert "Reused 2 of 3" in capsys.readouterr().err
    assert reused(grid={"m": 31}) == reused(grid={"method.min_df": 2}) == reused(timed=True) == 0
    recipe.write_text("beta = 0.2")
    assert (reused(), reused()) == (0, 2)
    for file in (tmp_path / "fits").iterdir():
        file.write_text("{")
    assert (reused(), reused()) == (0, 2)
    monkeypatch.setattr("nmftopics.core.version.__version__", "9.9")
    assert reused() == 0
    for own in ({"methods": [uniform]}, {"measures": [lambda truth: 1]}):
        assert (reused(**own), reused(**own), reused(**own, reuse_own=True)) == (0, 0, 2)


def test_functions_that_look_alike_are_not_confused():
    def giving(B):
        return lambda: B

    parts = [giving(np.eye(4)), giving(np.full((4, 4), 0.25))]
    more = {"settings": {"d": 4, "r": 4, "n": 9}, "methods": [uniform], "seeds": 1}
    with pytest.raises(ValueError, match="give each a tag"):
        run("lda", grid={"topics": parts}, **more)
    grid = [{"topics": p, "tag": k} for k, p in enumerate(parts)]
    assert run("lda", grid=grid, **more).B_l1.tolist() == [1.5, 0]


def test_text_stays_text_in_the_csv_and_the_figure(tmp_path, pages):
    label = "=1+1, $\\é$"
    run(methods={label: uniform}, measures={"@x": lambda truth: -1}, seeds=1, out=tmp_path)
    with open(tmp_path / "results.csv", encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["method"], row["'@x"]) == (f"'{label}", "-1.0")
    assert pages[0].axes[0].get_legend().get_texts()[0].get_text() == label


def test_a_point_pools_only_seeds(tmp_path, pages):
    grid = [
        {"tag": "crossed", "n": [20, 40], "m": [2, 4]},
        *({"tag": "tied", "n": n, "m": 80 // n} for n in (20, 40)),
    ]
    panels = [
        {"x": "n", "split": "tag"},
        {"kind": "phase", "x": "n", "y": "m", "z": "component_mass"},
    ]
    more = {"grid": grid, "measures": ["component_mass"], "figure": {"panels": panels}}
    run("idealized", None, out=tmp_path, **more)
    crossed, tied, *phases = (ax for ax in pages[0].axes if ax.get_title("left"))
    assert [text.get_text() for text in crossed.get_legend().get_texts()] == ["m = 2", "m = 4"]
    assert len(tied.lines) == 1
    assert [ax.get_title("left") for ax in phases] == ["crossed", "tied"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed = 3", "did you mean 'seeds'"),
        ("[quick]\ngird = {}", "did you mean 'grid'"),
        ('methods = ["gibs"]', "did you mean 'gibbs'"),
        ('methods = [{method = "gibbs", alpah = 1}]', "did you mean 'alpha'"),
        ('methods = ["gibbs", "gibbs"]', "give each a label"),
        ('methods = ["no_such_module:f"]', "cannot import"),
        ('measures = ["B_11"]', "did you mean 'B_l1'"),
        ('measures = ["B_l2"]', "give methods"),
        ("[grid]\nalhpa = [1]", "did you mean 'alpha'"),
        ('methods = ["gibbs"]\n[grid]\nmax_iter = [1]', "write method.max_iter"),
        ('methods = ["gibbs"]\n[grid]\ngibs.beta = [1]', "did you mean 'gibbs'"),
        ("[grid]\nn = []", "no values for n"),
        ('[grid]\nsource = ["lda", "anchord"]', "did you mean 'anchored'"),
        ("[figure]\nslop = 1", "did you mean 'slope'"),
        ('[figure]\nkind = "curve"', "did you mean 'curves'"),
        ('[figure]\nx = "second"', "did you mean 'seconds'"),
        ('[figure]\nlog = "both"', "log must be"),
        ("[figure]\nwhere = { n = 7 }", "no cell has n = 7"),
        ("seeds = [1, 1]", "without repeats"),
    ],
)
def test_a_mistake_is_refused_before_any_work(text, message, tmp_path):
    (tmp_path / "x.toml").write_text(f'source = "lda"\n{text}')
    with pytest.raises(ValueError, match=re.escape(message)):
        nt.run_experiment(tmp_path / "x.toml", out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_manuals_file_runs_quickly(tmp_path, pages):
    page = (Path(__file__).parents[2] / "docs/experiments.md").read_text("utf-8")
    (tmp_path / "x.toml").write_text(re.search(r"```toml\n(.*?)```", page, re.S)[1])
    table = nt.run_experiment(tmp_path / "x.toml", quick=True, out=tmp_path, n_jobs=1)
    assert (len(table), set(table.n), set(table.d)) == (12, {100, 200}, {300})
    assert "Quick run" in pages[0].get_supxlabel()
    assert "unmatched topic" in pages[0].axes[0].get_ylabel()
