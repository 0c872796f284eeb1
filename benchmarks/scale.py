"""Generate, fit and score 10⁷ and 10⁸ tokens: each stage's time, and peak memory (Linux only)."""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from common import publish

import nmftopics as nt

D, R, M = 100_000, 100, 100
ALPHA = 0.025  # Σα = 2.5, as in benchmark_lda
SHORT = {"max_iter": 10, "burn_in": 4, "thin": 2}  # a long chain holds no more than this one
Stages = dict[str, tuple[float, float]]  # seconds, and the process's peak so far in GB


def in_python(model, n: int, d: int = D) -> tuple[Stages, str]:
    """Run what a user would write, holding the truth throughout."""
    stages: Stages = {}

    def stage(name, work):
        start, result = time.perf_counter(), work()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        stages[name] = time.perf_counter() - start, peak * 1024e-9
        print(n, name, "{:.1f} s, {:.2f} GB".format(*stages[name]), flush=True)
        return result

    data = stage("`generate`", lambda: nt.generate("lda", d=d, r=R, n=n, m=M, alpha=ALPHA, seed=0))
    stage(f"`{type(model).__name__}.fit`", lambda: model.fit(data.corpus))
    error = stage("`recovery_error`", lambda: nt.recovery_error(data.B, model.B_, data.C, model.C_))
    stage("`perplexity`", lambda: nt.perplexity(model, data.corpus))
    return stages, _errors(error.B_l1, error.C_l1) + f", {model.n_iter_} sweeps"


def warmed_up(model, n: int) -> tuple[Stages, str]:
    """Load the kernels first, since that fixed cost would flatter the ratios."""
    in_python(model, n=1000, d=2000)
    return in_python(model, n)


def by_commands(n: int) -> tuple[Stages, str]:
    """Run three commands, which pass their results through files in the temporary folder."""
    settings = " ".join(f"--set {name}={value}" for name, value in SHORT.items())
    commands = {
        "generate": f"lda -d {D} -r {R} -n {n} -m {M} --set alpha={ALPHA} -o data.npz",
        "fit": f"data.npz -r {R} --method gibbs {settings} -o model",
        "score": "model data.npz",
    }
    stages: Stages = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, arguments in commands.items():
            start = time.perf_counter()
            command = [sys.executable, "-m", "nmftopics", name, *arguments.split(), "--json"]
            with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as child:
                printed, (_, status, usage) = child.stdout.read(), os.wait4(child.pid, 0)
            if status:
                raise RuntimeError(f"nmftopics {name} failed")
            stages[f"`nmftopics {name}`"] = time.perf_counter() - start, usage.ru_maxrss * 1024e-9
    facts = json.loads(printed)
    return stages, _errors(facts["B_l1"], facts["C_l1"])


def _errors(B_l1: float, C_l1: float) -> str:
    return f"B {B_l1:.3f}, C {C_l1:.3f}"


ROUTES = {
    "default": partial(warmed_up, nt.TopicModel(R, random_state=0)),
    "gibbs": partial(warmed_up, nt.GibbsLDA(R, random_state=0, **SHORT)),
    "commands": by_commands,
}


def table(n: int, small: tuple[Stages, str], large: tuple[Stages, str]) -> list[dict]:
    columns = "Stage", f"n = {n // 10:,}", f"n = {n:,}", "Ratio", "Peak, GB"
    rows = []
    for name, (long, peak) in large[0].items():
        short, low = small[0][name]
        times = f"{short:.1f} s", f"{long:.1f} s", f"{long / short:.1f}"
        rows.append((name, *times, f"{low:.2f} / {peak:.2f}"))
    rows.append(("Mean L1 error", small[1], large[1], "", ""))
    return [dict(zip(columns, row, strict=True)) for row in rows]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--routes", nargs="+", choices=ROUTES, default=list(ROUTES))
    parser.add_argument("-n", type=int, default=10**6, help="documents in the larger run")
    parser.add_argument("--write", action="store_true", help="rewrite the tables in docs/")
    args = parser.parse_args()
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for route in args.routes:
            runs = pool.map(ROUTES[route], [args.n // 10, args.n])
            publish(f"scale-{route}", table(args.n, *runs), args.write)
