"""Every index with its defaults, on one thread, across lengths, dimensions and kinds of series."""

import inspect
import re
import time
from collections.abc import Iterable
from pathlib import Path

from benchmarks.series import INDICES, KINDS
from benchmarks.timing import best, duration, fresh_process, header, row, threads


def _seconds(
    name: str, kind: str, T: int, seconds: float = 1.0, least: int = 3, **options: int
) -> float:
    index, pair = INDICES[name], KINDS[kind](T)
    with threads(1):
        index(*(series[:5000] for series in pair), **options)
        return best(lambda: index(*pair, **options), seconds, least, time.process_time)[0]


def peak_gigabytes() -> float:
    # Not getrusage, whose peak a new process inherits from its parent.
    found = re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())
    return int(found[1]) * 1024 / 1e9


def scaling() -> None:
    print("Time at T = 10⁶, and its ratio to that at 10⁵.\n")
    header("Index", *KINDS, "Peak memory")
    for name in INDICES:
        with fresh_process() as process:
            cells = []
            for kind in KINDS:
                short, long = (
                    process.submit(_seconds, name, kind, T).result() for T in (10**5, 10**6)
                )
                cells.append(f"{duration(long)} ({long / short:.0f}×)")
            row(name, *cells, f"{process.submit(peak_gigabytes).result():.2f} GB")


def largest() -> None:
    header("Index", "Series", "T", "Time", "Peak memory")
    for kind in ("smooth", "noisy"):
        with fresh_process() as process:
            seconds = process.submit(_seconds, "te_ksg", kind, 10**7, 0, 1).result()
            peak = process.submit(peak_gigabytes).result()
        row("te_ksg", kind, "10⁷", duration(seconds), f"{peak:.1f} GB")


def dimensions(lengths: Iterable[int] = (10**4,)) -> None:
    header("Index", "T", "m", *KINDS)
    for T in lengths:
        for name, index in INDICES.items():
            for m in range(1, 6) if "m" in inspect.signature(index).parameters else [None]:
                options = {"m": m} if m else {}
                times = (_seconds(name, kind, T, 0.03, 1, **options) for kind in KINDS)
                row(name, T, m or "", *map(duration, times))


def everything() -> None:
    dimensions((10**3, 10**4, 10**5, 10**6))
