"""Setting up the process of one job, and its log."""

import gc
import re
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from whichway.core.parallel import set_threads


@contextmanager
def job(log: str | Path, threads: int) -> Iterator[None]:
    """Keep the block to `threads`, and write its cost, or else its error, to `log`."""
    set_threads(threads)
    # Numba's start-up makes so many lasting objects that the collector's default pace is costly.
    gc.set_threshold(100_000)
    try:
        yield
    except Exception:
        Path(log).write_text(traceback.format_exc(), encoding="utf-8")
        raise
    Path(log).write_text(
        f"{time.process_time():.2f} CPU seconds\n{_peak_memory()}", encoding="utf-8"
    )
    # Spares the interpreter a last sweep over Numba's objects as it exits.
    gc.freeze()


def logged_cost(log: str | Path) -> tuple[float, float] | None:
    """Return the CPU seconds and peak megabytes in the log of a job that succeeded."""
    text = Path(log).read_text(encoding="utf-8")
    found = re.match(r"([\d.]+) CPU seconds\n(?:(\d+) MB)?", text)
    return (float(found[1]), float(found[2] or "nan")) if found else None


def _peak_memory() -> str:
    # Linux only. getrusage would report the parent's peak, which a child inherits.
    status = Path("/proc/self/status")
    peak = re.search(r"VmHWM:\s*(\d+) kB", status.read_text()) if status.exists() else None
    return f"{int(peak[1]) // 1024} MB at most\n" if peak else ""
