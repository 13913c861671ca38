"""What the scorecard adds to an experiment: tests in place of values, and levels of noise."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from whichway.core.arrays import Pair
from whichway.core.results import Direction, Result
from whichway.inference.testing import significance
from whichway.studies.experiments.experiment import Experiment
from whichway.studies.sweep import Shard


@dataclass(eq=False, kw_only=True)
class Tested(Experiment):
    """An experiment whose values are p-values, as `significance` gives them."""

    surrogates: int
    direction: Direction

    def index(self, method: str) -> Callable[..., Result]:
        def tested(x: Any, y: Any, /, **options: Any) -> Result:
            # Bound first, as an option may share its name with one of the test's.
            index, seed = partial(self.methods[method].function, **options), options.get("seed", 0)
            tests = significance(
                index, x, y, surrogates=self.surrogates, direction=self.direction, seed=seed
            )
            notes = [one.note for one in (tests.xy, tests.yx) if one.note != "not asked for"]
            return Result(tests.xy.p, tests.yx.p, len(x), "p", max(notes))

        return tested

    def causes(self, shard: Shard, method: str) -> list[Any]:
        return [*super().causes(shard, method), self.surrogates, self.direction]

    def seconds(self, shard: Shard, method: str = "") -> float:
        return super().seconds(shard, method) * (self.surrogates + 1)


def observed(x: Any, y: Any, *, share: float, seed: int = 0) -> Pair:
    """Add Gaussian noise to each series, of `share` times its standard deviation."""
    random = np.random.default_rng(seed)
    x, y = (one + random.normal(0, share * np.nanstd(one), len(one)) for one in (x, y))
    return x, y
