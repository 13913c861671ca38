"""One direction of TENDE in a new process, with JAX's import and compilation and then without."""

import time
from importlib.util import find_spec

import whichway as ww
from benchmarks.grid import peak_gigabytes
from benchmarks.timing import duration, fresh_process, header, row
from whichway.systems import linear, redundant, rotated, stacked, threshold

CASES = {
    "threshold, T = 1,200": lambda: threshold(1200, 0.0, seed=11),
    "linear": lambda: linear(10**4, 0.5, seed=11)[::-1],
    "threshold": lambda: threshold(10**4, 0.0, seed=11),
    "threshold, T = 10⁵": lambda: threshold(10**5, 0.0, seed=11),
    "threshold, T = 10⁶": lambda: threshold(10**6, 0.0, seed=11),
    "threshold + 34 noise": lambda: redundant(*threshold(10**4, 0.0, seed=11), extra=34),
    "linear × 35": lambda: stacked(linear, 10**4, 0.5, copies=35, seed=11)[::-1],
    "threshold × 35": lambda: stacked(threshold, 10**4, 0.0, copies=35, seed=11),
    "threshold × 35, rotated": lambda: rotated(*stacked(threshold, 10**4, 0.0, copies=35, seed=11)),
}


def _call(name: str) -> tuple[float, float, float]:
    pair = CASES[name]()
    wall, cpu = time.perf_counter(), time.process_time()
    value = ww.indices.tende(*pair, direction="xy", progress=False).xy
    return value, time.process_time() - cpu, time.perf_counter() - wall


def run() -> None:
    if not find_spec("jax"):
        print("Left out: the extra `tende` is not installed.")
        return
    header("Series", "Nats", "First call, CPU", "Next call, CPU", "Next call, wall", "Peak memory")
    for name in CASES:
        with fresh_process() as process:
            (value, first, _), (_, cpu, wall) = (process.submit(_call, name).result() for _ in "12")
            peak = process.submit(peak_gigabytes).result()
        row(name, f"{value:.3f}", *map(duration, (first, cpu, wall)), f"{peak:.1f} GB")
