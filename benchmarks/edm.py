"""Simplex and the S-map beside pyEDM and kEDM, on one thread.

kEDM has no S-map of several columns and gives no coefficients, so it gets three lags of one series.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import whichway as ww
from benchmarks import peers

THETA = 2.0


def _inputs(T: int) -> tuple[np.ndarray, pd.DataFrame]:
    """A series of the Hénon map, and a table of three of its lags."""
    x = ww.systems.henon_uni(T, 0.3)[1]
    return x, pd.DataFrame({"x": x[2:], "y": x[1:-1], "z": x[:-2]})


def _pyedm(function: str, frame: pd.DataFrame, threads: int, **options: Any) -> Any:
    import pyEDM

    rows, given = [1, len(frame)], {"columns": list(frame), "target": "x", "noTime": True}
    call: Callable[..., Any] = getattr(pyEDM, function)
    return call(frame, lib=rows, pred=rows, kdWorkers=threads, **given, **options)


def _simplex(x: np.ndarray, lags: pd.DataFrame) -> Any:
    return ww.indices.simplex(x).m


def _pyedm_simplex(x: np.ndarray, lags: pd.DataFrame, threads: int) -> Any:
    """`EmbedDimension` does this in other processes, which take longer to start."""
    frame = pd.DataFrame({"x": x})
    tables = (_pyedm("Simplex", frame, threads, E=m) for m in range(1, 11))
    return 1 + np.argmax([table["Observations"].corr(table["Predictions"]) for table in tables])


def _kedm_simplex(x: np.ndarray, lags: pd.DataFrame, threads: int) -> Any:
    import kedm

    return kedm.edim(x, 10)


def _smap(x: np.ndarray, lags: pd.DataFrame) -> Any:
    found = ww.smap(lags, target="x", theta=THETA, standardise=False)
    return found["predicted"].values[0, :-1]


def _pyedm_smap(x: np.ndarray, lags: pd.DataFrame, threads: int) -> Any:
    table = _pyedm("SMap", lags, threads, theta=THETA, embedded=True)["predictions"]
    return table.dropna()["Predictions"].to_numpy()


def _kedm_smap(x: np.ndarray, lags: pd.DataFrame, threads: int) -> Any:
    import kedm

    return kedm.smap(x, x, E=3, theta=THETA)[:-1]


JOBS = [
    peers.Job(name, T, ours, rivals, tolerance, 1, {"Hénon": _inputs}, max(20_000 // T, 3))
    for name, ours, rivals, tolerance in (
        ("Simplex, m = 1 to 10", _simplex, {"kEDM": _kedm_simplex, "pyEDM": _pyedm_simplex}, 0),
        ("S-map, 3 columns", _smap, {"kEDM": _kedm_smap, "pyEDM": _pyedm_smap}, 0.01),
    )
    for T in (200, 1000, 5000)
]


def run() -> None:
    peers.run("benchmarks.edm")


if __name__ == "__main__":
    run()
