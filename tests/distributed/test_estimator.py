"""DistributedLDA in one process: files, recipes, saving, the command line and bad input."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import GridSearchCV

import nmftopics as nt
from nmftopics.cli import main

SMALL = {"d": 120, "r": 4, "n": 400, "m": 40}
SIX = np.kron(np.eye(3, dtype=int), [[3, 1], [1, 3]])


def quick(r=3, **more):
    return nt.DistributedLDA(r, **{"max_iter": 10, "random_state": 0} | more)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    def run(line, status=0):
        with pytest.raises(SystemExit, match=str(status)):
            main(line.split())
        out, err = capsys.readouterr()
        return err if status else json.loads(out) if "--json" in line else out

    return run


@pytest.fixture
def texts():
    """Three files with different words. Some are too rare, or too common, in one file only."""
    rng = np.random.default_rng(0)
    lines = [
        " ".join(f"w{i}" for i in rng.integers(100 * (j // 20), 100 * (j // 20) + 500, 30))
        + " the and of with"
        + " hello" * (j < 20)
        + " everywhere"
        for j in range(60)
    ]
    for name, part in {"a": lines[:20], "b": lines[20:40], "c": lines[40:], "all": lines}.items():
        Path(f"{name}.txt").write_text("\n".join(part) + "\n")
    return ["a.txt", "b.txt", "c.txt"]


def test_a_recipe_is_recovered_and_equals_its_shards_in_files():
    recipe = nt.RecipeShards("lda", 3, seed=5, **SMALL)
    parts = [recipe.shard(s) for s in range(3)]
    assert_array_equal(recipe.B, nt.generate("lda", seed=5, **SMALL).B)
    assert [len(part.corpus) for part in parts] == [134, 133, 133]
    assert not np.array_equal(parts[1].C, parts[2].C)
    for s, part in enumerate(parts):
        assert_array_equal(part.B, recipe.B)
        nt.write_corpus(part.corpus, f"{s}.npz")
    model = nt.DistributedLDA(4, keep_mixtures=True, random_state=0).fit(recipe)
    error = nt.recovery_error(recipe.B, model.B_, np.hstack([p.C for p in parts]), model.C_)
    assert max(error.B_l1_worst, error.C_l1) < 0.15
    assert_array_equal(model.C_.T, np.vstack([model.transform(part.corpus) for part in parts]))
    files = nt.FileShards([f"{s}.npz" for s in range(3)])
    other = nt.DistributedLDA(4, random_state=0, n_jobs=1).fit(files)
    assert_array_equal(other.B_, model.B_)
    assert other.C_.shape == (4, 0)


@pytest.mark.parametrize(
    "options", [{}, {"min_df": 4, "max_df": 0.5}, {"stop_words": ["w200"]}, {"stop_words": None}]
)
def test_texts_in_files_get_the_words_of_one_file(texts, options):
    whole = nt.read_corpus("all.txt", **options)
    model = quick(keep_mixtures=True).fit(nt.FileShards(texts, 6, **options))
    assert (model.vocabulary_, model.tokenizer_) == (whole.vocabulary, whole.tokenizer)
    assert model.census_["tokens"] == whole.lengths.sum()
    assert model.census_["dropped_terms"] == whole.dropped_terms
    assert_array_equal(model.C_.T, model.transform(whole))


def test_languages_and_spellings_are_settled_over_all_files():
    parts = [
        "The man won't be in the war, or on a STRASSE\n" * 3,
        "Die Straße war nicht für ihn da\n" * 4,
    ]
    for name, content in zip(
        ("en.txt", "de.txt", "all.txt"), [*parts, "".join(parts)], strict=True
    ):
        Path(name).write_text(content, "utf-8")
    whole, model = nt.read_corpus("all.txt"), quick(1).fit(nt.FileShards(["en.txt", "de.txt"]))
    assert model.vocabulary_ == whole.vocabulary == ["man", "straße", "war"]
    assert (model.tokenizer_, model.census_["tokens"]) == (whole.tokenizer, 13)
    assert model.census_["dropped_words"] == whole.dropped_words


def test_counts_are_matched_by_word_and_filtered_together():
    nt.write_corpus(nt.Corpus([[1, 2, 0], [0, 3, 1]], ["dog", "cat", "eel"]), "a.mtx")
    nt.write_corpus(nt.Corpus([[4, 5]], ["ant", "dog"]), "b.ldac")
    model = quick(1, beta=1e-9).fit(nt.FileShards(["a.mtx", "b.ldac"]))
    assert model.vocabulary_ == ["ant", "cat", "dog", "eel"]
    assert_allclose(model.B_[:, 0] * 16, [4, 5, 6, 1])
    assert quick(1).fit(nt.FileShards(["a.mtx", "b.ldac"], min_df=2)).vocabulary_ == ["cat", "dog"]
    assert quick(1).fit(nt.FileShards("a.mtx", 2)).vocabulary_ == ["dog", "cat", "eel"]


def test_files_that_cannot_be_matched_are_refused(texts):
    nt.write_corpus(nt.Corpus(SIX), "six.npz")
    nt.write_corpus(nt.Corpus(SIX[:, :5]), "five.npz")
    nt.write_corpus(nt.Corpus(SIX, list("abcdef")), "words.npz")
    for files, cause in {
        "six.npz five.npz": "6 terms and no vocabulary, but .*five.npz has 5 terms",
        "six.npz words.npz": "words.npz has counts with a vocabulary",
        "a.txt words.npz": "a.txt has text",
        "a.txt ./a.txt": "given twice",
    }.items():
        with pytest.raises(ValueError, match=cause):
            quick().fit(nt.FileShards(files.split()))
    with pytest.raises(ValueError, match=r"six\.npz has too few documents"):
        quick().fit(nt.FileShards("six.npz", 7))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: quick(0).fit(SIX), "n_components"),
        (lambda: quick("auto").fit(SIX), "n_components"),
        (lambda: quick(n_shards=7).fit(SIX), "for 6 documents"),
        (lambda: quick(max_iter=0).fit(SIX), "max_iter"),
        (lambda: quick(max_iter="auto", alpha=1).fit(SIX), "with this alpha, set max_iter"),
        (lambda: quick(max_iter="auto", init="random").fit(SIX), "with this init"),
        (lambda: quick(init=np.eye(6)).fit(SIX), "shape"),
        (lambda: quick(beta=[1, 2]).fit(SIX), "beta"),
        (lambda: quick(keep_mixtures="no").fit(SIX), "True or False"),
        (lambda: quick().fit(SIX.T / 4), "from_term_document"),
        (lambda: quick().fit(["a.npz", "b.npz"]), "FileShards"),
        (lambda: quick(1).fit([[2 * 10**9, 2 * 10**9]]), "use more shards"),
        (lambda: quick(1).fit([[2 * 10**9], [2 * 10**9]]), "4,000,000,000 tokens|GB of memory"),
        (lambda: quick(n_shards=2).fit(nt.RecipeShards("lda")), "give it to RecipeShards"),
        (lambda: nt.FileShards([]), "one or more files"),
        (lambda: nt.FileShards(["a", "b"], 3), "multiple of the 2 files"),
        (lambda: nt.FileShards("a", txet="x"), "did you mean 'text'"),
        (lambda: nt.FileShards("a", min_df=0), "min_df"),
        (lambda: nt.RecipeShards("lda", m=[5, 5]), "m is an array"),
        (lambda: nt.RecipeShards("lda", alpa=1), "did you mean 'alpha'"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize("max_iter", ["auto", 4])
@pytest.mark.parametrize(
    "X", [[[1]], np.eye(4, dtype=int), np.insert(SIX, [0, 6, 6], 0, axis=0), [[9, 0, 0], [0, 0, 0]]]
)
def test_tiny_corpora_and_empty_shards(X, max_iter):
    model = quick(5, max_iter=max_iter).fit(X)
    assert (model.B_.shape, model.C_.shape) == ((len(X[0]), 5), (5, len(X)))
    assert_allclose(model.B_.sum(axis=0), 1)
    assert_allclose(model.C_.sum(axis=0), 1)


def test_it_serves_like_any_model(texts):
    model = quick().fit(nt.FileShards(texts)).set_params(scheduler="tcp://127.0.0.1:1")
    model.save("model")
    loaded, corpus = nt.load_model("model"), nt.read_corpus("all.txt")
    np.testing.assert_equal(vars(loaded), vars(model) | {"scheduler": None})
    assert model.scheduler
    assert loaded.score(corpus) == -np.log(nt.perplexity(model.B_, corpus))
    assert len(nt.rank_users(loaded, corpus, words=["w200"])) == 60
    nt.write_report(loaded, corpus, "page.html")
    assert "The fit ran 10 " in Path("page.html").read_text("utf-8")
    X = nt.generate("idealized", seed=0, **SMALL).corpus.counts
    search = GridSearchCV(quick(), {"n_components": [1, 4]}, cv=2, error_score="raise")
    assert search.fit(X).best_params_ == {"n_components": 4}


def test_the_command_takes_files_or_a_recipe(run, texts):
    facts = run("fit a.txt b.txt c.txt -r 3 --min-df 3 --set max_iter=10 -o model --json")
    assert (facts["documents"], facts["shards"], len(facts["topics"])) == (60, 3, 3)
    assert_array_equal(nt.load_model("model").B_, quick().fit(nt.FileShards(texts, min_df=3)).B_)
    Path("mine.toml").write_text("".join(f"{name} = {size}\n" for name, size in SMALL.items()))
    printed = run("fit mine.toml -r 4 --shards 2 --seed 3 -o model")
    run("generate mine.toml -n 20 --seed 3 -o truth.npz")
    error = run("score model truth.npz --json")["B_l1"]
    assert f"recipe's B: {error:.4f}" in printed
    assert error < 0.15
    for line, cause in {
        "a.txt b.txt": "give -r",
        "a.txt b.txt -r 2 --method gibbs": "--method gibbs does not apply",
        "a.txt b.txt -r 2 --holdout 0.1": "--holdout",
        "a.txt b.txt -r 2 -o b.txt": "cannot write",
        "a.txt lost.txt -r 2": "lost.txt",
        "a.txt b.txt -r 2 --set alfa=1": "did you mean 'alpha'",
        "lda -r 2 --shards 2 --min-df 2": "a recipe",
    }.items():
        assert cause in run(f"fit {line}", status=1)


def test_without_dask_the_error_gives_the_install_command():
    script = (
        "import sys; sys.modules['distributed'] = sys.modules['dask'] = None\n"
        "from nmftopics.cli import main; main('fit lda -r 2 --scheduler 127.0.0.1:1'.split())"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 1
    assert "pip install 'nmftopics[cluster]'" in done.stderr


def test_perplexity_depends_on_r_and_hardly_on_the_shards(tmp_path):
    table = nt.run_experiment("shards", quick=True, n_jobs=1, out=tmp_path)
    assert set(table.failure) == {""}
    assert (tmp_path / "figure.png").exists()
    logs = np.log(table.pivot_table("perplexity", "r", "method.n_shards"))
    assert (logs[100] - logs[1]).abs().max() < 0.01
    assert (logs.loc[2] - logs.loc[6]).min() > 0.05
