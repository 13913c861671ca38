"""`over_time` and `compare` on one thread, as functions and commands, and beside tigramite."""

import importlib.util
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import whichway as ww
from benchmarks.timing import best, duration, header, row, threads
from whichway.systems import networks

_DELAYS = 5


def _frame(rows: int, size: int, seed: int = 0) -> pd.DataFrame:
    if size == 2:
        return pd.DataFrame(dict(zip("xy", ww.systems.linear(rows, 0.5, seed=seed), strict=True)))
    return pd.DataFrame(networks.linear(rows, size, seed=seed).series).add_prefix("s")


def _pcmci(frame: pd.DataFrame) -> Any:
    from tigramite.data_processing import DataFrame
    from tigramite.independence_tests.parcorr import ParCorr
    from tigramite.pcmci import PCMCI

    return PCMCI(DataFrame(frame.to_numpy()), ParCorr())


def _sliding(frame: pd.DataFrame, window: int) -> None:
    options = {"tau_min": 1, "tau_max": _DELAYS, "pc_alpha": 0.2}
    _pcmci(frame).run_sliding_window_of("run_pcmci", options, window, window)


def _each(frames: list[pd.DataFrame]) -> None:
    for frame in frames:
        _pcmci(frame).run_pcmci(tau_min=1, tau_max=_DELAYS, pc_alpha=0.2)


def _times(name: str, ours: Callable[..., Any], command: list[str], peer: Callable | None) -> None:
    calls = [
        ours,
        partial(
            subprocess.run,
            [sys.executable, "-m", "whichway", *command],
            check=True,
            capture_output=True,
        ),
        partial(ours, max_delay=_DELAYS, nonlinear=False),
        peer if importlib.util.find_spec("tigramite") else None,
    ]
    row(name, *(duration(best(call, 0, 2)[0]) if call else "–" for call in calls))


def run() -> None:
    header("Data", "Defaults", "Command", f"Lines, {_DELAYS} delays", "PCMCI, the same")
    with threads(1), tempfile.TemporaryDirectory() as folder:
        for size, rows, window in ((2, 3000, 300), (10, 3000, 300), (2, 100_000, 1000)):
            frame = _frame(rows, size)
            frame.to_csv(path := Path(folder, "data.csv"), index=False)
            _times(
                f"`over_time`, {size} series, {rows // window} windows of {window:,}",
                partial(ww.over_time, frame, window=window),
                ["over-time", str(path), "--window", str(window)],
                partial(_sliding, frame, window),
            )
        trials = np.random.default_rng(0).normal(size=(100, 4, 200))
        np.save(path := Path(folder, "trials.npy"), trials)
        _times(
            "`over_time`, 4 series, 200 moments of 100 trials",
            partial(ww.over_time, trials, window=1),
            ["over-time", str(path), "--window", "1"],
            None,
        )
        for size, rows in ((2, 500), (10, 500), (2, 20_000)):
            whole = _frame(40 * rows, size)
            frames = [whole[i * rows :][:rows].reset_index(drop=True) for i in range(40)]
            for place, frame in enumerate(frames):
                frame.to_csv(Path(folder, f"{'ab'[place % 2]}{place}.txt"), index=False)
            _times(
                f"`compare`, {size} series, 40 recordings of {rows:,}",
                partial(ww.compare, {"a": frames[::2], "b": frames[1::2]}),
                ["compare", *(f"{name}={folder}/{name}*.txt" for name in "ab")],
                partial(_each, frames),
            )
