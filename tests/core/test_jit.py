"""The kernels' disk cache, as separate processes use it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import nmftopics

# It prints a corpus's fingerprint, and whether a kernel had to be compiled.
GENERATE = """
import json
from numba.core import event
import nmftopics as nt
with event.install_recorder("numba:compile") as compiled:
    corpus = nt.generate("lda", d=50, r=3, n=20, m=10, seed=0).corpus
print(json.dumps([nt.__file__, corpus.fingerprint, bool(compiled.buffer)]))
"""


@pytest.fixture
def site(tmp_path):
    """A copy of the package with nothing compiled."""
    source, skip = Path(nmftopics.__file__).parent, shutil.ignore_patterns("__pycache__")
    shutil.copytree(source, tmp_path / "site/nmftopics", ignore=skip)
    return tmp_path / "site"


def start(site, script, prefix=(), **more):
    env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"} | more
    command = [*prefix, sys.executable, "-B", "-c", script]
    return subprocess.Popen(command, cwd=site, env=env, stdout=subprocess.PIPE)


def answer(process):
    printed, _ = process.communicate()
    assert process.returncode == 0
    return json.loads(printed)


def expected(site, compiled):
    corpus = nmftopics.generate("lda", d=50, r=3, n=20, m=10, seed=0).corpus
    return [str(site / "nmftopics/__init__.py"), corpus.fingerprint, compiled]


def test_a_change_in_another_file_is_noticed(site):
    head = "from nmftopics.core.runtime.jit import kernel\n"
    (site / "numbers_used.py").write_text("STEP = 1")
    (site / "inner.py").write_text(head + "@kernel\ndef f(): return 10")
    (site / "middle.py").write_text(head + "import inner\n@kernel\ndef g(): return inner.f()")
    (site / "outer.py").write_text(
        head + "from middle import g\nfrom numbers_used import STEP\n"
        "@kernel\ndef h(): return g() + STEP"
    )
    script = "from outer import h; print([h(), len(h.stats.cache_hits)])"
    assert answer(start(site, script)) == [11, 0]
    assert answer(start(site, script)) == [11, 1]
    (site / "inner.py").write_text(head + "@kernel\ndef f(): return 20")
    assert answer(start(site, script)) == [21, 0]
    (site / "numbers_used.py").write_text("STEP = 2")
    assert answer(start(site, script)) == [22, 0]


def test_a_change_to_the_vector_code_is_noticed(site):
    script = """
import json
from nmftopics.core.fold_in import _soft_counts as one
from nmftopics.generators.kernels import draw_documents as other
print(json.dumps([one.stats.cache_path, other.stats.cache_path]))
"""
    before = answer(start(site, script))
    with open(site / "nmftopics/core/runtime/simd.py", "a") as file:
        file.write("# changed\n")
    assert not set(before) & set(answer(start(site, script)))


def test_several_processes_start_at_once_on_an_empty_cache(site):
    processes = [start(site, GENERATE) for _ in range(3)]
    assert [answer(process)[:2] for process in processes] == [expected(site, True)[:2]] * 3
    assert answer(start(site, GENERATE)) == expected(site, False)


@pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux's permissions and cache folder")
def test_a_read_only_install_compiles_once_for_each_user(site, tmp_path, unprivileged):
    files = sorted(site.rglob("*"))
    for path in [site, *files]:
        path.chmod(0o555)
    for cache, compiled in [(tmp_path, True), (tmp_path, False), (site, True)]:
        process = start(site, GENERATE, unprivileged, XDG_CACHE_HOME=str(cache / "cache"))
        assert answer(process) == expected(site, compiled)
    assert sorted(site.rglob("*")) == files


ADDING = "from nmftopics.core.runtime.jit import kernel\n@kernel\ndef f(x): return x + 1"
CALLING = "from adding import f; print([f(1), f(0.5), len(f.stats.cache_hits)])"
DAMAGE = {
    "emptied": lambda data: b"",
    "cut off": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: data[: len(data) // 2] + bytes(40) + data[len(data) // 2 + 40 :],
}


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_cache_is_compiled_again_and_mended(site, suffix):
    (site / "adding.py").write_text(ADDING)
    assert answer(start(site, CALLING)) == [2, 1.5, 0]
    for damage in DAMAGE.values():
        for file in site.rglob(f"*.{suffix}"):
            file.write_bytes(damage(file.read_bytes()))
        *values, hits = answer(start(site, CALLING))
        assert (values, hits < 2) == ([2, 1.5], True)
    assert answer(start(site, CALLING)) == [2, 1.5, 2]


def test_the_code_of_another_signature_is_not_used(site):
    (site / "adding.py").write_text(ADDING)
    answer(start(site, CALLING))
    first, second = sorted(site.rglob("*.nbc"))
    second.write_bytes(first.read_bytes())
    assert answer(start(site, CALLING)) == [2, 1.5, 1]


@pytest.mark.skipif(os.name != "posix", reason="it limits the size of files")
def test_a_cache_that_cannot_grow_is_done_without(site):
    (site / "adding.py").write_text(ADDING)
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))\n"
    assert answer(start(site, limit + CALLING)) == [2, 1.5, 0]
