"""Threads for one call. Work is always cut the same way, so their number changes no result."""

import functools
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple, TypeVar

import numba

Item = TypeVar("Item")
Value = TypeVar("Value")
Runs = tuple[threading.Event, ...]

# Below this many rows, handing a task to another thread costs about as much as doing it.
_WORTHWHILE_ROWS = 4000
ALWAYS = _WORTHWHILE_ROWS
"""The `rows` of work that is slow however short the series."""

_threads: int = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]


def set_threads(count: int) -> int:
    """Let later calls use `count` threads, and return the previous number.

    The default is every available core, or the environment variable `NUMBA_NUM_THREADS`.

    Parameters
    ----------
    count
        At least 1. It changes no result.

    Returns
    -------
    int
        The previous number.

    Examples
    --------
    >>> import whichway as ww
    >>> before = ww.set_threads(1)
    >>> ww.set_threads(before)
    1
    """
    global _threads
    if not isinstance(count, int) or count < 1:
        raise ValueError(f"the number of threads must be a positive integer, not {count!r}")
    previous, _threads = _threads, count
    return previous


class _BlasLimit:
    """A limit that overlapping calls share. Each restoring what it found would leave it set."""

    lock, users, undo = threading.Lock(), 0, ExitStack()


@functools.lru_cache(maxsize=1)
def _pools(modules: int) -> Any:
    """Finding the loaded libraries takes milliseconds, and only an import can add one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """For work on small matrices that is spread over threads already."""
    with _BlasLimit.lock:
        if not _BlasLimit.users:
            _BlasLimit.undo.enter_context(_pools(len(sys.modules)).limit(limits=1, user_api="blas"))
        _BlasLimit.users += 1
    try:
        yield
    finally:
        with _BlasLimit.lock:
            _BlasLimit.users -= 1
            if not _BlasLimit.users:
                _BlasLimit.undo.close()


class _Task(NamedTuple):
    call: Callable[[], Any]
    outcome: Future[Any]
    runs: Runs
    """One for its own `run` and each around that, set when its caller has stopped waiting."""

    @property
    def depth(self) -> int:
        return len(self.runs)


def _give_up_if_asked(runs: Runs) -> None:
    """After Ctrl-C or an error, the other threads give up too."""
    if any(run.is_set() for run in runs):
        raise CancelledError


class _Team:
    """Threads that share nested tasks.

    A standard pool's thread sleeps while it waits for tasks of its own, which idles a core and can
    deadlock. Here it takes on other tasks that are nested at least as deep.
    """

    def __init__(self, helpers: int) -> None:
        self._queue: dict[_Task, bool] = {}
        self._changed, self._own = threading.Condition(), threading.local()
        self._idle = 0
        for _ in range(helpers):
            threading.Thread(target=self._serve, name="whichway", daemon=True).start()

    def _has_spare(self) -> bool:
        return self._idle > len(self._queue)

    def run(self, calls: list[Callable[[], Value]]) -> list[Value]:
        """Queueing holds the GIL, so a thread keeps its calls until another is free to help."""
        done: list[Value] = []
        outer = getattr(self._own, "runs", ())
        while outer and len(done) < len(calls) and not self._has_spare():
            _give_up_if_asked(outer)
            done.append(calls[len(done)]())
        return done + self._share(calls[len(done) :], outer) if len(done) < len(calls) else done

    def _share(self, calls: list[Callable[[], Value]], outer: Runs) -> list[Value]:
        runs = (*outer, threading.Event())
        tasks = [_Task(call, Future(), runs) for call in calls]
        with self._changed:
            self._queue.update(dict.fromkeys(reversed(tasks), True))
            self._changed.notify_all()
        try:
            for task in tasks:
                self._do(task)
            return [self._wait(task) for task in tasks]
        finally:
            runs[-1].set()
            with self._changed:
                for task in tasks:
                    self._queue.pop(task, False)

    def _sleep_until(self, ready: Callable[[], bool]) -> None:
        self._idle += 1
        try:
            self._changed.wait_for(ready)
        finally:
            self._idle -= 1

    def _wait(self, mine: _Task) -> Any:
        def ready() -> bool:
            return mine.outcome.done() or any(task.depth >= mine.depth for task in self._queue)

        while True:
            with self._changed:
                self._sleep_until(ready)
                if mine.outcome.done():
                    return mine.outcome.result()
                task = next(task for task in self._queue if task.depth >= mine.depth)
            self._do(task)

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._sleep_until(lambda: bool(self._queue))
                task = next(iter(self._queue))
            self._do(task)
            # An idle thread should not keep the task's arrays alive.
            del task

    def _do(self, task: _Task) -> None:
        with self._changed:
            if not self._queue.pop(task, False):
                return
        outer, self._own.runs = getattr(self._own, "runs", ()), task.runs
        try:
            _give_up_if_asked(task.runs)
            task.outcome.set_result(task.call())
        except BaseException as error:
            task.outcome.set_exception(error)
            if not isinstance(error, Exception):
                raise
        finally:
            self._own.runs = outer
            with self._changed:
                self._changed.notify_all()


@functools.cache
def _team(threads: int, process: int) -> _Team:
    # Keyed by process because a forked child inherits the team but not its threads.
    return _Team(threads - 1)


def spread(work: Callable[[Item], Value], items: Iterable[Item], *, rows: int) -> list[Value]:
    """Return `[work(item) for item in items]`, on threads if `rows` of data make that pay."""
    items = list(items)
    if _threads == 1 or len(items) < 2 or rows < _WORTHWHILE_ROWS:
        return [work(item) for item in items]
    return _team(_threads, os.getpid()).run([functools.partial(work, item) for item in items])


def spread_range(work: Callable[[int, int], Value], rows: int, size: int) -> list[Value]:
    """Run `work(start, stop)` on successive stretches of `range(rows)`, each `size` long."""
    if 0 < rows <= size:
        return [work(0, rows)]
    starts = range(0, rows, size)
    return spread(lambda start: work(start, min(start + size, rows)), starts, rows=rows)
