import numpy as np
import pytest
from sklearn.exceptions import NotFittedError

import nmftopics as nt
from nmftopics.recovery.methods import METHODS


@pytest.fixture(scope="module")
def corpus():
    counts = nt.generate("idealized", d=30, r=3, n=90, m=20, seed=0, n_jobs=1).corpus.counts
    texts = [" ".join(f"é{i}" for i in np.repeat(range(30), row)) for row in counts.toarray()]
    return nt.Corpus.from_texts(texts, stop_words=["é0"])


@pytest.mark.parametrize("method", METHODS.values())
def test_a_loaded_model_lacks_nothing(method, corpus, tmp_path):
    """If this fails for a private attribute that must be kept, add it to `saved_private`."""
    model = method(3, random_state=0, n_jobs=1).fit(corpus)
    model.save(tmp_path / "model")
    loaded = nt.load_model(tmp_path / "model")
    assert type(loaded) is method
    np.testing.assert_equal(vars(loaded), vars(model))
    np.testing.assert_array_equal(loaded.transform(["É1 é0 é29"]), model.transform(["é1 é29"]))
    assert nt.perplexity(loaded, corpus).on_training


class Frequencies(nt.AnchorWords):
    def _fit(self, corpus, workers):
        self.B_ = corpus.frequencies[:, None] / corpus.frequencies.sum()
        self.C_, self.alpha_ = np.ones((1, len(corpus))), np.ones(1)
        self.notes_, self._cache = {"steps": [(1, np.arange(2))]}, len


def test_a_new_method_needs_no_code_for_saving(corpus, tmp_path):
    Frequencies(1).fit(corpus).save(tmp_path / "model")
    with pytest.raises(ValueError, match="holds a Frequencies"):
        nt.load_model(tmp_path / "model")
    loaded = nt.load_model(tmp_path / "model", Frequencies)
    np.testing.assert_equal(loaded.notes_, {"steps": [(1, np.arange(2))]})
    assert not hasattr(loaded, "_cache")


@pytest.mark.parametrize("setting", [{"callback": id}, {"random_state": np.random.default_rng(0)}])
def test_a_parameter_that_cannot_be_stored_is_named(corpus, tmp_path, setting):
    [name] = setting
    model = nt.GibbsLDA(3, max_iter=2, n_jobs=1, **setting).fit(corpus)
    with pytest.warns(UserWarning, match=f"{name} is a .* cannot be stored"):
        model.save(tmp_path / "model")
    assert getattr(nt.load_model(tmp_path / "model"), name) is None
    assert getattr(model, name) is setting[name]


def test_a_failed_save_keeps_the_old_file(corpus, tmp_path):
    (path := tmp_path / "model").write_text("old")
    model = Frequencies(1)
    with pytest.raises(NotFittedError):
        model.save(path)
    model.fit(corpus).notes_ = len
    with pytest.raises(ValueError, match="cannot be stored"):
        model.save(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", ["alpha_", "vocabulary_"])
def test_parts_that_disagree_never_reach_a_kernel(corpus, tmp_path, name):
    model = nt.AnchorWords(3, n_jobs=1).fit(corpus)
    setattr(model, name, getattr(model, name)[:2])
    model.save(tmp_path / "model")
    with pytest.raises(ValueError, match="damaged"):
        nt.load_model(tmp_path / "model")
