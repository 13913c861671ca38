"""The default analysis: as a function on one thread, and as a function and a command on all."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

import whichway as ww
from benchmarks.series import KINDS
from benchmarks.timing import best, duration, header, row, threads
from whichway.systems import networks


def run() -> None:
    frames = {
        f"{kind} pair, {T:,} rows": pd.DataFrame(dict(zip("xy", KINDS[kind](T), strict=True)))
        for T in (1000, 100_000, 1_000_000)
        for kind in ("noisy", "smooth")
    } | {
        f"{size} series, {T:,} rows": pd.DataFrame(networks.curved(T, size).series).add_prefix("s")
        for size, T in ((10, 1000), (10, 10_000), (25, 1000), (50, 1000), (100, 1000))
    }
    header("Data", "One thread", "All cores", "`whichway analyse`")
    for name, frame in frames.items():
        with tempfile.TemporaryDirectory() as folder:
            frame.to_csv(path := Path(folder, "data.csv"), index=False)
            command = [sys.executable, "-m", "whichway", "analyse", str(path)]
            with threads(1):
                alone = best(partial(ww.analyse, frame), 2.0, 1)[0]
            calls = (
                partial(ww.analyse, frame),
                partial(subprocess.run, command, check=True, capture_output=True),
            )
            row(name, duration(alone), *(duration(best(call, 2.0, 1)[0]) for call in calls))
