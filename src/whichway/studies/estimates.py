"""One method on one shard: computing the estimates, and the file that holds them."""

import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from whichway.core.arrays import Array
from whichway.core.atomic import replacing
from whichway.studies.sweep import Shard

Estimates = dict[str, Array]
"""Each variable, with a row for each cell of a shard."""


def estimate(shard: Shard, method: str, files: Sequence[str] = ()) -> Estimates:
    """Measure each of the shard's cells. `files` are those that the plan gives it to read."""
    sweep, outcomes = shard.sweep, []
    for cell, given in zip(shard.cells, sweep.inputs(shard, files), strict=True):
        try:
            outcomes.append(sweep.measure(method, cell, given))
            if outcomes[-1].keys() != outcomes[0].keys():
                raise ValueError(f"every cell must give the variables {list(outcomes[0])}")
        except Exception as error:
            error.add_note(f"{method} on {shard.group}, {cell}")
            raise
    columns = {name: np.array([one[name] for one in outcomes]) for name in outcomes[0]}
    return {name: c if c.dtype.kind == "U" else c.astype(float) for name, c in columns.items()}


def write_estimates(estimates: Estimates, path: str | Path) -> None:
    """Write `estimates` to `path`, which never holds part of a file."""
    with replacing(path) as partial, partial.open("wb") as file:
        np.savez_compressed(file, **estimates)  # type: ignore[arg-type]


def read_estimates(path: str | Path) -> Estimates:
    """Read what `write_estimates` wrote. The archive's checksums reveal any damage."""
    try:
        with open(path, "rb") as file, np.load(file) as saved:
            return dict(saved)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError) as error:
        raise ValueError(f"{path} is damaged; delete it and run again") from error
