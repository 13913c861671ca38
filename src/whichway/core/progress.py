"""Telling someone who waits how far the work has come, and what it will cost."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

Report = Callable[[int, int], None]
"""Takes the work done and its total."""

_QUIET_SECONDS = 1.0
_LOCK = threading.Lock()


@cache
def _display() -> Any:
    from rich.console import Console
    from rich.progress import Progress

    return Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)


@contextmanager
def progress_bar(title: str, wanted: bool = True) -> Iterator[Report]:
    """Yield a `Report`. The bar appears in a terminal or a notebook once the work is slow."""
    # All bars share a display, because a terminal can show only one.
    bars = _display() if wanted else None
    if bars is None or not (bars.console.is_terminal or bars.console.is_jupyter):
        yield lambda done, total: None
        return
    with _LOCK:
        task = bars.add_task(title, total=None)
    delayed = threading.Timer(_QUIET_SECONDS, bars.start)
    delayed.start()
    try:
        yield lambda done, total: bars.update(task, completed=done, total=total)
    finally:
        delayed.cancel()
        delayed.join()
        with _LOCK:
            bars.remove_task(task)
            if not bars.tasks:
                bars.stop()


class Meter:
    """Counts up to `total` like estimates, and logs once how long they will take."""

    def __init__(self, title: str, total: int, report: Report) -> None:
        self._title, self._total, self._report = title, total, report
        self._done, self._timed, self._since = 0, 0, 0.0
        self._lock = threading.Lock()

    def count(self) -> None:
        """One more estimate is done."""
        with self._lock:
            self._done, self._timed = self._done + 1, self._timed + 1
            self._report(self._done, self._total)
            # The first two may have waited for the compiler.
            if self._timed == 2:
                self._since = time.perf_counter()
            if self._timed == 6:
                seconds = (time.perf_counter() - self._since) / 4 * (self._total - self._done)
                logging.getLogger("whichway").warning(
                    "%s: up to %d estimates, which will take about %s more.",
                    self._title,
                    self._total,
                    _spoken(seconds),
                )

    def reach(self, done: int) -> None:
        """Pass over the estimates that turned out not to be needed."""
        with self._lock:
            self._done = done
            self._report(done, self._total)


def _spoken(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
