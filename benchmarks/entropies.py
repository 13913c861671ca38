"""The ordinal, kernel and second KSG transfer entropies beside JIDT and infomeasure.

Each job is one direction on one thread. A peer that estimates the same quantity must agree.
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import whichway as ww
from benchmarks import peers
from benchmarks.rivals import start_jidt


def _standardised(simulate: Callable[[int], Any], T: int) -> list[np.ndarray]:
    return [(series - series.mean()) / series.std() for series in simulate(T)]


SYSTEMS = {
    "Hénon": partial(_standardised, lambda T: ww.systems.henon_uni(T, 0.3)),
    "linear": partial(_standardised, lambda T: ww.systems.linear(T, 0.5)[::-1]),
}


def _jidt(name: str) -> Any:
    start_jidt()
    import jpype

    return jpype.JClass(f"infodynamics.measures.continuous.{name}")()


def jidt_ordinal(x: np.ndarray, y: np.ndarray) -> float:
    """JIDT's symbols are not Staniek and Lehnertz's, so only its time is compared."""
    calculator = _jidt("symbolic.TransferEntropyCalculatorSymbolic")
    calculator.initialise(3)
    calculator.setObservations(x, y)
    return float(calculator.computeAverageLocalOfObservations())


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


def _job(
    name: str, T: int, ours: Callable[..., Any], peer: str, theirs: Callable[..., float]
) -> peers.Job:
    """Each peer has a row of its own."""
    # Java compiles code only once it has run often, so its quick jobs are repeated most.
    quick = theirs is jidt_ordinal
    return peers.Job(
        name,
        T,
        lambda x, y: ours(x, y, direction="xy").xy,
        {peer: lambda x, y, _threads: theirs(x, y)},
        sys.float_info.max if quick else 1e-6,
        1 if name.startswith("KSG") else 10,
        SYSTEMS,
        (5_000_000 if quick else 50_000) // T,
    )


def _kernel(radius: float) -> tuple[Callable[..., Any], dict[str, Callable[..., Any]]]:
    theirs = partial(infomeasure, approach="kernel", kernel="box", bandwidth=2 * radius)
    both = {"JIDT": partial(jidt_kernel, radius=radius), "infomeasure": theirs}
    return partial(ww.indices.te_kernel, radius=radius), both


_INDICES: dict[str, tuple[Callable[..., Any], dict[str, Any]]] = {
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
JOBS = [
    _job(name, T, ours, *peer)
    for name, (ours, theirs) in _INDICES.items()
    for T in (1000, 10_000)
    for peer in theirs.items()
]


def run() -> None:
    peers.run("benchmarks.entropies")


if __name__ == "__main__":
    run()
