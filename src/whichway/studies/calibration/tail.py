"""The far tail: how often unrelated series get the tiny p-values on which a network rests."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd
import xarray as xr
from numpy.random import Generator

from whichway.core.arrays import Array
from whichway.studies.calibration.scenarios.parts import rain
from whichway.studies.tables import ABSENT, Table

SERIES, ROWS = 12, 400
LEVELS = {"p_01": 1e-2, "p_001": 1e-3, "p_0001": 1e-4}
"""The cube's variables that count the p-values at or below each level."""


class Noise(NamedTuple):
    """`make` returns independent series, as series by time."""

    description: str
    make: Callable[[Generator], Array]


NOISES = {
    "gaussian": Noise("Gaussian", lambda random: random.normal(size=(SERIES, ROWS))),
    "heavy": Noise("Student's t, 2 degrees", lambda random: random.standard_t(2, (SERIES, ROWS))),
    "rain": Noise("Weekly seasonal rain", lambda random: rain(random, ROWS, 52.18, SERIES)),
    "sparse": Noise("Poisson, mean 0.03", lambda random: random.poisson(0.03, (SERIES, ROWS))),
}


def counts(p: pd.Series) -> dict[str, int]:
    """How many pairs have a p-value, and how many of those reach each level."""
    return {"tests": p.count()} | {name: (p <= level).sum() for name, level in LEVELS.items()}


def tail_rates(cube: xr.Dataset) -> Table:
    """For each noise and level, the share of null tests that reach it."""
    totals = cube[["tests", *LEVELS]].sum(["method_name", "run"]).to_dataframe().astype(int)
    records, rows = [], []
    for name, (tests, *reached) in zip(totals.index, totals.to_numpy().tolist(), strict=True):
        row = [NOISES[name].description, f"{tests:,}"]
        for level, count in zip(LEVELS.values(), reached, strict=True):
            rate = count / tests if tests else float("nan")
            records.append((name, level, tests, count, rate))
            row.append(f"{count:,} ({rate / level:.2f})" if tests else ABSENT)
        rows.append(row)
    caption = (
        f"Directed pairs among {SERIES} independent series of {ROWS} rows whose p-value is at or "
        "below each level. In brackets is their share over that level, which should not exceed 1."
    )
    tidy = pd.DataFrame(records, columns=["noise", "level", "tests", "count", "rate"])
    return Table(caption, tidy, ["Noise", "Tests", *(f"{one:g}" for one in LEVELS.values())], rows)
