"""The scenarios and the far tail as sweeps."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from whichway.indices import INDICES
from whichway.studies.calibration import tail
from whichway.studies.calibration.scenarios import SCENARIOS
from whichway.studies.experiments.settings import check_names
from whichway.studies.sweep import Outcome, Step, Sweep

TAIL = "far_tail"


def sweeps(config: Mapping[str, Any]) -> list[Sweep]:
    """One sweep for each scenario, over its seeded runs, and then one for the far tail."""
    runs, indices = list(range(config["calibration_runs"])), config.get("calibration_methods", [])
    check_names(indices, INDICES, "calibration_methods")
    methods = {"analyse": Step(claimed, {"methods": indices})}
    pairs = [
        Sweep(one, {"scenario": [one], "run": runs}, methods, cell_seconds=6) for one in SCENARIOS
    ]
    axes: dict[str, list[Any]] = {
        "noise": list(tail.NOISES),
        "run": list(range(config["calibration_tail_runs"])),
    }
    counted = {"analyse": Step(small_p_values, {"methods": indices})}
    return [*pairs, Sweep(TAIL, axes, counted, shard_cells=200, cell_seconds=30)]


def claimed(scenario: str, run: int, methods: Sequence[str] = ()) -> Outcome:
    """Whether x → y and y → x were claimed."""
    links = _analysed(methods, **SCENARIOS[scenario].arguments(_random(scenario, run))).links
    return {"claimed": (("x", "y") in links, ("y", "x") in links)}


def small_p_values(noise: str, run: int, methods: Sequence[str] = ()) -> Outcome:
    """How many directed pairs of independent series reach each level."""
    series = tail.NOISES[noise].make(_random(noise, run))
    data = {f"s{place}": one for place, one in enumerate(series)}
    return tail.counts(_analysed(methods, data=data, time="none").network.p)


def _random(name: str, run: int) -> np.random.Generator:
    return np.random.default_rng([zlib.crc32(name.encode()), run])


def _analysed(methods: Sequence[str], **arguments: Any) -> Any:
    # Slow to import, and the workflow lists the sweeps in every job.
    from whichway.analysis import analyse

    return analyse(**arguments, methods=methods or None)
