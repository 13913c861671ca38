"""Simplex and the S-map beside pyEDM and kEDM, on one thread.

kEDM pins the process that imports it to one core, so it is timed in a process of its own. It has
no S-map of several columns and gives no coefficients, so it gets three lags of one series.
"""

import importlib.util
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import whichway as ww
from benchmarks.entropies import least_cpu
from benchmarks.timing import duration, header, row, threads

THETA = 2.0
SYSTEMS = {
    "Hénon": lambda T: ww.systems.henon_uni(T, 0.3)[1],
    "linear": lambda T: ww.systems.linear(T, 0.5)[0],
}
_KEDM = """
import json, sys, time
import kedm, numpy as np
x, times = np.load(sys.argv[1]).astype("float32"), []
for _ in range(int(sys.argv[3])):
    start = time.process_time()
    eval(sys.argv[2])
    times.append(time.process_time() - start)
print(json.dumps(min(times)))
"""


def kedm_seconds(x: np.ndarray, call: str, repeats: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder) / "x.npy", x)
        command = [sys.executable, "-c", _KEDM, str(path), call, str(repeats)]
        alone = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        return json.loads(subprocess.check_output(command, env=alone))


def _pyedm(function: str, frame: pd.DataFrame, **options: Any) -> Any:
    import pyEDM

    rows, given = [1, len(frame)], {"columns": list(frame), "target": "x", "noTime": True}
    return getattr(pyEDM, function)(frame, lib=rows, pred=rows, kdWorkers=1, **given, **options)


def pyedm_simplex(frame: pd.DataFrame) -> list[float]:
    """`EmbedDimension` does this in other processes, which take longer to start."""
    tables = (_pyedm("Simplex", frame, E=m) for m in range(1, 11))
    return [table["Observations"].corr(table["Predictions"]) for table in tables]


def pyedm_smap(frame: pd.DataFrame, **options: Any) -> np.ndarray:
    table = _pyedm("SMap", frame, theta=THETA, **options)["predictions"]
    return table.dropna()["Predictions"].to_numpy()


def our_smap(frame: pd.DataFrame, **options: Any) -> Any:
    return ww.smap(frame, target="x", theta=THETA, standardise=False, **options)


def _jobs(x: np.ndarray) -> dict[str, tuple[Callable[[], Any], Callable[[], Any], str]]:
    one = pd.DataFrame({"x": x})
    three = pd.DataFrame({"x": x[2:], "y": x[1:-1], "z": x[:-2]})
    smap = f"kedm.smap(x, x, E=3, theta={THETA})"
    return {
        "Simplex, m = 1 to 10": (
            partial(ww.indices.simplex, x),
            partial(pyedm_simplex, one),
            "kedm.edim(x, 10)",
        ),
        "S-map, 3 columns": (
            partial(our_smap, three),
            partial(pyedm_smap, three, embedded=True),
            smap,
        ),
    }


def run(lengths: tuple[int, ...] = (200, 1000, 5000), repeats: int = 5) -> None:
    header("Job", "T", "Series", "whichway", "Peers", "Ratio to the fastest", "From pyEDM")
    for T in lengths:
        for system, simulate in SYSTEMS.items():
            x = simulate(T)
            for job, (ours, pyedm, kedm) in _jobs(x).items():
                times, apart = {}, ""
                with threads(1), threadpool_limits(1):
                    own, found = least_cpu(ours, repeats)
                    if importlib.util.find_spec("pyEDM"):
                        times["pyEDM"], theirs = least_cpu(pyedm, repeats)
                        values = found.predicted[0, :-1] if "S-map" in job else found.skill
                        apart = f"{abs(np.asarray(values) - theirs).max():.0e}"
                if importlib.util.find_spec("kedm"):
                    times["kEDM"] = kedm_seconds(x, kedm, repeats)
                peers = ", ".join(f"{name} {duration(one)}" for name, one in times.items())
                ratio = f"{min(times.values()) / own:.1f}×" if times else ""
                row(job, T, system, duration(own), peers, ratio, apart)


if __name__ == "__main__":
    run()
