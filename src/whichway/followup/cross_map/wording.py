"""A lagged cross map in words."""

import numpy as np
import pandas as pd
import xarray as xr

from whichway.reading.names import listed

_MOST_SENTENCES = 6


def sentences(dataset: xr.Dataset) -> list[str]:
    """A sentence on each of the highest peaks, and how far they can be trusted."""
    said = [_peak(row, dataset) for row in table(dataset).head(_MOST_SENTENCES).itertuples()]
    return [
        *said,
        "These curves are no test. Unrelated series have peaks too, and shared cycles raise them.",
    ]


def _peak(row: tuple, dataset: xr.Dataset) -> str:
    _, source, target, skill, delay, low, high, _ = row
    if skill <= 0:
        return f"The states of {target} do not estimate {source} at any delay."
    if high < 0:
        reading = f"{source} comes later, which speaks against {source} → {target}"
    elif low < 0:
        reading = "that leaves open which comes first"
    else:
        reading = f"that would fit {source} → {target}"
    broad = f", and about as well from {low} to {high}" * (low < high)
    last = dataset.delay.size > 1 and delay in dataset.delay.values[[0, -1]]
    beyond = " No further delay was tried, so the peak may lie beyond." * bool(last)
    return (
        f"The states of {target} estimate {source} best (skill {skill:.2f}) at a delay of "
        f"{delay}{broad}: {reading}.{beyond}"
    )


def table(dataset: xr.Dataset) -> pd.DataFrame:
    """The peak of each curve, the highest first."""
    sources, targets = np.nonzero(dataset.best_skill.notnull().values)
    found = pd.DataFrame(
        {
            "source": dataset.source.values[sources],
            "target": dataset.target.values[targets],
            "skill": dataset.best_skill.values[sources, targets],
            "delay": dataset.best_delay.values[sources, targets].astype(int),
            "low": dataset.low_delay.values[sources, targets].astype(int),
            "high": dataset.high_delay.values[sources, targets].astype(int),
            "dimension": dataset.m.values[targets],
        }
    ).sort_values("skill", ascending=False, kind="stable", ignore_index=True)
    found.attrs["caption"] = (
        "The peak of each curve. The source is estimated from the target's states, which have "
        "that dimension. At a positive delay the source comes first. From low to high, the skill "
        "is within two standard errors of the peak."
    )
    return found


def methods(dataset: xr.Dataset) -> str:
    """A paragraph for a paper."""
    about, delays = dataset.attrs, dataset.delay.values
    each = zip(dataset.target.values, dataset.m.values, strict=True)
    chosen = ", as chosen by simplex projection (Sugihara and May 1990)" * about["m_by_simplex"]
    window = f" and those within {about['theiler']} steps" * bool(about["theiler"])
    return (
        f"Each series was cross mapped from each other (Sugihara et al. 2012) at {len(delays)} "
        f"delays from {delays[0]} to {delays[-1]} steps (Ye et al. 2015), with whichway "
        f"{about['whichway_version']}. The embedding dimensions were "
        f"{listed((f'{m} for {name}' for name, m in each), 50)}{chosen}, with τ = {about['tau']}. "
        f"The library held every row but the estimated one{window}."
    )
