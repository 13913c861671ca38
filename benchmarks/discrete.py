"""Discrete transfer entropy beside PyInform and JIDT, and its memory on a large input."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import whichway as ww
from benchmarks import peers, rivals
from benchmarks.timing import duration, header, row
from whichway.core.arrays import Pair

STATES = 8
SHIFTS = range(10, 9991, 10)

# In a process of its own, so that the peak is this job's alone.
_LARGE = """
import time
import numpy as np, whichway as ww
x, y = np.random.default_rng(0).integers(40, size=(2, 10**7))
settings = dict(target_history=6, source_history=6, source_lag=1)
ww.discrete.transfer_entropy(x[:99], y[:99], **settings).support
start = time.perf_counter()
found = ww.discrete.transfer_entropy(x, y, **settings)
assert len(found.local) == found.support.transitions == 10**7 - 6
seconds = time.perf_counter() - start
print(seconds, next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
"""


def _coupled(T: int, kind: type) -> Pair:
    """A random source, which the target copies a step later half of the time."""
    random = np.random.default_rng(0)
    x, noise = random.integers(STATES, size=(2, T))
    return x.astype(kind), np.where(random.random(T) < 0.5, np.roll(x, 1), noise).astype(kind)


# NumPy's default integers, and those that the peers take without a conversion.
SERIES: dict[str, Callable[[int], Any]] = {
    kind.__name__: partial(_coupled, kind=kind) for kind in (np.int64, np.int32)
}


def _ours(x: Any, y: Any, history: int) -> list[float]:
    settings = {"target_history": history, "source_history": history, "source_lag": 1}
    return [ww.discrete.transfer_entropy(*way, **settings).bits for way in ((x, y), (y, x))]


def _pyinform(x: Any, y: Any, threads: int) -> list[float]:
    from pyinform import transfer_entropy

    return [transfer_entropy(*way, k=1) for way in ((x, y), (y, x))]


def _jidt(x: Any, y: Any, threads: int, history: int) -> list[float]:
    import jpype

    rivals.start_jidt()
    kind = jpype.JPackage("infodynamics.measures.discrete").TransferEntropyCalculatorDiscrete
    series = [jpype.JArray(jpype.JInt)(one.astype(np.int32, copy=False)) for one in (x, y)]
    values = []
    for way in (series, series[::-1]):
        calculator = kind(STATES, history, 1, history, 1, 1)
        calculator.initialise()
        calculator.addObservations(*way)
        values.append(float(calculator.computeAverageLocalOfObservations()))
    return values


def _our_shifts(x: Any, y: Any) -> list[float]:
    settings = {"target_history": 1, "source_history": 1, "source_lag": 1}
    test = ww.discrete.shift_test(x, y, **settings, shifts=SHIFTS)
    return [test.bits, *test.null]


def _pyinform_shifts(x: Any, y: Any, threads: int) -> list[float]:
    from pyinform import transfer_entropy

    x, y = x.astype(np.int32), y.astype(np.int32)
    return [transfer_entropy(np.roll(x, shift), y, k=1) for shift in (0, *SHIFTS)]


def _estimates(history: int, T: int = 10**6, target: int = 2) -> peers.Job:
    others: dict[str, Callable[..., Any]] = {"JIDT": partial(_jidt, history=history)}
    # PyInform's source history is always 1.
    others |= {"PyInform": _pyinform} if history == 1 else {}
    name = f"{STATES} states, histories {history}"
    return peers.Job(
        name,
        T,
        partial(_ours, history=history),
        others,
        1e-9,
        target,
        SERIES,
        10 if T > 1000 else 1000,
    )


JOBS = [
    _estimates(1, 100, 1),
    _estimates(1),
    _estimates(3),
    peers.Job("999 shifts", 10**4, _our_shifts, {"PyInform": _pyinform_shifts}, 1e-9, 4, SERIES),
]


def run() -> None:
    peers.run(__name__)
    if sys.platform != "linux":
        print("\nPeak memory is measured only on Linux.")
        return
    done = subprocess.run([sys.executable, "-c", _LARGE], capture_output=True, check=True)
    seconds, kibibytes = map(float, done.stdout.split())
    print()
    header("Job", "T", "Time", "Peak memory of the process", "Target")
    peak = f"{kibibytes * 1024 / 1e9:.2f} GB"
    row("40 states, histories 6", 10**7, duration(seconds), peak, "2 GB")
