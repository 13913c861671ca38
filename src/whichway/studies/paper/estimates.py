"""One index on one shard: computing the estimates, timing them, and the file that holds them."""

import math
import time
import zipfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numba.core import event
from numpy.typing import NDArray

from whichway.core.arrays import Pair
from whichway.core.atomic import replacing
from whichway.plugins import PluginFailure
from whichway.plugins.wrappers import Plugin
from whichway.studies.paper.experiment import Options, Shard
from whichway.studies.paper.series import why_absent


class Estimates(NamedTuple):
    """One entry for each pair of a shard."""

    xy: NDArray[np.float64]
    yx: NDArray[np.float64]
    seconds: NDArray[np.float64]
    notes: list[str]
    unit: str


def estimate(shard: Shard, method: str, pairs: Iterable[Pair]) -> Estimates:
    """Apply the index `method` to each of the shard's `pairs`.

    Where a plug-in raises, the estimate is NaN and its note is the error.
    """
    index = shard.experiment.methods[method]
    if isinstance(index.function, Plugin):
        # This imports it, which is no part of the first cell's time.
        index.function.check({}, complete=False)
    labels = [
        (cell, name) for cell in shard.cells for name in shard.experiment.perturbations or [""]
    ]
    xy, yx, seconds = np.full((3, shard.pairs), math.nan)
    notes, unit = [], ""
    clock = _Clock()
    with event.install_listener("numba:compiler_lock", clock):
        for i, ((cell, perturbation), pair) in enumerate(zip(labels, pairs, strict=True)):
            if why := why_absent(pair):
                notes.append(why)
                continue
            try:
                result, seconds[i] = clock.call(index.function, pair, index.options_for(cell))
            except PluginFailure as failure:
                notes.append(str(failure))
                continue
            except Exception as error:
                error.add_note(f"{method} on {shard.experiment.name}, {cell} {perturbation}")
                raise
            xy[i], yx[i], unit = result.xy, result.yx, result.unit
            notes.append(result.note)
    return Estimates(xy, yx, seconds, notes, unit)


def write_estimates(estimates: Estimates, path: str | Path) -> None:
    """Write `estimates` to `path`, which never holds part of a file."""
    with replacing(path) as partial, partial.open("wb") as file:
        np.savez_compressed(file, **estimates._asdict())


def read_estimates(path: str | Path) -> Estimates:
    """Read what `write_estimates` wrote. The archive's checksums reveal any damage."""
    try:
        with open(path, "rb") as file, np.load(file) as saved:
            numbers = saved["xy"], saved["yx"], saved["seconds"]
            return Estimates(*numbers, saved["notes"].tolist(), str(saved["unit"]))
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError) as error:
        raise ValueError(f"{path} is damaged; delete it and run again") from error


class _Clock(event.Listener):
    """Takes the CPU time of calls, less what Numba needs to compile or to load from its cache."""

    disturbed = False

    def call(self, index: Callable[..., Any], pair: Pair, options: Options) -> tuple[Any, float]:
        # Any pair may be the first to reach some kernel, so one warm-up call would not do.
        for _ in range(2):
            self.disturbed = False
            start = time.process_time()
            result = index(*pair, **options)
            seconds = time.process_time() - start
            if not self.disturbed:
                break
        return result, seconds

    def on_start(self, started: event.Event) -> None:
        self.disturbed = True

    def on_end(self, ended: event.Event) -> None:
        pass
