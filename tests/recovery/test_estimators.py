"""The rules that every estimator in the table of methods keeps."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks
from sklearn.utils.estimator_checks import parametrize_with_checks

import nmftopics as nt
from nmftopics.recovery.methods import METHODS, REPRESENTATIONS

SIX = np.kron(np.eye(3, dtype=int), [[3, 1], [1, 3]])


@pytest.fixture(params=METHODS)
def make(request):
    return lambda r, **more: METHODS[request.param](r, **{"random_state": 0, **more})


@pytest.fixture(scope="module")
def data():
    return nt.generate("idealized", d=60, r=3, n=300, m=30, leak=0.05, seed=0)


def whole(X):
    """Scale up and round scikit-learn's fractional inputs; leave bad ones for us to refuse."""
    if sparse.issparse(X):
        X = sparse.csr_array(X, copy=True)
        X.data = np.ceil(5 * X.data)
        return X
    if isinstance(X, pd.DataFrame):
        return np.rint(5 * X)
    X = np.asarray(X)
    return np.rint(5 * X.astype(float)) if X.dtype.kind in "fiuO" else X


def rounding(method):
    if getattr(method, "takes_fractions", False):
        return method

    class Rounding(method):
        def fit(self, X, y=None):
            return super().fit(whole(X))

        def score(self, X, y=None):
            return super().score(whole(X))

        def transform(self, X):
            return super().transform(whole(X))

    if not hasattr(method, "score"):
        del Rounding.score
    if hasattr(method, "partial_fit"):
        Rounding.partial_fit = lambda self, X, y=None: method.partial_fit(self, whole(X))
    Rounding.__name__ = Rounding.__qualname__ = f"Rounding{method.__name__}"
    globals()[Rounding.__name__] = Rounding  # one check pickles it
    return Rounding


def with_two_topics(check, estimator):
    """Run a check with two topics, unless its documents all have the same shares of terms."""
    try:
        check(clone(estimator).set_params(n_components=2))
    except ValueError as error:
        if "has rank 1" not in str(error):
            raise
        check(clone(estimator).set_params(n_components=1))


@parametrize_with_checks([rounding(method)(n_components=2) for method in METHODS.values()])
def test_scikit_learn_contract(estimator, check):
    with_two_topics(check, estimator)


def test_results_are_stochastic_and_an_empty_document_keeps_its_place(make):
    X = np.insert(np.insert(SIX, 1, 0, axis=0), 2, 0, axis=1)
    model = make(3).fit(X)
    assert (model.B_.shape, model.C_.shape) == ((7, 3), (3, 7))
    for matrix in (model.B_, model.C_, model.transform(X).T):
        assert matrix.min() >= 0
        np.testing.assert_allclose(matrix.sum(axis=0), 1)
    np.testing.assert_allclose(model.transform(X)[1], model.alpha_ / model.alpha_.sum())
    np.testing.assert_array_equal(model.components_, model.B_.T)


def test_same_bits_for_any_thread_count(make):
    corpus = nt.generate("idealized", d=300, r=3, n=2500, m=50, leak=0.1, seed=1).corpus
    first, *others = (make(3, n_jobs=jobs).fit(corpus) for jobs in (1, 2, 4))
    for other in others:
        np.testing.assert_array_equal(other.B_, first.B_)
        np.testing.assert_array_equal(other.C_, first.C_)


def test_fold_in_ignores_batch_and_position(make, data):
    model, X = make(3), data.corpus.counts
    mixtures = model.fit_transform(X)
    order = np.random.default_rng(0).permutation(X.shape[0])
    np.testing.assert_array_equal(model.transform(X[order]), mixtures[order])
    np.testing.assert_array_equal(model.transform(X[[7]]), mixtures[[7]])
    assert nt.clustering_accuracy(data.document_labels, mixtures.argmax(axis=1)) > 0.6


def test_new_documents_are_matched_by_word(make):
    words = ["ant", "bee", "cat", "dog", "eel", "fox"]
    model = make(3).fit(nt.Corpus(SIX, words))
    expected = model.transform([[1, 0, 2, 0, 0, 0]])
    other_order = nt.Corpus([[5, 2, 1]], ["yak", "cat", "ant"])
    np.testing.assert_array_equal(model.transform(other_order), expected)
    np.testing.assert_array_equal(model.transform(["Cat yak ant cat"]), expected)
    assert [top[0] for top in model.top_words(1)] == [words[i] for i in model.B_.argmax(axis=0)]


def test_unknown_words_are_never_silent():
    model = nt.AnchorWords(3).fit(nt.Corpus(SIX, list("abcdef")))
    strangers = pd.DataFrame(SIX, columns=list("uvwxyz"))
    for use in (model.transform, model.score, lambda X: nt.Index(model, X)):
        for X in (strangers, nt.Corpus(strangers), strangers.set_axis(range(1, 7), axis=1)):
            with pytest.raises(ValueError, match="shares no word"):
                use(X)
    for X in (["a yak yak b"], pd.DataFrame({"a": [2], "yak": [2]})):
        with pytest.warns(UserWarning, match="2 token.*50%.*'yak'"):
            model.transform(X)


@pytest.mark.parametrize("names", [range(6), [5, 3, 1, 0, 2, 4], [70, 10, 20, 60, 30, 40], None])
def test_numbered_columns_are_matched_by_name(names):
    table = pd.DataFrame(SIX, columns=names)
    model = nt.AnchorWords(3).fit(SIX if names is None else table)
    in_order = table.sort_index(axis=1)
    for other in (table.iloc[:, ::-1], in_order, nt.Corpus(table.iloc[:, ::-1])[:], SIX):
        np.testing.assert_array_equal(model.transform(other), model.transform(table))


def test_an_interrupted_refit_leaves_the_old_model(make, monkeypatch):
    model = make(3).fit(nt.Corpus(SIX, list("abcdef")))
    before, fit = dict(vars(model)), type(model)._fit

    def interrupted(self, *arguments):
        fit(self, *arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(type(model), "_fit", interrupted)
    for estimator, state in ((model, before), (make(3), vars(make(3)))):
        with pytest.raises(KeyboardInterrupt):
            estimator.fit(nt.Corpus(np.kron(np.eye(4), [[3, 1], [1, 3]]), list("stuvwxyz")))
        np.testing.assert_equal(vars(estimator), state)


def test_a_model_keeps_its_words_whatever_happens_to_the_corpus():
    corpus = nt.Corpus(SIX, list("fedcba"))
    corpus.vocabulary = words = list("fedcba")
    model = nt.AnchorWords(3).fit(corpus)
    words.sort()
    assert model.vocabulary_ == model.feature_names_in_.tolist() == list("fedcba")


def test_works_in_a_grid_search(make, data):
    pipeline = make_pipeline(make(1), LogisticRegression())
    name = f"{pipeline.steps[0][0]}__n_components"
    search = GridSearchCV(pipeline, {name: [1, 3]}, cv=2, error_score="raise")
    assert search.fit(data.corpus.counts, data.document_labels).best_params_ == {name: 3}


@pytest.mark.parametrize(("r", "X"), [(1, [[2, 1, 1, 0], [1, 1, 0, 2]]), (2, SIX[:4, :4])])
def test_the_smallest_idealized_corpora(make, r, X):
    X = np.tile(X, (20, 1))
    B = np.array([[3, 2, 1, 2]]).T / 8 if r == 1 else np.kron(np.eye(2), [[0.5], [0.5]])
    assert nt.recovery_error(B, make(r).fit(X).B_).B_l1 < 0.05


@pytest.mark.parametrize(
    ("r", "X", "cause"),
    [
        (2, -SIX, "negative"),
        (2, SIX * np.nan, "NaN"),
        (2, SIX.T / 4, "Corpus.from_term_document"),
        (2, np.tile(np.eye(4), 20), "Corpus.from_term_document"),
        (2, 0 * SIX, "empty"),
        (0, SIX, "n_components"),
        (2.5, SIX, "n_components"),
        ("many", SIX, "n_components"),
        (10**9, SIX, "n_components"),
    ],
)
def test_bad_input_is_named(make, r, X, cause):
    with pytest.raises(ValueError, match=cause):
        make(r).fit(X)


def test_fit_leaves_its_input_alone(make, data):
    X = data.corpus.counts.astype(float)
    before = X.copy()
    clone(make(3)).fit(X)
    assert X.dtype == before.dtype
    assert (before != X).nnz == 0


def representation(name, cls=None, k=3):
    """Return a small model with no B or C."""
    settings = {} if name == "tfidf" else {"n_components": k, "random_state": 0}
    if name == "autoencoder":
        settings |= {"hidden": (), "max_iter": 20, "learning_rate": 0.05}
    return (cls or REPRESENTATIONS[name])(**settings)


def dense(vectors):
    return sparse.csr_array(vectors).toarray()


@parametrize_with_checks(
    [representation(name, rounding(cls), 1) for name, cls in REPRESENTATIONS.items()]
)
def test_a_representation_keeps_the_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", REPRESENTATIONS)
def test_a_representation_ignores_batch_position_and_threads(name, data):
    model, X = representation(name), data.corpus.counts
    vectors = dense(model.fit_transform(X))
    assert vectors.shape == (300, model.n_components_)
    for rows in ([7], np.random.default_rng(0).permutation(300)):
        np.testing.assert_array_equal(dense(model.transform(X[rows])), vectors[rows])
    np.testing.assert_array_equal(dense(model.set_params(n_jobs=2).fit_transform(X)), vectors)
    pipeline = make_pipeline(model, LogisticRegression()).fit(X, data.document_labels)
    assert pipeline.score(X, data.document_labels) > 0.95


@pytest.mark.parametrize("name", REPRESENTATIONS)
def test_a_representation_is_saved_and_matches_by_word(name, tmp_path):
    words = ["ant", "bee", "cat", "dog", "eel", "fox"]
    model = representation(name).fit(nt.Corpus(np.insert(SIX, 1, 0, axis=0), words))
    model.save(tmp_path / "model")
    loaded = nt.load_model(tmp_path / "model")
    np.testing.assert_equal(vars(loaded), vars(model))
    expected = dense(model.transform([[1, 0, 2, 0, 0, 0], [0] * 6]))
    assert expected.any(axis=1).tolist() == [True, False]
    for new in (["Cat yak ant cat", ""], nt.Corpus([[5, 2, 1], [1, 0, 0]], ["yak", "cat", "ant"])):
        np.testing.assert_array_equal(dense(loaded.transform(new)), expected)


@pytest.mark.parametrize("name", REPRESENTATIONS)
def test_a_representation_names_bad_input(name):
    for X, cause in [(-SIX, "negative"), (SIX.T / 4, "from_term_document"), (0 * SIX, "empty")]:
        with pytest.raises(ValueError, match=cause):
            representation(name).fit(X)


@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_get_feature_names_out_error,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform,
        estimator_checks.check_set_output_transform_pandas,
    ],
)
@pytest.mark.parametrize("name", [*METHODS, "tfidf", "lsi"])
def test_scikit_learns_checks_on_feature_names(name, check):
    if name in METHODS:
        with_two_topics(partial(check, name), rounding(METHODS[name])(2, random_state=0))
    else:
        check(name, representation(name, rounding(REPRESENTATIONS[name]), 1))


def test_the_columns_of_tfidf_are_the_words():
    pipeline = make_pipeline(CountVectorizer(), nt.Tfidf()).fit(["oak elm", "fir"])
    assert pipeline.get_feature_names_out().tolist() == ["elm", "fir", "oak"]
    assert not hasattr(pipeline[-1], "feature_names_in_")
