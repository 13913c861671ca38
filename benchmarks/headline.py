"""Each index at T = 10⁴, compiled for this processor and for AVX2; and tests against surrogates."""

import inspect
import os
import platform
from functools import partial
from typing import Any
from unittest.mock import patch

import whichway as ww
from benchmarks.series import INDICES
from benchmarks.timing import best, duration, fresh_process, header, row, threads

_FEATURES = "avx avx2 bmi bmi2 cmov cx16 f16c fma lzcnt movbe popcnt sse sse2 sse3 sse4.1 sse4.2"
AVX2 = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": ",".join(f"+{one}" for one in [*_FEATURES.split(), "ssse3", "xsave"]),
}


def _times() -> dict[str, Any]:
    long, short, found = ww.systems.henon_uni(10**4, 0.3), ww.systems.henon_uni(10**3, 0.3), {}
    with threads(1):
        for name, index in INDICES.items():
            # The paper's dimensions for this system.
            own = "m" in inspect.signature(index).parameters and not name.startswith(("te", "ete"))
            call = partial(index, *long, **{"m": 2} if own else {})
            test = partial(ww.significance, index, *short, direction="xy")
            call(), test()
            seconds, result = best(call)
            found[name] = seconds, best(test)[0], (result.xy, result.yx)
    return found


def run() -> None:
    found = []
    for settings in ({}, AVX2) if platform.machine() in ("x86_64", "AMD64") else ({},):
        with patch.dict(os.environ, settings), fresh_process() as process:
            found.append(process.submit(_times).result())
    columns = [(job, own) for job in ("T = 10⁴", "199 surrogates at 10³") for own in ("", ", AVX2")]
    header("Index", *(job + own for job, own in columns if len(found) > 1 or not own))
    for name in INDICES:
        if len({repr(one[name][2]) for one in found}) > 1:
            raise SystemExit(f"{name} depends on the processor: {[one[name][2] for one in found]}")
        row(name, *(duration(one[name][job]) for job in (0, 1) for one in found))
