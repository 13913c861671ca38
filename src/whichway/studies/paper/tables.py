"""The paper's tables, from cubes."""

import json
import math
from collections.abc import Callable

import pandas as pd

from whichway import indices
from whichway.core import labels
from whichway.figures import summaries
from whichway.figures.summaries import Cubes
from whichway.studies.tables import ABSENT, Table


def sensitivity(cubes: Cubes) -> Table:
    """Table 3: how each index responds to longer or damaged Ulam series."""
    tidy = summaries.sensitivity(cubes)
    methods = labels.ordered_methods(tidy["method"])
    tidy = tidy.set_index("method").loc[methods].reset_index()
    rows = []
    for method, part in tidy.groupby("method", sort=False):
        for name, statistic in ((indices.label(str(method)), "f"), ("", "g")):
            rows.append([name, statistic, *map(_three_decimals, part[statistic])])
    caption = (
        "Sensitivity of the net index D on the Ulam lattice, without the synchronised couplings. "
        "f is the mean of (baseline D − changed D) relative to the baseline's mean magnitude, and "
        "g is the ratio of the standard deviations over runs, so no change gives f = 0 and g = 1. "
        "The baseline column holds the mean of D and its mean standard deviation instead."
    )
    header = ["Index", "", *map(labels.variant, tidy["column"].unique())]
    return Table(caption, tidy, header, rows, names=2)


def options(cubes: Cubes) -> Table:
    """Table S.I: the options with which each cube was made."""
    records = [
        (method, option, experiment, int(T), value if isinstance(value, str) else json.dumps(value))
        for experiment, cube in cubes.items()
        for T, methods in json.loads(cube.attrs["options"]).items()
        for method, chosen in methods.items()
        # An index without options still has its row.
        for option, value in (chosen or {ABSENT: ABSENT}).items()
    ]
    tidy = pd.DataFrame(records, columns=["method", "option", "experiment", "T", "value"])
    cells = {record[:4]: record[4] for record in records}
    columns = _columns(cubes)
    rows = []
    for method in labels.ordered_methods(tidy["method"]):
        for line, option in enumerate(tidy["option"][tidy["method"] == method].unique()):
            values = [cells.get((method, option, *column), ABSENT) for column in columns]
            rows.append(["" if line else indices.label(method), option, *values])
    header = ["Index", "Option", *columns.values()]
    overridden = sorted(
        {
            f" At some couplings of {experiment} at T = {entry['T']}, "
            f"{indices.label(entry['method'])} has {option} = {value}."
            for experiment, cube in cubes.items()
            for entry in json.loads(cube.attrs["overrides"])
            for option, value in entry["options"].items()
        }
    )
    caption = "The options of each index in each experiment." + "".join(overridden)
    return Table(caption, tidy, header, rows, names=2)


def timings(cubes: Cubes) -> Table:
    """Table S.II: the time that each index took for one pair of series."""
    columns = _columns(cubes)
    records = []
    for experiment, T in columns:
        seconds = cubes[experiment].seconds.sel(T=T)
        for method in seconds.method_name.values:
            times = seconds.sel(method_name=method)
            records.append((str(method), experiment, T, float(times.mean()), float(times.std())))
    tidy = pd.DataFrame(records, columns=["method", "experiment", "T", "mean_s", "sd_s"])
    timed = [record for record in records if math.isfinite(record[3])]
    cells = {r[:3]: f"{_milliseconds(r[3])} ({_milliseconds(r[4])})" for r in timed}
    rows = [
        [indices.label(method), *(cells.get((method, *column), ABSENT) for column in columns)]
        for method in labels.ordered_methods(tidy["method"])
    ]
    caption = (
        "Milliseconds for one pair of series, both directions, measured while this study ran: "
        "the mean (and standard deviation) over couplings and runs."
    )
    return Table(caption, tidy, ["Index", *columns.values()], rows)


def _columns(cubes: Cubes) -> dict[tuple[str, int], str]:
    return {
        (experiment, T): f"{labels.experiment(experiment)}, {labels.length(T)}"
        for experiment in labels.ordered_experiments(cubes)
        for T in cubes[experiment]["T"].values.tolist()
    }


def _three_decimals(value: float) -> str:
    return f"{value:z.3{'f' if abs(value) < 1e6 else 'e'}}" if math.isfinite(value) else ABSENT


def _milliseconds(seconds: float) -> str:
    value = 1000 * seconds
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


TABLES: dict[str, Callable[[Cubes], Table]] = {
    "table3": sensitivity,
    "tableS1": options,
    "tableS2": timings,
}
