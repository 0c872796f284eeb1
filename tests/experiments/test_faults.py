"""A measure, a cache, a figure or a console that misbehaves costs only its own part."""

import errno
import io
import os
import re

import numpy as np
import pandas as pd
import pytest

import nmftopics as nt
from nmftopics.cli import main
from nmftopics.experiments import runner, store
from nmftopics.plots.intervals import summarise

FITTED = {"data": "tsvd", "r": 3, "sweeps": 2, "terms": 30, "n": 50}
posix = pytest.mark.skipif(os.name != "posix", reason="it makes symbolic links")


def run(source="lda", methods=("true_topics",), **more):
    more = {"settings": {"d": 30, "r": 3, "n": 50}, "seeds": 2, "n_jobs": 1} | more
    return nt.run_experiment(source, methods=methods, **more)


def full_disk(path):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_measure_that_raises_loses_only_its_own_value(tmp_path):
    measures = {
        "data": lambda truth: 1 / 0,
        "fit": lambda truth, fit: [][0],
        "ok": {"measure": "B_l1", "at_most": 1},
        "unknown": {"measure": lambda truth, fit: [][0], "at_most": 1},
        "kept": lambda truth, fit: 7,
    }
    for _ in range(2):
        table = run(measures=measures, out=tmp_path, reuse_own=True)
        assert table.attrs == {"reused": 0, "failed": 2}
    row = table.iloc[0]
    assert row[["B_l1", "topics_found", "ok", "unknown", "kept"]].tolist() == [0, 3, 1, 0, 7]
    assert row.seconds > 0
    assert re.findall(r"measure (\w+):", row.failure) == ["data", "fit", "unknown"]
    complete = [y for y in measures if summarise(table, ["n"], y).complete.all()]
    assert complete == ["ok", "kept"]


def test_a_truth_that_cannot_be_scored_keeps_the_other_measures():
    def one_document(corpus, r, seed):
        return np.eye(30, r), np.eye(r, 1)

    row = run(methods=[one_document], measures={"kept": lambda truth, fit: 7}).iloc[0]
    assert row.failure.startswith("measure B_l1_symmetric: ValueError: C has 50 documents")
    assert (row.kept, row.topics_found) == (7, 3)


DAMAGE = {
    "emptied": lambda content, others: b"",
    "cut": lambda content, others: content[: len(content) // 2],
    "a list": lambda content, others: b"[1]",
    "one bit": lambda content, others: content[:80] + bytes([content[80] ^ 1]) + content[81:],
    "another's": lambda content, others: others[0],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_store_is_worked_out_again(damage, tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "_save", lambda *_: "")
    first = run("fitted", settings=FITTED, out=tmp_path)
    files = {file: file.read_bytes() for file in sorted((tmp_path / "fits").iterdir())}
    assert len(files) == 3  # two fits, and the B of their source
    for file, content in files.items():
        others = [other for other in files.values() if other != content]
        file.write_bytes(DAMAGE[damage](content, others))
    again = run("fitted", settings=FITTED, out=tmp_path)
    assert (again.attrs["reused"], again.C_l1.tolist()) == (0, first.C_l1.tolist())


def test_a_full_disk_loses_no_result(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(store, "output", full_disk)
    table = run("fitted", settings=FITTED, out=tmp_path)
    assert table.attrs == {"reused": 0, "failed": 0}
    assert pd.read_csv(tmp_path / "results.csv").C_l1.count() == 2
    monkeypatch.setattr(runner, "output", full_disk)
    assert run("fitted", settings=FITTED, out=tmp_path).C_l1.tolist() == table.C_l1.tolist()
    assert "No space left" in capsys.readouterr().err


def test_a_closed_console_loses_no_result(monkeypatch):
    run()  # so that nothing is left to compile
    (closed := io.StringIO()).close()
    monkeypatch.setattr("sys.stderr", closed)
    monkeypatch.setenv("TQDM_DISABLE", "1")
    assert run(measures=[lambda truth: 1 / 0]).B_l1.count() == 2


@posix
def test_a_figure_that_fails_keeps_the_table_and_leaves_no_old_figure(tmp_path, capsys):
    (out := tmp_path / "out").mkdir()
    (old := tmp_path / "old.png").write_bytes(b"old")
    old.chmod(0o600)
    (out / "figure.png").symlink_to(old)
    figure = '[figure]\nkind = "phase"\nx = "source"\ny = "n"\nz = "B_l1"'
    (file := tmp_path / "x.toml").write_text(f'source = "tsvd"\nmethods = ["tsvd"]\n{figure}')
    table = nt.run_experiment(file, out=out, n_jobs=1)
    assert "source must be numbers" in table.attrs["unsaved"]
    assert table.B_l1.count() == pd.read_csv(out / "results.csv").B_l1.count() == 3
    assert (out / "figure.png").is_symlink()
    assert (old.read_bytes()[:4], old.stat().st_mode & 0o777) == (b"\x89PNG", 0o600)
    with pytest.raises(SystemExit, match="1"):
        main(["run", str(file), "--out", str(out), "--jobs", "1"])
    assert "Saved" not in capsys.readouterr().out


@posix
@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize(("read", "written"), [("x.toml", "results.csv"), ("r.toml", "figure.pdf")])
def test_no_input_is_overwritten(read, written, link, tmp_path, capsys):
    texts = {"x.toml": 'source = "r.toml"', "r.toml": "d = 30"}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    link(tmp_path / read, tmp_path / written)
    with pytest.raises(SystemExit, match="1"):
        main(["run", str(tmp_path / "x.toml"), "--out", str(tmp_path)])
    assert "would overwrite the input" in capsys.readouterr().err
    assert (tmp_path / read).read_text() == texts[read]
