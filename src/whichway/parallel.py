"""Threads for one call. Work is always cut the same way, so their number changes no result."""

import functools
import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numba

Item = TypeVar("Item")
Value = TypeVar("Value")

# Below this many rows, handing a task to another thread costs about as much as doing it.
_WORTHWHILE_ROWS = 4000

_threads: int = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
_worker = threading.local()


def set_threads(count: int) -> int:
    """Let later calls use `count` threads, and return the previous number.

    The default is every available core, or the environment variable `NUMBA_NUM_THREADS`.
    """
    global _threads
    if not isinstance(count, int) or count < 1:
        raise ValueError(f"the number of threads must be a positive integer, not {count!r}")
    previous, _threads = _threads, count
    return previous


@functools.lru_cache(maxsize=1)
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    # Keyed by process because a forked child inherits the pool but not its threads.
    return ThreadPoolExecutor(threads, "whichway", lambda: setattr(_worker, "active", True))


def spread(work: Callable[[Item], Value], items: Iterable[Item], *, rows: int) -> list[Value]:
    """Return `[work(item) for item in items]`, on threads if `rows` of data make that pay."""
    items = list(items)
    if _threads == 1 or len(items) < 2 or rows < _WORTHWHILE_ROWS:
        return [work(item) for item in items]
    pool = _pool(_threads, os.getpid())
    futures = [pool.submit(work, item) for item in items]
    try:
        done: dict[int, Value] = {}
        if getattr(_worker, "active", False):
            # A worker takes back whatever nobody has started, so nested calls cannot deadlock.
            done = {i: work(items[i]) for i in reversed(range(len(items))) if futures[i].cancel()}
        return [done[i] if i in done else future.result() for i, future in enumerate(futures)]
    finally:
        for future in futures:
            future.cancel()


def spread_range(work: Callable[[int, int], Value], rows: int, size: int) -> list[Value]:
    """Run `work(start, stop)` on successive stretches of `range(rows)`, each `size` long."""
    starts = range(0, rows, size)
    return spread(lambda start: work(start, min(start + size, rows)), starts, rows=rows)
