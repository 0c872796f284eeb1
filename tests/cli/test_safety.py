"""Commands keep their inputs, and their results, whatever the console or the machine does."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import nmftopics as nt
from nmftopics.cli import main

POLISH = "łąka żółć łąka\nręka gęś ręka\n"
posix = pytest.mark.skipif(os.name != "posix", reason="it uses links, pipes and limits")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpus = nt.Corpus([[3, 1, 0, 0], [0, 0, 2, 2]] * 3, ["oak", "elm", "cod", "eel"])
    nt.write_corpus(corpus, "p.mtx")
    nt.write_corpus(corpus, "q.mtx")
    nt.PLSA(2, random_state=0).fit(corpus).save("model")
    Path("docs/inner").mkdir(parents=True)
    files = {"words.txt": "a\nb\nc\nd\n", "labels.txt": "x\n" * 6, "stop.txt": "oak\n"}
    files |= {"docs/a.txt": "oak elm", "docs/inner/b.txt": "cod eel", "polish.txt": POLISH}
    for name, content in (files | {"R.TOML": "d = 20"}).items():
        Path(name).write_text(content, "utf-8")


def command(line, before="", env=None, **options):
    script = f"{before}\nfrom nmftopics.cli import main\nmain()"
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    arguments = [sys.executable, "-c", script, *line.split()]
    return subprocess.run(arguments, env=os.environ | (env or {}), **options)


@posix
@pytest.mark.parametrize(
    "line",
    [
        "fit p.mtx --vocabulary words.txt -o words.txt",
        "fit p.mtx --label labels.txt -o labels.txt",
        "fit p.mtx --id labels.txt --checkpoint labels.txt",
        "fit p.mtx --stop-words stop.txt -o stop.txt",
        "fit p.mtx -o p.mtx.vocab",
        "fit p.mtx -o p.mtx.meta.json",
        "fit p.mtx q.mtx -r 2 -o q.mtx.vocab",
        "fit docs -o docs/inner/b.txt",
        "fit p.mtx -o hard",
        "fit p.mtx -o soft",
        "fit p.mtx -o new --checkpoint NEW",
        "transform model p.mtx -o p.mtx.vocab",
        "transform model docs -o docs/a.txt",
        "report model p.mtx --vocabulary words.txt -o docs/../words.txt",
        "generate R.TOML -o R.TOML",
    ],
)
def test_no_file_that_is_read_is_written(line, capsys):
    Path("hard").hardlink_to("p.mtx")  # as another case of its name is, on macOS
    Path("soft").symlink_to("p.mtx")
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    with pytest.raises(SystemExit, match="1"):
        main(line.split())
    assert "needs that file" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before


def test_fit_names_what_it_removed_and_a_fit_that_did_not_converge(capsys):
    Path("t.txt").write_text("The fire and the money\nIt is in a bill of the house\n")
    printed = []
    for more in ("--set max_iter=1", "--set max_iter=1 --json", "--json", ""):
        with pytest.raises(SystemExit, match="0"):
            main(f"fit t.txt -r 2 --method plsa {more}".split())
        printed.append(capsys.readouterr().out)
    short, whole = map(json.loads, printed[1:3])
    assert (short["converged"], whole["converged"]) == (False, True)
    assert ["did not converge" in text for text in printed[::3]] == [True, False]
    assert (whole["stop_lists"], whole["dropped_words"][0], whole["terms"]) == (
        ["english"],
        "the",
        4,
    )
    assert "Stop list: english. Commonest words removed: the a and" in printed[0]


@pytest.mark.parametrize(
    ("line", "part"),
    [("run", b"idealized"), ("fit polish.txt -r 2 --method plsa", b"\\u0142\\u0105ka")],
)
def test_a_narrow_encoding_still_gets_the_output(line, part):
    done = command(line, env={"PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, part in done.stdout) == (0, True)


@posix
def test_a_closed_pipe_does_not_cost_the_model():
    reader, writer = os.pipe()
    os.close(reader)
    done = command("fit p.mtx -r 2 --method plsa -o new", stdout=writer, stderr=writer)
    os.close(writer)
    assert (done.returncode, nt.load_model("new").n_components_) == (0, 2)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="it needs a device that is full")
def test_lost_output_is_an_error_after_the_model_is_saved():
    with open("/dev/full", "w") as full:
        done = command("fit p.mtx -r 2 --method plsa -o new", stdout=full)
    [line] = [line for line in done.stderr.splitlines() if b"Compiling" not in line]
    assert (done.returncode, b"cannot print" in line, Path("new").exists()) == (1, True, True)


@pytest.mark.skipif(sys.platform != "linux", reason="it limits the address space")
def test_running_out_of_memory_is_one_line():
    nt.write_corpus(nt.Corpus([[10**9, 1], [1, 5]]), "huge.mtx")
    limit = "import resource; resource.setrlimit(resource.RLIMIT_AS, (3 * 10**9,) * 2)"
    done = command("fit huge.mtx -r 2 --method gibbs --jobs 1", limit, {"OMP_NUM_THREADS": "1"})
    [line] = done.stderr.splitlines()
    assert (done.returncode, b"memory" in line) == (1, True)
