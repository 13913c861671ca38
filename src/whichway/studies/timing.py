"""The CPU time of a call, less what Numba needs to compile or to load from its cache."""

import time
from collections.abc import Callable
from typing import Any

from numba.core import event


def timed(function: Callable[..., Any], /, *arguments: Any, **options: Any) -> tuple[Any, float]:
    """Return the result and the seconds. A call that reached the compiler is made again."""
    # Any call may be the first to reach some kernel, so one warm-up call would not do.
    for _ in range(2):
        with event.install_recorder("numba:compiler_lock") as compiler:
            start = time.process_time()
            result = function(*arguments, **options)
            seconds = time.process_time() - start
        if not compiler.buffer:
            break
    return result, seconds
