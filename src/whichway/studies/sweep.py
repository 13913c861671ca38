"""What a study is made of: named axes and a function of one cell, dealt out into shards."""

import itertools
import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple

from numba.core import event

Options = dict[str, Any]
Outcome = dict[str, Any]
"""One cell's variables, each a number or a text, or a tuple of two for the directions xy and yx."""


class Step(NamedTuple):
    """A function, with its options."""

    function: Callable[..., Any]
    options: Options


# Not a tuple, which Snakemake would record as a parameter and compare by its text.
@dataclass(frozen=True, eq=False)
class Shard:
    """The cells that one job handles. Sweeps that list the same shard share its estimates."""

    sweep: Any
    """The `Sweep` that measures them."""
    group: str
    number: int
    cells: Sequence[Any]


@dataclass(eq=False)
class Sweep:
    """Every method on every cell of `axes`, outermost first. It becomes one cube.

    A method is called as `function(**labels, **options)`, and returns an `Outcome`.
    """

    name: str
    axes: dict[str, list[Any]]
    methods: Mapping[str, Any]
    """A `Step` for each name."""
    shard_cells: int = 1000
    cell_seconds: float = 1.0
    """A generous bound, from which a cluster's time limits follow."""
    megabytes: int = 1000
    attrs: dict[str, Any] = field(default_factory=dict)
    """Attributes of the cube. All but numbers and texts are stored as JSON."""
    constants: dict[str, Any] = field(default_factory=dict)
    """Variables of the cube that need no job, as (dimensions, values, attributes)."""

    @cached_property
    def cells(self) -> list[Any]:
        """Distinct tuples, in the row-major order of the axes."""
        return list(itertools.product(*self.axes.values()))

    @property
    def stages(self) -> tuple[str, ...]:
        """The stages of a file of series that the methods share, if they do."""
        return ()

    def shards(self, method: str = "") -> list[Shard]:
        """Between them, these hold every cell."""
        count = math.ceil(len(self.cells) / self.shard_cells)
        # Cells are dealt in turn, so the shards get like mixes of dear and cheap.
        return [Shard(self, self.name, n, self.cells[n::count]) for n in range(count)]

    def jobs(self) -> list[tuple[Shard, str]]:
        return [(shard, method) for method in self.methods for shard in self.shards(method)]

    def seconds(self, shard: Shard, method: str = "") -> float:
        return self.cell_seconds * len(shard.cells)

    def causes(self, shard: Shard, method: str) -> list[Any]:
        """The settings and functions behind a shard's estimates, besides its cells."""
        return [list(self.axes), self.methods[method]]

    def files(self, shard: Shard) -> list[str]:
        """What a shard's job reads, in the study's folder, besides any series."""
        return []

    def inputs(self, shard: Shard, files: Sequence[str]) -> Iterable[Any]:
        """What `measure` is given with each cell."""
        return [None] * len(shard.cells)

    def measure(self, method: str, cell: Any, given: Any) -> Outcome:
        function, options = self.methods[method]
        outcome, seconds = timed(function, **dict(zip(self.axes, cell, strict=True)), **options)
        return {"seconds": seconds} | outcome

    def __getstate__(self) -> dict[str, Any]:
        # Each job receives its sweep pickled, and needs only the cells of its shard.
        return {one.name: getattr(self, one.name) for one in fields(self)}


def timed(function: Callable[..., Any], /, *arguments: Any, **options: Any) -> tuple[Any, float]:
    """Return the result and its CPU seconds. A call that Numba compiled or loaded for is redone."""
    # Any call may be the first to reach some kernel, so one warm-up call would not do.
    for _ in range(2):
        with event.install_recorder("numba:compiler_lock") as compiler:
            start = time.process_time()
            result = function(*arguments, **options)
            seconds = time.process_time() - start
        if not compiler.buffer:
            break
    return result, seconds
