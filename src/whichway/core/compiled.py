"""The one way in which functions are compiled: lazily, cached on disk, and without the GIL."""

import functools
import logging
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

_PATIENCE_SECONDS = 2.0
# Numba's type stubs leave out some of the options that it takes.
_njit: Any = numba.njit

# glibc hands freed memory back to the system until it has seen a large block freed (mallopt(3),
# M_MMAP_THRESHOLD). Faulting our work arrays in again on every call can cost more than the call.
np.empty(31 << 20, np.uint8)


@functools.cache
def _kernels_checksum() -> int:
    here = Path(__file__)
    files = [here, here.with_name("embedding.py"), *sorted(here.with_name("kernels").glob("*.py"))]
    return zlib.crc32(b"".join(file.read_bytes() for file in files))


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, with strict IEEE arithmetic."""
    # Numba drops a cache entry only when the function's own file changes, and would keep stale
    # copies of kernels inlined from other files. Cache files are named after the qualified name.
    function.__qualname__ += f"_{_kernels_checksum():08x}"
    compile_ = _njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
    return cast(Function, compile_(function))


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
