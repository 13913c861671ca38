"""Every index on every perturbation, if there are any, of every simulation of a system."""

import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from whichway.core.arrays import Pair
from whichway.core.callables import unwrapped
from whichway.plugins import PluginFailure
from whichway.studies.experiments import series
from whichway.studies.experiments.series import Cell
from whichway.studies.sweep import Options, Outcome, Shard, Step, Sweep, timed

# Bounds for each time step. docs/guides/cluster.md has the measurements.
_SIMULATING_SECONDS, _ESTIMATING_SECONDS = 1e-6, 30e-6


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


@dataclass(eq=False, kw_only=True)
class Experiment(Sweep):
    """With `shard_points`, each shard's series are made once and stored; without, in each job."""

    axes: dict[str, list[Any]] = field(init=False)
    methods: Mapping[str, Method]
    system: Step
    lengths: list[int]
    hundredths: dict[str, list[int]]
    runs: list[int]
    perturbations: dict[str, Step] = field(default_factory=dict)
    perturbation_seed_step: int
    shard_points: int | None = None

    def __post_init__(self) -> None:
        couplings = {name: [j / 100 for j in steps] for name, steps in self.hundredths.items()}
        perturbations = {"perturbation": list(self.perturbations)} if self.perturbations else {}
        self.axes = {**perturbations, "T": self.lengths, **couplings, "run": self.runs}
        methods = self.methods.items()
        self.attrs = {
            "system": self.system.function.__name__,
            "system_options": self.system.options,
            "perturbation_options": {name: one.options for name, one in self.perturbations.items()},
            "perturbation_seed_step": self.perturbation_seed_step,
            "options": {T: {name: one.options[T] for name, one in methods} for T in self.lengths},
            "overrides": [
                {"method": name, "T": T, "coupling": [j / 100 for j in at], "options": options}
                for name, one in methods
                for T, at, options in one.overrides
            ],
        }

    @cached_property
    def cells(self) -> list[Cell]:
        couplings = itertools.product(*self.hundredths.values())
        grid = itertools.product(self.perturbations or [""], self.lengths, couplings, self.runs)
        return [Cell(T, hundredths, run, name) for name, T, hundredths, run in grid]

    @property
    def stages(self) -> tuple[str, ...]:
        return ("simulated", "perturbed")[: 1 + bool(self.perturbations)] * bool(self.shard_points)

    def shards(self, method: str = "") -> list[Shard]:
        return self._shards

    @cached_property
    def _shards(self) -> list[Shard]:
        """The simulations are dealt in turn, each with all its perturbations."""
        cells, points = self.cells, sum(cell.T for cell in self.cells)
        size = len(cells) // (len(self.perturbations) or 1)
        count = min(math.ceil(points / (self.shard_points or points)), size)
        dealt = ([c for i in range(n, size, count) for c in cells[i::size]] for n in range(count))
        return [Shard(self, self.name, number, own) for number, own in enumerate(dealt)]

    def seconds(self, shard: Shard, method: str = "") -> float:
        points = sum(cell.T for cell in shard.cells)
        return points * (_ESTIMATING_SECONDS if method else _SIMULATING_SECONDS)

    def causes(self, shard: Shard, method: str) -> list[Any]:
        seed_step = self.perturbation_seed_step if self.perturbations else None
        steps = [self.system, self.perturbations, self.methods.get(method)]
        return [list(self.axes), seed_step, steps]

    def inputs(self, shard: Shard, files: Sequence[str]) -> Iterable[Pair]:
        return series.read_series(files[0], shard.cells) if files else series.made_afresh(shard)

    def index(self, method: str) -> Callable[..., Any]:
        """What is applied to each pair."""
        return self.methods[method].function

    def measure(self, method: str, cell: Cell, given: Pair) -> Outcome:
        """Where a plug-in raises, the estimate is NaN and its note is the error."""
        # This imports a plug-in, which is no part of the first cell's time.
        unwrapped(self.methods[method].function)
        if not (why := series.why_absent(given)):
            options = self.methods[method].options_for(cell)
            try:
                found, seconds = timed(self.index(method), *given, **options)
                value = found.xy, found.yx
                return {"value": value, "seconds": seconds, "note": found.note, "unit": found.unit}
            except PluginFailure as failure:
                why = str(failure)
        return {"value": (math.nan, math.nan), "seconds": math.nan, "note": why, "unit": ""}
