import subprocess
import sys

import pytest

NOTEBOOK = """
import sys, time, warnings
import ipykernel.zmqshell  # as in a notebook
sys.modules["ipywidgets"] = None  # not installed
warnings.simplefilter("error")
from nmftopics.core.runtime.progress import progress
with progress("Working", 2) as bar:
    time.sleep(1.1)
    bar.update()
"""


def test_a_notebook_without_widgets_gets_a_text_bar_and_no_warning():
    pytest.importorskip("ipykernel")
    done = subprocess.run([sys.executable, "-c", NOTEBOOK], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Working" in done.stderr
