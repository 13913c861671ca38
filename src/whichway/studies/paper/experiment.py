"""What an experiment computes: a grid of cells, dealt out into shards."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

Options = dict[str, Any]

_COUPLING_UNIT = 0.01
_SEED_STEP = 101


class Cell(NamedTuple):
    """One simulation. Couplings are counted in hundredths."""

    T: int
    hundredths: tuple[int, ...]
    run: int

    @property
    def couplings(self) -> tuple[float, ...]:
        # Not j / 100: that is sometimes another float, and the maps are chaotic.
        return tuple(j * _COUPLING_UNIT for j in self.hundredths)

    @property
    def seed(self) -> int:
        return _SEED_STEP * self.run

    def __str__(self) -> str:
        couplings = ", ".join(f"{coupling:.2f}" for coupling in self.couplings)
        return f"T = {self.T}, coupling {couplings}, run {self.run}"


class Step(NamedTuple):
    """A system or a perturbation, with its options."""

    function: Callable[..., Any]
    options: Options


class Override(NamedTuple):
    """Options that hold only at some couplings of one series length."""

    T: int
    hundredths: list[int]
    options: Options


class Method(NamedTuple):
    """An index, with its options at each series length."""

    function: Callable[..., Any]
    options: dict[int, Options]
    overrides: tuple[Override, ...] = ()

    def options_for(self, cell: Cell) -> Options:
        options = self.options[cell.T]
        for override in self.overrides:
            if override.T == cell.T and cell.hundredths[0] in override.hundredths:
                options = options | override.options
        return options


@dataclass(frozen=True)
class Experiment:
    """Every method on every perturbation, if there are any, of every cell."""

    name: str
    system: Step
    lengths: list[int]
    hundredths: dict[str, list[int]]
    runs: list[int]
    perturbations: dict[str, Step]
    perturbation_seed_step: int
    methods: dict[str, Method]
    shard_points: int

    @cached_property
    def cells(self) -> list[Cell]:
        couplings = itertools.product(*self.hundredths.values())
        return [Cell(*cell) for cell in itertools.product(self.lengths, couplings, self.runs)]

    @property
    def axes(self) -> dict[str, list[Any]]:
        """The labels along each dimension of one method's results, outermost first."""
        couplings = {name: [j / 100 for j in steps] for name, steps in self.hundredths.items()}
        perturbations = {"perturbation": list(self.perturbations)} if self.perturbations else {}
        return {**perturbations, "T": self.lengths, **couplings, "run": self.runs}

    @property
    def variants(self) -> int:
        """How many series pairs each cell yields."""
        return len(self.perturbations) or 1

    @cached_property
    def points(self) -> int:
        """The summed length of all series pairs."""
        return self.variants * sum(cell.T for cell in self.cells)

    @property
    def shards(self) -> list["Shard"]:
        count = min(math.ceil(self.points / self.shard_points), len(self.cells))
        return [Shard(self, number, count) for number in range(count)]

    def __getstate__(self) -> dict[str, Any]:
        # Each job receives the experiment pickled, and listing the cells again is cheaper.
        return {key: value for key, value in vars(self).items() if key != "cells"}


@dataclass(frozen=True)
class Shard:
    """The cells that one job handles."""

    experiment: Experiment
    number: int
    count: int

    @property
    def share(self) -> slice:
        # Cells are dealt in turn, so the shards get like mixes of long and short, dear and cheap.
        return slice(self.number, None, self.count)

    @property
    def cells(self) -> list[Cell]:
        return self.experiment.cells[self.share]

    @property
    def pairs(self) -> int:
        return len(self.cells) * self.experiment.variants

    @property
    def points(self) -> int:
        return self.experiment.points // self.count

    def __str__(self) -> str:
        return f"shard {self.number} of {self.experiment.name}"
