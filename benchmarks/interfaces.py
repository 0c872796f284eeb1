"""Time each feature through Python, the command line and the runner, at three sizes.

`python benchmarks/interfaces.py [start] [features] [fits] [--write]`

`--write` rewrites the tables in interfaces.md.
"""

import os
import subprocess
import sys
import tempfile
from contextlib import chdir
from functools import partial
from importlib.util import find_spec
from itertools import islice, product
from pathlib import Path
from string import ascii_lowercase

import numpy as np
from common import publish, timed, token_lists
from matplotlib.figure import Figure

import nmftopics as nt
from nmftopics.recovery.methods import ESTIMATORS

FAMILY = "anchored"
SIZES = [
    {"d": 200, "r": 4, "n": 100, "m": 40},
    {"d": 3000, "r": 20, "n": 2000, "m": 100},
    {"d": 10000, "r": 20, "n": 20000, "m": 100},
]
INTERFACES = ("Python", "Command line", "Runner")
COMPILING = """
import sys
from numba.core import event
from nmftopics.cli import main
with event.install_timer("numba:compiler_lock", lambda seconds: print(seconds, file=sys.stderr)):
    try:
        main(sys.argv[1:])
    except SystemExit as end:
        assert not end.code
"""


def python(*arguments, **env) -> str:
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | env)
    assert done.returncode == 0, done.stderr
    return done.stderr


def command(line: str):
    return partial(python, "-m", "nmftopics", *line.split())


def runner(size: dict, method="true_topics", **more):
    """One row, with its corpus, its worker and its errors."""

    def run():
        table = nt.run_experiment(FAMILY, settings=size, methods=[method], seeds=1, **more)
        assert not table.attrs["failed"]

    return run


def best(work) -> float:
    """Return the least time of up to five runs, with no new run after half a second."""
    times = [timed(work)]
    while len(times) < 5 and sum(times) < 0.5:
        times.append(timed(work))
    return min(times)


def shown(seconds: float) -> str:
    return np.format_float_positional(seconds, 2, fractional=False, trim="-")


def start() -> list[dict]:
    def imports(names: str):
        return partial(python, "-c", f"import nmftopics; nmftopics.{names}")

    times = {
        "`nmftopics --help`": best(command("--help")),
        "`import nmftopics`": best(imports("__version__")),
    }
    for name in ("generate", "read_corpus", "TopicModel", "plots.plot_curves", "run_experiment"):
        times[f"... and `{name}`"] = min(best(imports(name)) for _ in "ab")
    command(f"generate {FAMILY} -d 200 -r 4 -n 100 -o data.npz")()
    for name, line in {"demo": "demo", "fit": "fit data.npz -r 4"}.items():
        cache, printed = {"NUMBA_CACHE_DIR": str(Path(name).resolve())}, []

        def run(line=line, cache=cache, printed=printed):
            printed.append(python("-c", COMPILING, *line.split(), **cache))

        times[f"A first `nmftopics {name}`, with no kernel compiled"] = timed(run)
        times[f"... of which `{name}` is compiling"] = float(printed[0].split()[-1])
        times[f"A second `nmftopics {name}`"] = timed(run)
    return [{"A new process": name, "Seconds": shown(seconds)} for name, seconds in times.items()]


def fits(methods: dict[str, dict], size: dict) -> dict:
    data = nt.generate(FAMILY, **size, seed=0)
    nt.save_synthetic(data, "data.npz")
    work = {}
    for name, changes in methods.items():
        given = {} if name == "tfidf" else {"n_components": size["r"], "random_state": 0}
        settings = [f"{key}={value}" for key, value in changes.items()]
        line = " --set ".join([f"fit data.npz --method {name} -o model", *settings])
        work[", ".join(f"`{part}`" for part in [name, *settings])] = (
            partial(ESTIMATORS[name](**given | changes).fit, data.corpus),
            command(line + f" -r {size['r']}" * bool(given)),
            runner(size, {"method": name, **changes}),
        )
    return work


def all_fits() -> list[dict]:
    methods = {name: {} for name in ESTIMATORS if name != "autoencoder"}
    if find_spec("jax"):
        methods["autoencoder"] = {"max_iter": 1}
    return table("Fit", partial(fits, methods))


def features(size: dict) -> dict:
    generate = partial(nt.generate, FAMILY, **size, seed=0)
    data = generate()
    words = ["q" + "".join(w) for w in islice(product(ascii_lowercase, repeat=3), size["d"])]
    texts = [" ".join(words[int(i)] for i in tokens) for tokens in token_lists(data.corpus)]
    Path("texts.txt").write_text("\n".join(texts))
    Path("one.txt").write_text(texts[0])
    corpus = nt.Corpus(data.corpus.counts, words)
    model = nt.GibbsLDA(size["r"], max_iter=100, random_state=0).fit(corpus)
    model.save("model")
    nt.save_synthetic(data, "data.npz")
    nt.write_corpus(corpus, "counts.mtx")
    one, index = corpus.counts[:1], nt.Index(model, corpus)
    options = " ".join(f"-{name} {value}" for name, value in size.items())

    def plot(function, *arguments):
        def draw():
            figure = Figure(layout="constrained")
            function(*arguments, ax=figure.add_subplot())
            figure.savefig("plot.png")

        return [draw]

    def with_figure():
        with tempfile.TemporaryDirectory() as out:
            runner(size, out=out)()

    Path("x.toml").write_text(
        f'source = "{FAMILY}"\nmethods = ["true_topics"]\nseeds = 1\n[settings]\n'
        + "".join(f"{name} = {value}\n" for name, value in size.items())
    )

    def run_file():
        with tempfile.TemporaryDirectory(dir=".") as out:
            command(f"run x.toml --out {Path(out).name}")()

    return {
        "Generate": (generate, command(f"generate {FAMILY} {options} -o new.npz")),
        "Fold in one row of counts": [lambda: model.transform(one)],
        "Fold in one text": (
            lambda: model.transform(texts[:1]),
            command("transform model one.txt -o shares.csv"),
        ),
        "Fold in all counts": (
            lambda: model.transform(corpus),
            command("transform model counts.mtx -o shares.csv"),
            runner(size),
        ),
        "Fold in all texts": (
            lambda: model.transform(texts),
            command("transform model texts.txt -o shares.csv"),
        ),
        "Recovery error": (
            lambda: nt.recovery_error(data.B, model.B_, data.C, model.C_),
            command("score model data.npz"),
        ),
        "Perplexity and coherence": (
            lambda: (nt.perplexity(model, corpus), nt.coherence(model, corpus)),
            command("score model counts.mtx"),
        ),
        "Search": (lambda: index.search(texts[0]), command("search model counts.mtx --like 0")),
        "Read texts": [lambda: nt.read_corpus("texts.txt")],
        "Read Matrix Market": [lambda: nt.read_corpus("counts.mtx")],
        "Write Matrix Market": [lambda: nt.write_corpus(corpus, "new.mtx")],
        "Save a model": [lambda: model.save("new.model")],
        "Load a model": [lambda: nt.load_model("model")],
        "Plot A": plot(nt.plots.plot_frequencies, data.A),
        "Plot B against the truth": plot(nt.plots.plot_recovered_topics, data.B, {"": model.B_}),
        "Plot top words": plot(nt.plots.plot_top_words, model),
        "Report": (
            lambda: nt.write_report(model, corpus, "report.html", texts),
            command("report model counts.mtx -o report.html"),
        ),
        "One row, its CSV and its figure": (None, run_file, with_figure),
    }


def table(heading: str, work_at) -> list[dict]:
    """Return a row for each piece of work, whose cells hold its time at each size."""
    cells: dict = {}
    for size in SIZES:
        for name, ways in work_at(size).items():
            row = cells.setdefault(name, {interface: [] for interface in INTERFACES})
            for interface, work in zip(INTERFACES, ways, strict=False):
                if work:
                    if size is SIZES[0] and interface == "Python":
                        work()  # imports and compiles
                    row[interface].append(shown(best(work)))
    return [{heading: k} | {i: " / ".join(t) for i, t in row.items()} for k, row in cells.items()]


PARTS = {"start": start, "features": partial(table, "Feature", features), "fits": all_fits}

if __name__ == "__main__":
    for part in [name for name in PARTS if name in sys.argv] or PARTS:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            rows = PARTS[part]()
        publish(f"interfaces-{part}", rows, "--write" in sys.argv)
