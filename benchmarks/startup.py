"""New Python processes: `whichway analyse` on a small file, and an estimate by each index."""

import os
import subprocess
import sys
import tempfile
from functools import partial

from benchmarks.series import INDICES
from benchmarks.timing import best, duration, header, row

_COMMAND = sys.executable, "-m", "whichway"
_PROGRAM = """
import numpy, whichway
whichway.indices.{}(*numpy.random.default_rng(0).normal(size=(2, 1000)))
"""


def run() -> None:
    header("Job", "First ever", "With a warm cache")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*_COMMAND, "simulate"], cwd=folder, check=True, capture_output=True)
        _time("`whichway analyse sample.csv`", [*_COMMAND, "analyse", f"{folder}/sample.csv"])
    for name in INDICES:
        _time(name, [sys.executable, "-c", _PROGRAM.format(name)])


def _time(name: str, command: list[str]) -> None:
    times = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as cache:
            settings = os.environ | {"NUMBA_CACHE_DIR": cache}
            call = partial(subprocess.run, command, env=settings, check=True, capture_output=True)
            times.append([best(call, 0, 1)[0] for _ in range(2)])
    row(name, *(duration(min(column)) for column in zip(*times, strict=True)))
