"""The scenarios as sweeps."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from whichway.indices import INDICES
from whichway.studies.calibration.scenarios import SCENARIOS
from whichway.studies.experiments.settings import check_names
from whichway.studies.sweep import Outcome, Step, Sweep


def sweeps(config: Mapping[str, Any]) -> list[Sweep]:
    """One sweep for each scenario, over its seeded runs."""
    runs, indices = list(range(config["calibration_runs"])), config.get("calibration_methods", [])
    check_names(indices, INDICES, "calibration_methods")
    methods = {"analyse": Step(claimed, {"methods": indices})}
    return [
        Sweep(one, {"scenario": [one], "run": runs}, methods, cell_seconds=6) for one in SCENARIOS
    ]


def claimed(scenario: str, run: int, methods: Sequence[str]) -> Outcome:
    """Whether x → y and y → x were claimed."""
    # Slow to import, and the workflow lists the sweeps in every job.
    from whichway.analysis import analyse
    from whichway.analysis.settings import RECOMMENDED

    kind = SCENARIOS[scenario]
    made = kind.make(np.random.default_rng([zlib.crc32(scenario.encode()), run]))
    links = analyse(
        dict(zip("xyz", made, strict=False)),
        trial="z" if kind.extra == "trial" else None,
        condition=["z"] if kind.extra == "condition" else [],
        methods=methods or RECOMMENDED,
    ).links
    return {"claimed": (("x", "y") in links, ("y", "x") in links)}
