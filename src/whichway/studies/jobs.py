"""Setting up the process of one job, holding it to its digest, and its log and record."""

import gc
import os
import re
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from whichway.core.atomic import write_text
from whichway.core.parallel import set_threads
from whichway.studies.digests import SourceChanged
from whichway.studies.records import checksums, needs_record, write_record


@contextmanager
def job(snakemake: Any) -> Iterator[None]:
    """Run the block of a script, and write its cost, or else its error, to its log."""
    log, made_from = snakemake.log[0], snakemake.params.made_from
    limit_threads(snakemake.threads)
    # Numba's start-up makes so many lasting objects that the collector's default pace is costly.
    gc.set_threshold(100_000)
    try:
        # On a cluster, each job works out its digest anew, from the source and config of that time.
        if snakemake.wildcards.get("digest", made_from.hash) != made_from.hash:
            raise SourceChanged("The code, a version or the config")
        made_from.check()
        read = checksums(snakemake.input) if needs_record(snakemake) else None
        yield
        # The block may have imported more. Snakemake deletes the outputs of a job that fails.
        made_from.check()
        if read is not None:
            write_record(snakemake, read)
    except Exception:
        # On a full disk, the job's own error is the one to show.
        with suppress(OSError):
            write_text(log, traceback.format_exc())
        raise
    write_text(log, f"{time.process_time():.2f} CPU seconds\n{_peak_memory()}")
    # Spares the interpreter a last sweep over Numba's objects as it exits.
    gc.freeze()


def limit_threads(count: int) -> None:
    set_threads(count)
    # XLA sizes its pools by this when JAX first computes, and otherwise takes every core.
    os.environ["PJRT_NPROC"] = str(count)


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
