"""whichway's public functions, with their default options, beside the installed peers."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import whichway as ww
from benchmarks import rivals
from benchmarks.timing import best, duration, header, row, threads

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


def _both(index: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    def call(x: Any, y: Any) -> rivals.Both:
        result = index(x, y, **options)
        return result.xy, result.yx

    return call


def _ksg(T: int, m: int, target: int) -> Job:
    peers = {"JIDT": rivals.jidt_ksg, "IDTxl": rivals.idtxl_ksg}
    peers |= {"ennemi": rivals.ennemi_ksg} if m == 1 else {}
    calls = {name: partial(peer, m=m) for name, peer in peers.items()}
    return Job(f"KSG, m = {m}", T, _both(ww.indices.te_ksg, m=m), calls, 1e-3, target)


def _ccm(T: int) -> Job:
    def theirs(x: Any, y: Any, count: int) -> Any:
        # The index is 0 where the skill is negative.
        return np.maximum(rivals.pyedm_ccm(x, y, count), 0)

    return Job("CCM, m = 2", T, _both(ww.indices.ccm, m=2), {"pyEDM": theirs}, 1e-3, 4)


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
        "pyEDM": partial(rivals.pyedm_ccm, **options),
    }
    ours = _both(ww.indices.ccm_curve, **options)
    # The libraries are random, so the curves agree only to their sampling error.
    return Job("CCM curve, 20 sizes × 40 draws", T, ours, peers, 0.05, target)


JOBS = [
    _ksg(10**3, 1, 10),
    _ksg(10**4, 1, 15),
    _ksg(10**5, 1, 15),
    _ksg(10**4, 3, 5),
    Job("KSG, 199 surrogates", 10**3, _surrogates, {"JIDT": rivals.jidt_surrogates}, 0.02, 15),
    _ccm(10**4),
    _ccm(10**5),
    _curve(10**3, 2),
    _curve(10**4, 10),
]


def run(jobs: list[Job] = JOBS) -> None:
    header("Job", "T", "Series", "Threads", "whichway", "Fastest peer", "Ratio", "Target")
    absent = set()
    for job in jobs:
        for system, simulate in job.systems.items():
            pair = simulate(job.T)
            for count in sorted({1, os.cpu_count() or 1}):
                with threads(count):
                    ours, value = best(partial(job.ours, *pair))
                times = {}
                for name, peer in job.peers.items():
                    try:
                        times[name], theirs = best(partial(peer, *pair, count), 1.0, 1)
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
