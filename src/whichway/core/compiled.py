"""The one way in which functions are compiled: lazily, cached on disk, and without the GIL."""

import logging
import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

from whichway.core.codecache import cache_for

Function = TypeVar("Function", bound=Callable[..., Any])

signed: Any = np.intp
"""For use in kernels: any integer as the one type, so that a helper is compiled only once."""

_PATIENCE_SECONDS = 2.0
# Numba's type stubs leave out some of the options that it takes.
_njit: Any = numba.njit

# glibc hands freed memory back to the system until it has seen a large block freed (mallopt(3),
# M_MMAP_THRESHOLD). Faulting our work arrays in again on every call can cost more than the call.
np.empty(31 << 20, np.uint8)


def kernel(function: Function, **options: bool) -> Function:
    """Compile `function` on its first call, with strict IEEE arithmetic."""
    dispatcher = _njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    # As `cache=True` does, with Numba's own class.
    dispatcher._cache = cache_for(function)
    return cast(Function, dispatcher)


def bare_kernel(function: Function) -> Function:
    """As `kernel`, without counting references, for a function that allocates no arrays."""
    return kernel(function, _nrt=False)


def inline(function: Function) -> Function:
    """Compile `function` into each kernel that calls it. It may not allocate arrays."""
    # Without Numba's runtime, passing an array costs no atomic reference counting.
    compile_ = _njit(error_model="numpy", forceinline=True, no_cpython_wrapper=True, _nrt=False)
    return cast(Function, compile_(function))


class _CompilationNotice(event.Listener):
    """Explains the wait, once, when compiling has taken long enough to be noticed."""

    def __init__(self) -> None:
        self.first_start: float | None = None
        self.said = False

    def on_start(self, started: event.Event) -> None:
        if self.said or not started.data["dispatcher"].py_func.__module__.startswith("whichway."):
            return
        self.first_start = self.first_start or time.monotonic()
        if time.monotonic() - self.first_start > _PATIENCE_SECONDS:
            self.said = True
            logging.getLogger("whichway").warning(
                "whichway is compiling for this machine; later runs will reuse the result."
            )

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _CompilationNotice())
