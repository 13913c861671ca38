"""whichway's public functions, with their default options, beside the installed peers."""

import importlib
import math
import os
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np

import whichway as ww
from benchmarks import rivals
from benchmarks.timing import best, duration, fresh_process, header, row

_WARMING_SECONDS = 5.0

SYSTEMS = {
    "Hénon": lambda T: ww.systems.henon_uni(T, 0.3),
    "linear": lambda T: ww.systems.linear(T, 0.5),
}


class Job(NamedTuple):
    name: str
    T: int
    ours: Callable[..., Any]
    peers: dict[str, Callable[..., Any]]
    tolerance: float
    target: int
    systems: dict[str, Callable[[int], Any]] = SYSTEMS
    repeats: int = 10


def _both(index: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    def call(x: Any, y: Any) -> rivals.Both:
        result = index(x, y, **options)
        return result.xy, result.yx

    return call


def _ksg(T: int, m: int, target: int) -> Job:
    peers = {"JIDT": rivals.jidt_ksg, "IDTxl": rivals.idtxl_ksg}
    peers |= {"ennemi": rivals.ennemi_ksg} if m == 1 else {}
    calls = {name: partial(peer, m=m) for name, peer in peers.items()}
    return Job(
        f"KSG, m = {m}",
        T,
        _both(ww.indices.te_ksg, m=m),
        calls,
        1e-3,
        target,
        repeats=max(200_000 // (T * m), 3),
    )


def _ccm(T: int) -> Job:
    def theirs(x: Any, y: Any, count: int) -> Any:
        # The index is 0 where the skill is negative.
        return np.maximum(rivals.pyedm_ccm(x, y, count), 0)

    # kEDM's time is quadratic in T, so it is timed only on the curves.
    peers = {"pyEDM": theirs}
    return Job("CCM, m = 2", T, _both(ww.indices.ccm, m=2), peers, 1e-3, 4)


def _surrogates(x: Any, y: Any) -> rivals.Both:
    test = ww.significance(ww.indices.te_ksg, x, y, surrogates=199, direction="xy").xy
    return test.value, test.null_mean


def _curve(T: int, target: int) -> Job:
    options: dict[str, Any] = {
        "sizes": np.linspace(T // 20, T - 1, 20, dtype=int).tolist(),
        "draws": 40,
    }
    peers = {
        "kEDM": partial(rivals.kedm_curve, **options),
        # Its documented short cut, whose error is below that of drawing the libraries.
        "kEDM at 0.999": partial(rivals.kedm_curve, **options, accuracy=0.999),
        "pyEDM": partial(rivals.pyedm_ccm, **options),
    }
    ours = _both(ww.indices.ccm_curve, **options)
    # The libraries are random, so the curves agree only to their sampling error.
    return Job("CCM curve, 20 sizes × 40 draws", T, ours, peers, 0.05, target, repeats=3)


JOBS = [
    _ksg(10**3, 1, 10),
    _ksg(10**4, 1, 15),
    _ksg(10**5, 1, 15),
    _ksg(10**4, 3, 5),
    Job("KSG, 199 surrogates", 10**3, _surrogates, {"JIDT": rivals.jidt_surrogates}, 0.02, 30),
    _ccm(10**4),
    _ccm(10**5),
    _curve(10**3, 2),
    _curve(10**4, 10),
]


def _timed(jobs: str, number: int, system: str, side: str, count: int, limit: float) -> Any:
    """In a process of its own: the best time and the value of whichway or of a peer."""
    job = importlib.import_module(jobs).JOBS[number]
    pair = job.systems[system](job.T)
    ww.set_threads(count)
    call = partial(job.peers[side], *pair, count) if side else partial(job.ours, *pair)
    # The first call compiles or warms up. A peer that is then far behind another cannot win.
    first = best(call, 0, 1)
    return first if first[0] > limit else best(call, 0, job.repeats)


def run(jobs: str = __name__, count: int = 1) -> None:
    """Time the `JOBS` of a module on `count` threads.

    Each side has a process that no other has touched, and the same number of repeats.
    """
    header("Job", "T", "Series", "Threads", "whichway", "Fastest peer", "Ratio", "Target")
    absent, processes = set(), {}
    # kEDM reads its threads only as it starts.
    limits = {f"{pool}_NUM_THREADS": str(count) for pool in ("OMP", "OPENBLAS", "NUMBA")}
    with ExitStack() as stack:
        stack.enter_context(patch.dict(os.environ, limits))

        def timed(number: int, system: str, side: str, limit: float = math.inf) -> Any:
            if side not in processes:
                processes[side] = stack.enter_context(fresh_process())
            task = jobs, number, system, side, count, limit
            return processes[side].submit(_timed, *task).result()

        for number, job in enumerate(importlib.import_module(jobs).JOBS):
            for system in job.systems:
                (ours, value), times = timed(number, system, ""), {}
                for name in job.peers:
                    limit = max(5 * min(times.values(), default=math.inf), _WARMING_SECONDS)
                    try:
                        times[name], theirs = timed(number, system, name, limit)
                    except ImportError:
                        absent.add(name)
                        continue
                    if not np.allclose(value, theirs, rtol=0, atol=job.tolerance):
                        raise SystemExit(f"{job.name}: we give {value}, and {name} {theirs}")
                against = ["", ""]
                if times:
                    name = min(times, key=times.__getitem__)
                    against = [f"{name}, {duration(times[name])}", f"{times[name] / ours:.1f}×"]
                target = f"{job.target}×" if count == 1 else ""
                row(job.name, job.T, system, count, duration(ours), *against, target)
    if absent:
        print(f"\nNot installed: {', '.join(sorted(absent))}.")


def on_all_cores() -> None:
    run(count=os.cpu_count() or 1)
