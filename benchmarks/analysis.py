"""The default analysis, as a function and as a command, on all cores."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import whichway as ww
from benchmarks.series import KINDS
from benchmarks.timing import best, duration, header, row


def _chain(columns: int, T: int) -> pd.DataFrame:
    """Each column drives the next."""
    values = np.random.default_rng(0).normal(size=(T, columns))
    for t in range(1, T):
        values[t] += 0.4 * values[t - 1] + 0.5 * np.append(0, values[t - 1, :-1])
    return pd.DataFrame(values).add_prefix("c")


def run() -> None:
    frames = {
        f"{kind} pair, {T:,} rows": pd.DataFrame(dict(zip("xy", KINDS[kind](T), strict=True)))
        for T in (1000, 100_000)
        for kind in ("noisy", "smooth")
    } | {"9 columns, 280 rows": _chain(9, 280)}
    header("Data", "`analyse`", "`whichway analyse`")
    for name, frame in frames.items():
        with tempfile.TemporaryDirectory() as folder:
            frame.to_csv(path := Path(folder, "data.csv"), index=False)
            command = [sys.executable, "-m", "whichway", "analyse", str(path)]
            calls = (
                partial(ww.analyse, frame),
                partial(subprocess.run, command, check=True, capture_output=True),
            )
            row(name, *(duration(best(call, 3.0, 1)[0]) for call in calls))
