"""How long Ctrl-C has to wait, at the worst moment of a call on a million rows."""

import importlib.util
import inspect
import signal
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import whichway as ww
from benchmarks.series import INDICES, KINDS
from benchmarks.timing import duration, header, row, threads


def _longest_wait(call: Callable[[], Any], watched: float = 8) -> float:
    """Python handles every signal at the same points, so a timer's handler finds the gaps."""
    seen = [time.process_time()]

    def handle(*_: Any) -> None:
        seen.append(time.process_time())
        if seen[-1] - seen[0] > watched:
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise KeyboardInterrupt

    before = signal.signal(signal.SIGALRM, handle)
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    try:
        call()
    except KeyboardInterrupt:
        pass
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
    return max(b - a for a, b in zip(seen, [*seen[1:], time.process_time()], strict=True))


def run() -> None:
    pair = KINDS["heavy-tailed"](10**6)
    header("Index", "Default", "m = 5")
    with threads(1):
        for name, index in INDICES.items():
            cells = []
            for options in ({}, {"m": 5} if "m" in inspect.signature(index).parameters else {}):
                index(*(series[: 70_000 if not options else 3000] for series in pair), **options)
                cells.append(duration(_longest_wait(partial(index, *pair, **options))))
            row(name, *cells)
        if importlib.util.find_spec("jax"):
            tende = partial(ww.indices.tende, *pair, progress=False)
            row("tende", duration(_longest_wait(tende, 30)), "")
