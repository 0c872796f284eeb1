"""`nmftopics report`, from files."""

import json

import pytest

import nmftopics as nt
from nmftopics.cli import main
from nmftopics.io.synthetic import save_synthetic


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def status(line):
    with pytest.raises(SystemExit) as stop:
        main(["report", *line.split()])
    return stop.value.code


def test_a_table_of_texts(tmp_path):
    rows = ["a1,pets,Cats chase dogs!", "a2,none,", "a3,food,Bread and jam.", "a4,pets,Dogs. Cats."]
    (tmp_path / "notes.csv").write_text("\n".join(["key,kind,body", *rows]))
    corpus = nt.read_corpus("notes.csv", text="body", stop_words=["and"], min_df=1, max_df=1.0)
    nt.GibbsLDA(2, max_iter=20, random_state=0, n_jobs=1).fit(corpus).save("model")
    line = "model notes.csv --text body --id key --label kind -o page.html"
    assert status(line) == 0
    page = (tmp_path / "page.html").read_text("utf-8")
    for expected in ["<h1>notes.csv", "fitted to", '"a3","label":"food"', "Bread and jam."]:
        assert expected in page
    assert '"a2"' not in page
    assert status(f"{line} --no-excerpts") == 0
    assert "Bread and jam." not in (tmp_path / "page.html").read_text("utf-8")

    (tmp_path / "new.txt").write_text("cats eat fish\n")
    assert status("model new.txt -o page.html") == 0
    assert "other words, left out: 2." in (tmp_path / "page.html").read_text("utf-8")


def test_a_synthetic_corpus(tmp_path, capsys):
    data = nt.generate("idealized", d=60, r=3, n=200, m=30, seed=0)
    save_synthetic(data, "data.npz")
    model = nt.AnchorWords(3, random_state=0, n_jobs=1).fit(data.corpus)
    model.save("model")
    nt.write_report(model, data, "direct.html", title="Three")
    assert status("model data.npz -o page.html --title Three --json") == 0
    page = (tmp_path / "direct.html").read_bytes()
    assert (tmp_path / "page.html").read_bytes() == page
    assert json.loads(capsys.readouterr().out) == {"file": "page.html", "bytes": len(page)}

    assert status("model data.npz -o model") == 1
    assert "cannot write model" in capsys.readouterr().err
    assert nt.load_model("model").n_components_ == 3
