"""A shard's series: simulating them, perturbing them, and the file that holds them.

The file is raw float64, x then y for each pair in turn; the shard says where each pair ends. It is
streamed and not mapped, so a job holds one pair at a time however large the shard.
"""

import inspect
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from whichway.atomic import replacing
from whichway.study.experiment import Cell, Shard
from whichway.systems._orbit import DivergenceError

Pair = tuple[NDArray[np.float64], NDArray[np.float64]]

_BYTES_PER_POINT = 16


def simulate(shard: Shard) -> Iterator[Pair]:
    """Yield each cell's series. One that diverges is all NaN, so that the sweep goes on."""
    system, options = shard.experiment.system
    for cell in shard.cells:
        couplings = dict(zip(shard.experiment.hundredths, cell.couplings, strict=True))
        try:
            yield system(cell.T, **couplings, **options, seed=cell.seed)
        except DivergenceError:
            yield np.full(cell.T, np.nan), np.full(cell.T, np.nan)


def diverged(pair: Pair) -> bool:
    """Whether `pair` stands for an orbit that diverged."""
    return all(np.isnan(series[0]) and np.isnan(series).all() for series in pair)


def perturb(shard: Shard, clean: Iterable[Pair]) -> Iterator[Pair]:
    """Yield each of the experiment's perturbations of each cell's series."""
    experiment = shard.experiment
    steps = [
        (function, options, inspect.signature(function).parameters.get("seed"))
        for function, options in experiment.perturbations.values()
    ]
    for cell, pair in zip(shard.cells, clean, strict=True):
        for function, options, seed in steps:
            if seed is not None:
                first = options.get("seed", seed.default)
                options = options | {"seed": first + experiment.perturbation_seed_step * cell.run}
            yield pair if diverged(pair) else function(*pair, **options)


def write_series(pairs: Iterable[Pair], path: str | Path) -> None:
    """Write `pairs` to `path`, which never holds part of a file."""
    with replacing(path) as partial, partial.open("wb") as file:
        for pair in pairs:
            for series in pair:
                file.write(np.ascontiguousarray(series, dtype=np.float64).data)


def read_series(path: str | Path, cells: Sequence[Cell], variants: int = 1) -> Iterator[Pair]:
    """Yield the `variants` pairs of each cell."""
    expected = _BYTES_PER_POINT * variants * sum(cell.T for cell in cells)
    if (found := Path(path).stat().st_size) != expected:
        raise ValueError(f"{path} has {found} bytes and not {expected}; delete it and run again")
    with open(path, "rb") as file:
        for cell in cells:
            for _ in range(variants):
                pair = np.empty((2, cell.T))
                file.readinto(pair.data)
                yield pair[0], pair[1]
