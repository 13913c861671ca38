"""Cells and their series: simulating them, perturbing them, and the file that holds them.

The file is raw float64, x then y for each pair in turn; the shard says where each pair ends. It is
streamed and not mapped, so a job holds one pair at a time however large the shard. If plug-ins
raised, their errors follow as JSON, by the number of the pair.
"""

import inspect
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from whichway.core.arrays import Pair
from whichway.core.atomic import replacing
from whichway.plugins import PluginFailure
from whichway.studies.sweep import Shard
from whichway.systems.orbit import DivergenceError

_BYTES_PER_POINT = 16
_COUPLING_UNIT = 0.01
_SEED_STEP = 101


class Cell(NamedTuple):
    """One simulation, and any perturbation of it. Couplings are counted in hundredths."""

    T: int
    hundredths: tuple[int, ...]
    run: int
    perturbation: str = ""

    @property
    def couplings(self) -> tuple[float, ...]:
        # Not j / 100: that is sometimes another float, and the maps are chaotic.
        return tuple(j * _COUPLING_UNIT for j in self.hundredths)

    @property
    def seed(self) -> int:
        return _SEED_STEP * self.run

    def __str__(self) -> str:
        couplings = ", ".join(f"{coupling:.2f}" for coupling in self.couplings)
        return f"T = {self.T}, coupling {couplings}, run {self.run} {self.perturbation}".strip()


class _Failed(tuple):
    """The NaN that stands for a pair on which a plug-in raised."""

    error: str

    @classmethod
    def of(cls, T: int, error: object) -> Self:
        pair = cls(np.full((2, T), np.nan))
        pair.error = str(error)
        return pair


def simulations(shard: Shard) -> Sequence[Cell]:
    """One cell for each simulation: those of its other perturbations follow it in the shard."""
    return shard.cells[:: len(shard.sweep.perturbations) or 1]


def simulate(shard: Shard) -> Iterator[Pair]:
    """Yield each simulation. One that diverges is all NaN, so that the sweep goes on."""
    system, options = shard.sweep.system
    for cell in simulations(shard):
        couplings = dict(zip(shard.sweep.hundredths, cell.couplings, strict=True))
        try:
            yield system(cell.T, **couplings, **options, seed=cell.seed)
        except DivergenceError:
            yield np.full(cell.T, np.nan), np.full(cell.T, np.nan)
        except PluginFailure as failure:
            yield _Failed.of(cell.T, failure)


def diverged(pair: Pair) -> bool:
    """Whether `pair` stands for an orbit that diverged."""
    return all(np.isnan(series[0]) and np.isnan(series).all() for series in pair)


def why_absent(pair: Pair) -> str:
    """Why `pair` holds no series, or else the empty string."""
    if isinstance(pair, _Failed):
        return pair.error
    return "the simulated orbit diverged" if diverged(pair) else ""


def perturb(shard: Shard, clean: Iterable[Pair]) -> Iterator[Pair]:
    """Yield each of the experiment's perturbations of each simulation."""
    experiment = shard.sweep
    steps = [
        (function, options, inspect.signature(function).parameters.get("seed"))
        for function, options in experiment.perturbations.values()
    ]
    for cell, pair in zip(simulations(shard), clean, strict=True):
        for function, options, seed in steps:
            if seed is not None:
                first = options.get("seed", seed.default)
                first = 0 if first in (None, seed.empty) else first
                options = options | {"seed": first + experiment.perturbation_seed_step * cell.run}
            try:
                yield pair if diverged(pair) else function(*pair, **options)
            except PluginFailure as failure:
                yield _Failed.of(cell.T, failure)


def made_afresh(shard: Shard) -> Iterator[Pair]:
    """Yield the pairs that the shard's indices read, with no file between the steps."""
    clean = simulate(shard)
    return perturb(shard, clean) if shard.sweep.perturbations else clean


def write_series(pairs: Iterable[Pair], path: str | Path) -> None:
    """Write `pairs` to `path`, which never holds part of a file."""
    errors = {}
    with replacing(path) as partial, partial.open("wb") as file:
        for number, pair in enumerate(pairs):
            if isinstance(pair, _Failed):
                errors[number] = pair.error
            for series in pair:
                file.write(np.ascontiguousarray(series, dtype=np.float64).data)
        if errors:
            file.write(json.dumps(errors).encode())


def read_series(path: str | Path, cells: Sequence[Cell]) -> Iterator[Pair]:
    """Yield the pair of each cell."""
    lengths = [cell.T for cell in cells]
    expected, found = _BYTES_PER_POINT * sum(lengths), Path(path).stat().st_size
    with open(path, "rb") as file:
        file.seek(expected)
        try:
            errors = {} if found == expected else {**json.loads(file.read())}
        except (ValueError, TypeError):
            message = f"{path} has {found} bytes and not {expected}; delete it and run again"
            raise ValueError(message) from None
        file.seek(0)
        for number, T in enumerate(lengths):
            pair = np.empty((2, T))
            file.readinto(pair.data)
            error = errors.get(str(number))
            yield _Failed.of(T, error) if error else (pair[0], pair[1])
