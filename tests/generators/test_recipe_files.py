"""Recipes as people name and type them."""

import pytest

import nmftopics as nt

SIZES = {"d": 30, "r": 3, "n": 20, "m": 10, "seed": 1}


@pytest.mark.parametrize("name", ["a.TOML", "a.Toml"])
def test_letter_case_changes_nothing(tmp_path, name):
    (tmp_path / name).write_text('family = "LDA"\nmixtures = "Pure"\nlengths = "POISSON"\n')
    expected = nt.generate("lda", mixtures="pure", lengths="poisson", **SIZES)
    typed = nt.generate("Lda", mixtures="PURE", lengths="Poisson", **SIZES)
    for data in (nt.generate(str(tmp_path / name), **SIZES), typed):
        assert data.recipe == expected.recipe
        assert data.corpus.fingerprint == expected.corpus.fingerprint


def test_a_shipped_recipe_is_found_in_any_case():
    assert (
        nt.generate("Topic_SCORE", n=50, m=5).recipe == nt.generate("topic_score", n=50, m=5).recipe
    )


@pytest.mark.parametrize("text", ["", "\ufeff\n", "# family = 'pure'\n"])
def test_an_empty_recipe_is_refused(tmp_path, text):
    (tmp_path / "a.toml").write_text(text, "utf-8")
    with pytest.raises(ValueError, match=r"a.toml is empty"):
        nt.generate(tmp_path / "a.toml")
