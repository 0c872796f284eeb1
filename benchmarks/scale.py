"""Generate, fit and score 10⁷ and 10⁸ tokens: each stage's time, and peak memory (Linux only)."""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor

from common import publish

import nmftopics as nt

D, R, M = 100_000, 100, 100
ALPHA = 0.025  # Σα = 2.5, as in benchmark_lda
Stages = dict[str, tuple[float, float]]  # seconds, and the process's peak so far in GB


def measure(n: int, d: int = D) -> tuple[Stages, str]:
    """Run what a user would write, holding the truth throughout."""
    stages: Stages = {}

    def stage(name, work):
        start, result = time.perf_counter(), work()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        stages[name] = time.perf_counter() - start, peak * 1024e-9
        print(n, name, "{:.1f} s, {:.2f} GB".format(*stages[name]), flush=True)
        return result

    data = stage("`generate`", lambda: nt.generate("lda", d=d, r=R, n=n, m=M, alpha=ALPHA, seed=0))
    model = stage("`TopicModel.fit`", lambda: nt.TopicModel(R, random_state=0).fit(data.corpus))
    error = stage("`recovery_error`", lambda: nt.recovery_error(data.B, model.B_, data.C, model.C_))
    stage("`perplexity`", lambda: nt.perplexity(model, data.corpus))
    return stages, f"B {error.B_l1:.3f}, C {error.C_l1:.3f}, {model.n_iter_} sweeps"


def warmed_up(n: int) -> tuple[Stages, str]:
    """Load the kernels first, since that fixed cost would flatter the ratios."""
    measure(n=1000, d=2000)
    return measure(n)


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
    parser.add_argument("-n", type=int, default=10**6, help="documents in the larger run")
    parser.add_argument("--write", action="store_true", help="rewrite the table in scale.md")
    args = parser.parse_args()
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        small, large = pool.map(warmed_up, [args.n // 10, args.n])
    publish("scale", table(args.n, small, large), args.write)
