"""Run the scenarios, and count what `analyse` claims."""

import zlib
from collections.abc import Sequence

import numpy as np
import pandas as pd

from whichway.analysis import analyse
from whichway.analysis.settings import RECOMMENDED
from whichway.studies.calibration.scenarios import SCENARIOS
from whichway.studies.tables import ABSENT, Table


def claims(name: str, runs: int, methods: Sequence[str] = ()) -> pd.DataFrame:
    """For each seeded run of a scenario, whether x → y and y → x were claimed."""
    scenario, rows = SCENARIOS[name], []
    for run in range(runs):
        made = scenario.make(np.random.default_rng([zlib.crc32(name.encode()), run]))
        links = analyse(
            dict(zip("xyz", made, strict=False)),
            trial="z" if scenario.extra == "trial" else None,
            condition=["z"] if scenario.extra == "condition" else [],
            methods=methods or RECOMMENDED,
        ).links
        rows.append((name, run, ("x", "y") in links, ("y", "x") in links))
    return pd.DataFrame(rows, columns=["scenario", "run", "xy", "yx"])


def error_rates(claimed: pd.DataFrame) -> Table:
    """The share of runs that find every true link, and that claim any false one."""
    records, rows = [], []
    for name, runs in claimed.groupby("scenario", sort=False):
        scenario = SCENARIOS[name]
        true = [way for way in ("xy", "yx") if getattr(scenario, way)]
        false = [way for way in ("xy", "yx") if way not in true]
        found = runs[true].all(axis=1).mean() if true else np.nan
        wrong = runs[false].any(axis=1).mean() if false else np.nan
        records.append((name, len(runs), found, wrong))
        shares = [ABSENT if np.isnan(share) else f"{share:.1%}" for share in (found, wrong)]
        rows.append([scenario.description, *shares])
    tidy = pd.DataFrame(records, columns=["scenario", "runs", "found", "false"])
    caption = f"What the analysis claims in {tidy['runs'].max()} runs of each kind of data."
    return Table(caption, tidy, ["Data", "True links found", "A false link claimed"], rows)
