"""The headline settings of each sweep: every method beside the truth and the published value."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from whichway.core import labels
from whichway.cubes import notes
from whichway.studies.accuracy import wording
from whichway.studies.accuracy.cases import SANTA_FE
from whichway.studies.accuracy.published import CITATION
from whichway.studies.tables import ABSENT, Table


def accuracy_table(cubes: Mapping[str, xr.Dataset]) -> Table:
    """Return the table of the scalar systems, the most channels, independence and Santa Fe B."""
    stacks = cubes["stacked"]
    methods = [str(name) for name in stacks.method_name.values]
    header = ["Data", "Direction", "Truth", *(wording.METHODS[name] for name in methods)]
    own = ["TENDE, standard error", "TENDE, reliable runs", "TENDE, CPU s"] * ("tende" in methods)
    records, rows = [], []
    for data, way, part in _settings(cubes):
        found = {method: _summary(part.sel(method_name=method)) for method in methods}
        truth, published = part.truth.item(), part.published.item()
        shared = {"truth": truth, "tende_as_published": published}
        records += [
            {"data": data, "direction": way, "method": m} | found[m] | shared for m in found
        ]
        row = [data, way, _number(truth), *map(_estimate, found.values())]
        if own:
            fit = found["tende"]
            reliable = f"{fit['reliable_runs']:.0f} of {part.sizes['run']}"
            row += [_number(fit["se"]), reliable.replace("nan", "0"), f"{fit['median_s']:.2f}"]
        remark = notes(part, "published_remark").item()
        rows.append([*row, ABSENT if np.isnan(published) else f"{published:g} {remark}".strip()])
    fixed = json.loads(stacks.attrs["settings"])
    couplings = " and ".join(f"{value:g} ({name})" for name, value in fixed["coupling"].items())
    caption = (
        f"Transfer entropy in nats: mean ± standard deviation of {stacks.sizes['run']} runs, at "
        f"{labels.length(fixed['T'])} unless stated and coupling {couplings}. Times are the median "
        f"for one direction. The last column is quoted from {CITATION}, and was not computed here."
    )
    return Table(caption, pd.DataFrame(records), [*header, *own, wording.PUBLISHED], rows, names=2)


def _settings(cubes: Mapping[str, xr.Dataset]) -> Iterator[tuple[str, str, xr.Dataset]]:
    """Yield each row's data and direction in words, and its part of a cube."""
    most = int(cubes["stacked"].channels.max())
    layouts = [
        ("", "stacked", 1),
        (f", {most - 1} noise channel{'s' * (most != 2)}", "redundant", most),
        (f", {most} copies", "stacked", most),
        (f", {most} copies rotated", "rotated", most),
    ]
    for system in cubes["stacked"].system.values:
        for way in wording.WAYS[system]:
            for words, sweep, channels in layouts:
                part = cubes[sweep].sel(system=system, channels=channels, direction=way)
                yield wording.SYSTEMS[system] + words, wording.direction(system, way), part
    for T in cubes["independent"]["T"].values:
        for way, words in labels.DIRECTIONS.items():
            yield f"Independent, {T:,} rows", words, cubes["independent"].sel(T=T, direction=way)
    if SANTA_FE in cubes:
        cube = cubes[SANTA_FE]
        for history in np.unique(cube.source_history.values[[0, -1]]):
            for way, words in wording.SANTA_FE_WAYS.items():
                for source in cube.source.values:
                    part = cube.sel(source_history=history, direction=way, source=source)
                    yield f"Santa Fe B, source history {history}, {source}", words, part


def _summary(runs: xr.Dataset) -> dict[str, Any]:
    frame = runs[["value", "se", "gap", "reliable", "seconds"]].to_dataframe()
    return {
        "mean": frame.value.mean(),
        "sd": frame.value.std(ddof=0),
        "se": frame.se.mean(),
        "gap": frame.gap.mean(),
        "runs": frame.value.count(),
        "reliable_runs": frame.reliable.sum(min_count=1),
        "median_s": frame.seconds.median(),
        "longest_s": frame.seconds.max(),
    }


def _estimate(summary: Mapping[str, Any]) -> str:
    return f"{_number(summary['mean'])} ± {_number(summary['sd'])}" if summary["runs"] else ABSENT


def _number(value: float) -> str:
    return ABSENT if np.isnan(value) else f"{value:z.3f}"
