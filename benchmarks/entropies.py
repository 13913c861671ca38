"""The ordinal, kernel and second KSG transfer entropies beside JIDT and infomeasure.

Each job is one direction on one thread. A peer that estimates the same quantity must agree.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

import whichway as ww
from benchmarks.rivals import start_jidt
from benchmarks.timing import duration, header, row, threads

SYSTEMS = {
    "Hénon": lambda T: ww.systems.henon_uni(T, 0.3),
    "linear": lambda T: ww.systems.linear(T, 0.5)[::-1],
}


def least_cpu(call: Callable[[], Any], repeats: int) -> tuple[float, Any]:
    """The least CPU time of the calling thread, which leaves out Java's compiler and collector."""
    times = []
    for _ in range(repeats):
        start = time.thread_time()
        value = call()
        times.append(time.thread_time() - start)
    return min(times), value


def _jidt(name: str) -> Any:
    start_jidt()
    import jpype

    return jpype.JClass(f"infodynamics.measures.continuous.{name}")()


def jidt_ordinal(x: np.ndarray, y: np.ndarray) -> None:
    """JIDT's symbols are not Staniek and Lehnertz's, so only its time is compared."""
    calculator = _jidt("symbolic.TransferEntropyCalculatorSymbolic")
    calculator.initialise(3)
    calculator.setObservations(x, y)
    calculator.computeAverageLocalOfObservations()


def jidt_kernel(x: np.ndarray, y: np.ndarray, radius: float) -> float:
    calculator = _jidt("kernel.TransferEntropyCalculatorKernel")
    calculator.setProperty("NORMALISE", "false")
    calculator.initialise(1, radius)
    calculator.setObservations(x, y)
    return float(calculator.computeAverageLocalOfObservations()) * np.log(2)


def jidt_ksg2(x: np.ndarray, y: np.ndarray, m: int = 1) -> float:
    calculator = _jidt("kraskov.TransferEntropyCalculatorKraskov")
    for name, value in {"ALG_NUM": 2, "NUM_THREADS": 1, "NORMALISE": "false"}.items():
        calculator.setProperty(name, str(value))
    calculator.setProperty("NOISE_LEVEL_TO_ADD", "0")
    calculator.initialise(m, 1, m, 1, 1)
    calculator.setObservations(x, y)
    return float(calculator.computeAverageLocalOfObservations())


def infomeasure(x: np.ndarray, y: np.ndarray, **options: Any) -> float:
    from infomeasure import transfer_entropy

    return float(transfer_entropy(x, y, base="e", **options))


def _kernel(radius: float) -> tuple[Callable[..., Any], dict[str, Callable[..., Any]]]:
    theirs = partial(infomeasure, approach="kernel", kernel="box", bandwidth=2 * radius)
    peers = {"JIDT": partial(jidt_kernel, radius=radius), "infomeasure": theirs}
    return partial(ww.indices.te_kernel, radius=radius), peers


JOBS = {
    "Ordinal, order 3": (
        ww.indices.te_ordinal,
        {
            "JIDT": jidt_ordinal,
            "infomeasure": partial(infomeasure, approach="ordinal", embedding_dim=3),
        },
    ),
    "Kernel, radius 0.25": _kernel(0.25),
    "Kernel, radius 0.5": _kernel(0.5),
    "KSG 2": (partial(ww.indices.te_ksg, algorithm=2, jitter=0), {"JIDT": jidt_ksg2}),
}


def _warm_up(*calls: Callable[[], Any]) -> None:
    """Java compiles code only once it has run often, and a few quick calls are not enough."""
    for call in calls:
        with suppress(ImportError):
            least_cpu(call, 300)


def run(lengths: tuple[int, ...] = (1000, 10_000), repeats: int = 5) -> None:
    header("Job", "T", "Series", "whichway", "Peers", "Ratio to the fastest", "Largest difference")
    for job, (ours, peers) in JOBS.items():
        for T in lengths:
            for system, simulate in SYSTEMS.items():
                x, y = ((series - series.mean()) / series.std() for series in simulate(T))
                with threads(1):
                    call = partial(ours, x, y, direction="xy")
                    if "Ordinal" in job:
                        _warm_up(partial(jidt_ordinal, x, y), call)
                    own, result = least_cpu(call, repeats)
                times, differences = {}, [0.0]
                for name, peer in peers.items():
                    try:
                        times[name], value = least_cpu(partial(peer, x, y), repeats)
                    except ImportError:
                        continue
                    differences += [] if value is None else [abs(value - result.xy)]
                if max(differences) > 1e-6:
                    raise SystemExit(f"{job}: we give {result.xy}, {max(differences)} from a peer")
                theirs = ", ".join(f"{name} {duration(one)}" for name, one in times.items())
                against = [f"{min(times.values()) / own:.1f}×", f"{max(differences):.0e}"]
                row(job, T, system, duration(own), theirs, *(against if times else ["", ""]))


if __name__ == "__main__":
    run()
