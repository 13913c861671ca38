"""Estimators on cases, a direction at a time. A case on several sweeps is estimated once."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from whichway.core.arrays import Pair
from whichway.studies.accuracy.cases import SANTA_FE, Case, Recorded
from whichway.studies.sweep import Options, Outcome, Shard, Sweep

RECORDING = f"{SANTA_FE}.{{digest}}.npy"
# The channels that one job of training takes: minutes of work for seconds of compilation.
_JOB_CHANNELS = 108
# Below this many channels, the cost of training stops falling.
_CHEAPEST = 3
_NO_FIT = {"se": math.nan, "gap": math.nan, "reliable": math.nan, "recipe": ""}


class Estimator(NamedTuple):
    """An index with its options, the factor that turns it into nats, and whether it trains."""

    function: Callable[..., Any]
    options: Options
    to_nats: float = 1.0
    trains: bool = False


@dataclass(eq=False, kw_only=True)
class Accuracy(Sweep):
    """Its `cells` are cases, and `every_case` has those of all the study's sweeps."""

    cells: list[Case]
    every_case: list[Case]
    recording: str
    """The checksum of Santa Fe B."""

    def shards(self, method: str = "") -> list[Shard]:
        """Training compiles anew for each shape of input, so its shards each hold one shape."""
        trains, groups = self.methods[method].trains, defaultdict(list)
        for case in self.every_case:
            if isinstance(case, Recorded):
                name = f"{SANTA_FE}_history{case.source_history}" if trains else SANTA_FE
            else:
                name = f"channels{case.channels}_T{case.T}" if trains else "simulated"
            groups[name].append(case)
        shards = []
        for name, cases in groups.items():
            count = min(math.ceil(_effort(cases) / _JOB_CHANNELS), len(cases)) if trains else 1
            shards += [Shard(self, name, number, cases[number::count]) for number in range(count)]
        return [shard for shard in shards if not set(self.cells).isdisjoint(shard.cells)]

    def seconds(self, shard: Shard, method: str = "") -> float:
        return _effort(shard.cells) * (8 if self.methods[method].trains else 0.5)

    def causes(self, shard: Shard, method: str) -> list[Any]:
        return [self.methods[method], self.recording if self.files(shard) else None]

    def files(self, shard: Shard) -> list[str]:
        return [RECORDING.format(digest=self.recording)] * shard.group.startswith(SANTA_FE)

    def inputs(self, shard: Shard, files: Sequence[str]) -> Iterable[Any]:
        return [np.load(files[0]) if self.files(shard) else None] * len(shard.cells)

    def measure(self, method: str, cell: Case, given: Pair) -> Outcome:
        xy, yx = (_one_way(self.methods[method], cell, given, way) for way in ("xy", "yx"))
        return {name: (xy[name], yx[name]) for name in xy} | {"unit": "nats"}


def _one_way(method: Estimator, case: Case, recording: Pair, direction: str) -> Outcome:
    options = method.options | {"seed": case.run, "direction": direction}
    if isinstance(case, Recorded):
        pair = case.series(recording, direction)
        options |= {"source_history": case.source_history, "target_history": case.target_history}
    else:
        pair = case.series()
    # Not `timed`, which would repeat minutes of training to leave out seconds of compiling.
    start = time.process_time()
    result = method.function(*pair, **options)
    seconds, fit = time.process_time() - start, getattr(result, f"fit_{direction}", None)
    value = method.to_nats * getattr(result, direction)
    details = {name: getattr(fit, name, blank) for name, blank in _NO_FIT.items()}
    return {"value": value, **details, "seconds": seconds, "note": result.note}


def _effort(cases: Iterable[Case]) -> int:
    """Return a number roughly in proportion to the time that training needs for `cases`."""
    return sum(max(getattr(case, "channels", 1), _CHEAPEST) for case in cases)
