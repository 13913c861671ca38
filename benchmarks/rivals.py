"""The peers' ways of doing each job. Each takes `(x, y, threads)` and returns both directions."""

import functools
import importlib.util
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whichway.core.arrays import Pair

Both = tuple[Any, Any]


def _standard(x: np.ndarray, y: np.ndarray) -> list[Pair]:
    x, y = ((series - series.mean()) / series.std() for series in (x, y))
    return [(x, y), (y, x)]


def _rows(source: np.ndarray, target: np.ndarray, m: int) -> tuple[np.ndarray, ...]:
    pasts = (
        np.lib.stride_tricks.sliding_window_view(series[:-1], m) for series in (source, target)
    )
    return target[m:, None], *pasts


@functools.cache
def start_jidt() -> Any:
    import jpype

    spec = importlib.util.find_spec("idtxl")
    if spec is None or spec.origin is None:
        raise ImportError("idtxl, which carries JIDT")
    try:
        jpype.startJVM(classpath=[str(Path(spec.origin).with_name("infodynamics.jar"))])
    except jpype.JVMNotFoundException as error:
        raise ImportError("Java") from error
    return jpype.JPackage("infodynamics.measures.continuous.kraskov")


def _jidt_calculator(source: np.ndarray, target: np.ndarray, threads: int, m: int) -> Any:
    calculator = start_jidt().TransferEntropyCalculatorKraskov()
    calculator.setProperty("NUM_THREADS", str(threads))
    calculator.initialise(m, 1, m, 1, 1)
    calculator.setObservations(source, target)
    return calculator


def jidt_ksg(x: np.ndarray, y: np.ndarray, threads: int, m: int = 1) -> Both:
    calculators = (_jidt_calculator(*way, threads, m) for way in ((x, y), (y, x)))
    xy, yx = (float(one.computeAverageLocalOfObservations()) for one in calculators)
    return xy, yx


def jidt_surrogates(x: np.ndarray, y: np.ndarray, threads: int) -> Both:
    """For x → y: the estimate, and the mean of 199 surrogates."""
    null = _jidt_calculator(x, y, threads, 1).computeSignificance(199)
    return float(null.actualValue), float(null.getMeanOfDistribution())


def idtxl_ksg(x: np.ndarray, y: np.ndarray, threads: int, m: int = 1) -> Both:
    from idtxl.estimators_python import PythonKraskovCMI

    estimator = PythonKraskovCMI({"num_threads": threads, "rng_seed": 0})
    xy, yx = (estimator.estimate(*_rows(*way, m)) for way in _standard(x, y))
    return xy, yx


def ennemi_ksg(x: np.ndarray, y: np.ndarray, threads: int, m: int = 1) -> Both:
    from ennemi import estimate_mi

    xy, yx = (
        estimate_mi(future[:, 0], source[:, 0], cond=target, k=4, max_threads=threads).item()
        for future, source, target in (_rows(*way, m) for way in _standard(x, y))
    )
    return xy, yx


def pyedm_ccm(
    x: np.ndarray, y: np.ndarray, threads: int, sizes: Any = None, draws: int = 1
) -> Both:
    import pyEDM

    table = pyEDM.CCM(
        dataFrame=pd.DataFrame({"t": np.arange(len(x)), "x": x, "y": y}),
        columns="y",
        target="x",
        E=2,
        libSizes=[len(x) - 1] if sizes is None else list(sizes),
        sample=draws,
        seed=1,
        # Its worker processes take longer to start than a single estimate takes.
        parallel=threads > 1 and draws > 1,
    )
    return table["y:x"].to_numpy().squeeze(), table["x:y"].to_numpy().squeeze()


def kedm_curve(
    x: np.ndarray, y: np.ndarray, threads: int, sizes: list[int], draws: int, accuracy: float = 1.0
) -> Both:
    import kedm

    # Its estimate of a series comes from the first argument.
    xy, yx = (
        kedm.ccm(states, values, lib_sizes=sizes, sample=draws, E=2, seed=1, accuracy=accuracy)
        for states, values in ((y, x), (x, y))
    )
    return xy, yx
