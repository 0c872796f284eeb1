from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import nmftopics as nt

SIZES = {"d": 30, "r": 3, "n": 20, "m": 10, "seed": 5, "n_jobs": 1}


def round_trip(data, folder):
    nt.save_synthetic(data, folder / "data.npz")
    assert [path.name for path in folder.iterdir()] == ["data.npz"]
    assert nt.is_synthetic(folder / "data.npz")
    return nt.load_synthetic(folder / "data.npz")


@pytest.mark.parametrize("settings", [{"family": "idealized"}, {"alpha": np.array([1, 2, 3])}])
def test_round_trip(tmp_path, settings):
    data = nt.generate(**SIZES, **settings, keep_topics=True)
    back = round_trip(data, tmp_path)
    for name in ("B", "C", "seed", "recipe", "term_labels", "assignments"):
        np.testing.assert_equal(getattr(back, name), getattr(data, name))
    again = nt.generate(**back.recipe, seed=back.seed)
    assert back.corpus.fingerprint == data.corpus.fingerprint == again.corpus.fingerprint


def test_words_ids_labels_and_empty_documents_are_kept(tmp_path):
    corpus = nt.Corpus([[1, 2, 0], [0, 0, 0]], ["é", "猫", "NA"], ["x", np.int64(7)], ["p", "q"])
    data = nt.SyntheticCorpus(corpus, np.full((3, 1), 1 / 3), np.ones((1, 2)), 0)
    back = round_trip(data, tmp_path).corpus
    assert back.counts.toarray().tolist() == [[1, 2, 0], [0, 0, 0]]
    assert (back.vocabulary, back.ids, [*back.labels]) == (["é", "猫", "NA"], ["x", 7], ["p", "q"])


def test_a_function_in_the_recipe_is_named_and_never_replaced(tmp_path):
    def even(r, n):
        return np.full((r, n), 1 / r)

    data = nt.generate(**SIZES, mixtures=even)
    with pytest.warns(UserWarning, match="mixtures cannot be stored"):
        back = round_trip(data, tmp_path)
    np.testing.assert_array_equal(back.C, data.C)
    with pytest.raises(ValueError, match="not stored: even"):
        nt.generate(**back.recipe)


def test_other_files_are_not_synthetic(tmp_path):
    sparse.save_npz(tmp_path / "counts.npz", sparse.eye_array(2, format="csr"))
    assert not any(map(nt.is_synthetic, [tmp_path, tmp_path / "counts.npz", tmp_path / "missing"]))
    with pytest.raises(ValueError, match="not a synthetic corpus"):
        nt.load_synthetic(tmp_path / "counts.npz")


def test_a_file_of_version_1_opens():
    data = nt.load_synthetic(Path(__file__).parents[1] / "saved" / "v1" / "synthetic.npz")
    assert (data.B.shape, data.C.shape, data.seed) == ((6, 3), (3, 6), 7)
    assert data.recipe["family"] == "idealized"
    assert data.corpus.lengths.tolist() == [4] * 6
    np.testing.assert_array_equal(data.assignments, np.repeat(data.document_labels, 4))
    documents, terms = data.corpus.counts.nonzero()
    np.testing.assert_array_equal(data.term_labels[terms], data.document_labels[documents])
