"""A new Python process that imports whichway and makes one small estimate."""

import os
import subprocess
import sys
import tempfile
from functools import partial

from benchmarks.series import INDICES
from benchmarks.timing import best, duration, header, row

_PROGRAM = """
import numpy, whichway
whichway.indices.{}(*numpy.random.default_rng(0).normal(size=(2, 1000)))
"""


def run() -> None:
    header("Index", "First ever", "With a warm cache")
    for name in INDICES:
        with tempfile.TemporaryDirectory() as cache:
            command = [sys.executable, "-c", _PROGRAM.format(name)]
            settings = os.environ | {"NUMBA_CACHE_DIR": cache}
            call = partial(subprocess.run, command, env=settings, check=True, capture_output=True)
            row(name, duration(best(call, 0, 1)[0]), duration(best(call, 0, 3)[0]))
