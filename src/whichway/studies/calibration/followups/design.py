"""The scenarios of `over_time` and `compare` as sweeps, and the table of their error rates."""

import zlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from whichway.studies.calibration.followups import compare, over_time
from whichway.studies.calibration.scenarios import SCENARIOS
from whichway.studies.sweep import Outcome, Step, Sweep
from whichway.studies.tables import ABSENT, Table

_BORROWED = {f"analyse_{name}": one for name, one in SCENARIOS.items()}
QUESTIONS: dict[str, dict[str, Any]] = {
    "over_time": over_time.SCENARIOS | _BORROWED,
    "compare": compare.SCENARIOS | _BORROWED,
}


def sweeps(config: Mapping[str, Any]) -> list[Sweep]:
    """One sweep for each question, over its scenarios and their seeded runs."""
    runs = list(range(config["calibration_runs"]))
    return [
        Sweep(
            name,
            {"scenario": list(kinds), "run": runs},
            {name: Step(claimed, {"question": name})},
            300,
            6,
        )
        for name, kinds in QUESTIONS.items()
    ]


def claimed(scenario: str, run: int, question: str) -> Outcome:
    """Whether a link or a difference was claimed falsely, and whether the truth was found."""
    random = np.random.default_rng([zlib.crc32(scenario.encode()), run])
    return {"over_time": over_time, "compare": compare}[question].claims(scenario, random)


def error_rates(cubes: Iterable[xr.Dataset]) -> Table:
    """The share of runs with each kind of false claim, with either, and with the truth found."""
    records, rows = [], []
    for cube in cubes:
        question, runs = cube.attrs["experiment"], cube.squeeze("method_name", drop=True)
        runs["false"] = np.maximum(runs.false_link, runs.false_difference)
        shares = runs[["false_link", "false_difference", "false", "found"]].mean(
            "run", skipna=False
        )
        for name, *own in shares.to_dataframe().itertuples():
            records.append((question, name, cube.sizes["run"], *own))
            cells = (ABSENT if np.isnan(share) else f"{share:.1%}" for share in own)
            rows.append([question, QUESTIONS[question][name].description, *cells])
    names = ["question", "scenario", "runs", "false_link", "false_difference", "false", "found"]
    tidy = pd.DataFrame(records, columns=names)
    header = ["Question", "Data", "A false link", "A false difference", "Either", "Truth found"]
    caption = f"What is claimed in {tidy['runs'].max()} runs of each kind of data."
    return Table(caption, tidy, header, rows, 2)
