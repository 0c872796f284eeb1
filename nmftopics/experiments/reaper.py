"""A script that reads process ids, and kills those processes and theirs when its input closes.

The input closes however the runner ends. A thread in each worker could not do this: it would wait
for as long as a method's native code holds the GIL.
"""

import sys
from contextlib import suppress

import psutil

if __name__ == "__main__":
    workers = []
    for line in sys.stdin:
        with suppress(psutil.NoSuchProcess):
            workers.append(psutil.Process(int(line)))  # it can tell if the id is used again
    for worker in workers:
        with suppress(psutil.NoSuchProcess):
            for process in [worker, *worker.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
