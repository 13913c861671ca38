"""One index on one group of experiments."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from whichway.core.arrays import Pair
from whichway.core.results import Result
from whichway.inference.testing import significance
from whichway.studies.digests import code_digest, digest, function_digest
from whichway.studies.paper.estimates import estimate, write_estimates
from whichway.studies.paper.experiment import Experiment
from whichway.studies.paper.series import made_afresh

Group = Mapping[str, Experiment]


@dataclass(frozen=True)
class Tested:
    """An index whose values are the p-values of `index`, as `significance` gives them."""

    index: Callable[..., Any]
    surrogates: int
    direction: Any

    def __call__(self, x: Any, y: Any, /, **options: Any) -> Result:
        # Bound first, as an option may share its name with one of the test's.
        index = partial(self.index, **options)
        seed = options.get("seed", 0)
        tests = significance(
            index, x, y, surrogates=self.surrogates, direction=self.direction, seed=seed
        )
        notes = [one.note for one in (tests.xy, tests.yx) if one.note != "not asked for"]
        return Result(tests.xy.p, tests.yx.p, len(x), "p", max(notes))


def observed(x: Any, y: Any, *, share: float, seed: int = 0) -> Pair:
    """Add Gaussian noise to each series, of `share` times its standard deviation."""
    random = np.random.default_rng(seed)
    x, y = (one + random.normal(0, share * np.nanstd(one), len(one)) for one in (x, y))
    return x, y


def run(group: Group, method: str, folder: str | Path) -> None:
    """Write the method's estimates for each question. Simulating again is cheaper than storing."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    for question, experiment in group.items():
        (shard,) = experiment.shards
        pairs = made_afresh(shard)
        write_estimates(estimate(shard, method, pairs), Path(folder) / f"{question}.npz")


def fingerprint(group: Group, method: str) -> str:
    """A hash of all the code and settings behind `run`."""
    parts: list[Any] = [code_digest("studies.scorecard.running")]
    # The experiments share their index and system, and a digest reads many files.
    hashed = cache(function_digest)
    for experiment in group.values():
        index, options, _ = experiment.methods[method]
        if isinstance(index, Tested):
            parts.append((index.surrogates, index.direction))
            index = index.index
        steps = [experiment.system, *experiment.perturbations.values(), (index, options)]
        parts += [experiment.axes, [(hashed(code), given) for code, given in steps]]
    return digest(parts)
