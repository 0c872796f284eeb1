import os
import shutil
import subprocess

import pytest
from hypothesis import HealthCheck, settings

os.environ["MPLBACKEND"] = "agg"  # no windows, here or in a subprocess

# The same examples on every run, and no limit on time: a first call may compile a kernel.
settings.register_profile(
    "nmftopics",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("nmftopics")


@pytest.fixture
def unprivileged():
    """The start of a command that obeys file permissions, as root otherwise does not."""
    if os.geteuid() != 0:
        return []
    prefix = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    if not shutil.which("setpriv") or subprocess.run([*prefix, "true"]).returncode:
        pytest.skip("root cannot give up its right to write here")
    return prefix
