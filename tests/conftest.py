import os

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
