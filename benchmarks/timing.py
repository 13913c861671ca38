"""Clocks and tables."""

import functools
import math
import multiprocessing
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

import numpy as np
from scipy.spatial import cKDTree

import whichway as ww

# What the yardstick read when the authors' program was timed.
YARDSTICK_THEN = 0.015


def best(
    call: Callable[[], Any],
    seconds: float = 0.5,
    least: int = 3,
    clock: Callable[[], float] = time.perf_counter,
) -> tuple[float, Any]:
    """The shortest time of `least` calls or more, filling `seconds`; and the call's value."""
    times: list[float] = []
    while len(times) < least or sum(times) < seconds:
        start = clock()
        value = call()
        times.append(clock() - start)
    return min(times), value


@functools.cache
def yardstick() -> float:
    """A fixed job that carries timings from one machine to another."""
    points = np.random.default_rng(0).normal(size=(10_000, 3))
    return best(lambda: cKDTree(points).query(points, k=5, p=math.inf), 0, 5)[0]


@contextmanager
def threads(count: int) -> Iterator[None]:
    before = ww.set_threads(count)
    try:
        yield
    finally:
        ww.set_threads(before)


def fresh_process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"


def header(*names: str) -> None:
    row(*names)
    print("|" + "---|" * len(names))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
