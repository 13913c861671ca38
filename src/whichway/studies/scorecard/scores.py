"""From the scorecard's cubes to one long table of scores."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
import pandas as pd
import xarray as xr

from whichway.failures import count_failures
from whichway.figures import summaries
from whichway.studies.experiments.settings import Config
from whichway.studies.scorecard.design import ROBUSTNESS, forward, systems_in
from whichway.studies.scorecard.intervals import Score, clipped, exponential, jackknife, rate

ALPHA = 0.05
POOLED = "all"
COLUMNS = ["method", "measure", "system", "level", "value", "low", "high"]

_Answers = Mapping[str, Mapping[str, xr.Dataset]]
"""By group, and then by question."""
_Rows = Iterator[tuple[str, str, str, Score]]
"""Measure, system, level, and every method's score."""


def scores(settings: Config, by_name: Mapping[str, xr.Dataset]) -> pd.DataFrame:
    """One row for each method, measure, system and level, with a 95% interval."""
    systems, cubes = systems_in(settings), dict[str, dict[str, xr.Dataset]]()
    for name, cube in by_name.items():
        group, _, question = name.rpartition("_")
        cubes.setdefault(group, {})[question] = cube
    one_way = {name: one for name, one in systems.items() if "driver" in one}
    found = [
        *_direction(systems, cubes),
        *_tracking(systems, cubes),
        *_false_positives(one_way, cubes),
        *_power(one_way, cubes),
        *_robustness(settings[ROBUSTNESS]["families"], cubes[ROBUSTNESS]),
        *_cost([cubes[name]["cost"] for name in one_way]),
        *_failures(systems, cubes),
    ]
    rows = [
        (method, *labels, *(float(part.loc[method]) for part in score))
        for method in cubes[ROBUSTNESS]["clean"].method_name.values.tolist()
        for *labels, score in found
    ]
    table = pd.DataFrame(rows, columns=COLUMNS).replace([np.inf, -np.inf], np.nan)
    # A rate would otherwise pass off an index that never gave a value as one that never errs.
    silent = table[table.measure == "defined"].groupby("method").value.max() == 0
    blank = table.method.map(silent) & ~table.measure.isin(["defined", "errors"])
    table.loc[blank, ["value", "low", "high"]] = np.nan
    return table


def _rates(measure: str, level: str, outcomes: Mapping[str, xr.DataArray]) -> _Rows:
    """The rate over all systems, and for each."""
    flat = {name: _flat(one) for name, one in outcomes.items()}
    if flat:
        yield measure, POOLED, level, rate(xr.concat(flat.values(), "case"))
    for name, one in flat.items():
        yield measure, name, level, rate(one)


def _flat(values: xr.DataArray) -> xr.DataArray:
    """Methods by runs by everything else."""
    ordered = values.transpose("method_name", "run", ...)
    return xr.DataArray(
        ordered.values.reshape(*ordered.shape[:2], -1).astype(float),
        {"method_name": values.method_name.values},
        ("method_name", "run", "case"),
    )


def _direction(systems: Mapping[str, Config], cubes: _Answers) -> _Rows:
    """Whether the net index has the sign of the net coupling. A tie counts half, NaN nothing."""
    outcomes = {}
    for name, system in systems.items():
        net = summaries.net(cubes[name]["values"].value)
        if "driver" in system:
            truth = 1 if forward(system) == "xy" else -1
        else:
            truth = net.coupling_xy - net.coupling_yx
        right = ((np.sign(net * truth) + 1) / 2).fillna(0)
        outcomes[name] = right.where(truth != 0)
    return _rates("direction", "", outcomes)


def _tracking(systems: Mapping[str, Config], cubes: _Answers) -> _Rows:
    """Spearman's correlation of a direction's value with the strength of its coupling."""
    pairs = {}
    for name, system in systems.items():
        value = cubes[name]["values"].value
        order = {round(coupling, 2): rank for rank, coupling in enumerate(system["couplings"])}
        if "driver" in system:
            value = value.sel(direction=forward(system))
            strength = value.coupling.copy(data=[order[one] for one in value.coupling.values])
        else:
            strength = xr.where(value.direction == "xy", value.coupling_xy, value.coupling_yx)
        pairs[name] = [_flat(one) for one in xr.broadcast(value, strength)]

    def correlations(names: list[str], runs: np.ndarray) -> pd.Series:
        return sum(_spearman(*(one[:, runs] for one in pairs[name])) for name in names) / len(names)

    for name in (POOLED, *pairs):
        names = list(pairs) if name == POOLED else [name]
        runs = pairs[names[0]][0].sizes["run"]
        yield "tracking", name, "", clipped(jackknife(partial(correlations, names), runs), -1, 1)


def _spearman(values: xr.DataArray, strengths: xr.DataArray) -> pd.Series:
    frame = pd.DataFrame(
        values.values.reshape(len(values), -1).T, columns=values.method_name.values
    )
    frame[None] = strengths.values[0].ravel()
    # An index that is constant, or has no values, does not follow the coupling.
    return frame.corr("spearman")[None].iloc[:-1].fillna(0)


def _claims(cube: xr.Dataset) -> xr.DataArray:
    return cube.value <= ALPHA


def _false_positives(systems: Mapping[str, Config], cubes: _Answers) -> _Rows:
    """Among the tests that gave a p-value."""
    none, reverse = {}, {}
    for name, system in systems.items():
        cube = cubes[name]["errors"]
        claims = _claims(cube).where(cube.value.notnull())
        none[name] = claims.sel(coupling=round(system["none"], 2))
        reverse[name] = claims.sel(
            coupling=round(system["strong"], 2), direction=forward(system)[::-1]
        )
    yield from _rates("false_positive_none", "", none)
    yield from _rates("false_positive_reverse", "", reverse)


def _power(systems: Mapping[str, Config], cubes: _Answers) -> _Rows:
    for measure, question, axis in (
        ("power_T", "length", "T"),
        ("power_noise", "noise", "perturbation"),
    ):
        claims = {
            name: _claims(cubes[name][question]).sel(direction=forward(system))
            for name, system in systems.items()
        }
        for level in next((one[axis].values for one in claims.values()), []):
            at_level = {name: one.sel({axis: level}) for name, one in claims.items()}
            yield from _rates(measure, str(level), at_level)


def _robustness(families: Mapping[str, list[str]], cubes: Mapping[str, xr.Dataset]) -> _Rows:
    """Over each family of perturbations: the mean of |f|, and the geometric mean of g."""
    family = {"length": [f"length_{cubes['clean']['T'].values[-1]}"]} | dict(families)
    family = {name: members for name, members in family.items() if members}

    def by_family(runs: np.ndarray) -> pd.DataFrame:
        ulam, perturbed = (cubes[name].isel(run=runs) for name in ("clean", "perturbed"))
        table = summaries.sensitivity({"ulam": ulam, "ulam_perturbed": perturbed})
        table = table.assign(f=table.f.abs(), g=np.log(table.g.where(table.g > 0)))
        wide = table.pivot(index="method", columns="column", values=["f", "g"])
        return pd.DataFrame(
            {
                (measure, name): wide[measure][members].mean(axis=1, skipna=False)
                for measure in "fg"
                for name, members in family.items()
            }
        )

    score = jackknife(by_family, cubes["clean"].sizes["run"])
    for measure, name in score.value.columns:
        one = Score(*(part[measure, name] for part in score))
        yield measure, POOLED, name, clipped(one, 0) if measure == "f" else exponential(one)


def _cost(cubes: list[xr.Dataset]) -> _Rows:
    """The geometric mean of the CPU seconds of a call, and the power of T that it grows with."""
    if not cubes:
        return
    # A call that gives up at once would pass for a fast one.
    timed = [one.seconds.where(one.value.notnull().all("direction")) for one in cubes]
    seconds = xr.concat([one.squeeze("coupling", drop=True) for one in timed], "system")
    logs, lengths = np.log(seconds.clip(1e-7)), seconds["T"].values

    def typical(T: int, runs: np.ndarray) -> xr.DataArray:
        return logs.sel(T=T).isel(run=runs).mean(["system", "run"])

    def growth(runs: np.ndarray) -> xr.DataArray:
        rise = (logs.sel(T=lengths[-1]) - logs.sel(T=lengths[0])).isel(run=runs)
        return rise.mean(["system", "run"]) / np.log(lengths[-1] / lengths[0])

    runs = seconds.sizes["run"]
    for T in lengths:
        yield "seconds", POOLED, str(T), exponential(jackknife(partial(typical, T), runs))
    yield "growth", POOLED, "", jackknife(growth, runs)


def _failures(systems: Mapping[str, Config], cubes: _Answers) -> _Rows:
    defined = {name: cubes[name]["values"].value.notnull().all("direction") for name in systems}
    yield from _rates("defined", "", defined)
    count = pd.Series(0, cubes[ROBUSTNESS]["clean"].method_name.values)
    for cube in (cube for group in cubes.values() for cube in group.values()):
        for method, errors in count_failures(cube).items():
            count[method] += errors.total()
    yield "errors", POOLED, "", Score(count, count, count)
