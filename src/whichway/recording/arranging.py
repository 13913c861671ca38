"""Putting a table's rows in order, whatever its other columns hold."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from whichway.core.arrays import Array
from whichway.reading import names
from whichway.recording import axes, spacing, trials
from whichway.recording.axes import Axis
from whichway.recording.grid import Grid
from whichway.recording.sources import Table

NO_TIME = "none"
_HOUR = 3600


def arrange(
    table: Table, *, time: Hashable = None, trial: Hashable = None, keep: Collection[Hashable] = ()
) -> Grid:
    """Find the time and the trials, and give each row its place on a regular grid.

    The columns in `keep` are never taken for time or trials.
    """
    untimed = isinstance(time, str) and time == NO_TIME and time not in table.columns
    time = None if time is None or untimed else table.find("time", time)
    trial = None if trial is None else table.find("trial", trial)
    for option, name in {"time": time, "trial": trial}.items():
        if name is not None and (name in keep or time == trial):
            raise ValueError(f"{name} cannot be the {option} column and serve as another too")
    free = {name: column for name, column in table.columns.items() if name not in keep}
    others = {name: column for name, column in free.items() if name != time}
    labelled = trials.recognised(others) if trial is None else [trial]
    listed = np.zeros(table.length, int) if table.trials is None else table.trials
    groups = trials.codes(listed, *(free.pop(name) for name in labelled))

    axis, clocks = axes.recognised(free, table.index, groups)
    if time is not None or untimed:
        axis = None if untimed else axes.named(time, free, groups)
    notes: list[str] = []
    if axis is None:
        grid = _as_they_come(groups)
    else:
        spare = {name: one for name, one in free.items() if name not in axis.names}
        grid = _by_time(axis, groups, table, spare, notes)
        step = f", with a step of {grid.step}" if grid.step else ""
        notes.insert(0, f"Time is taken from {axis.title}{step}.")

    labelled += grid.used
    if labelled and len(grid.ends) > 1:
        notes.append(f"Trials are taken from {names.listed(labelled)} ({len(grid.ends):,} in all).")
    used = [*labelled, *(axis.names if axis else [])]
    if unused := [name for name in clocks if name not in (*used, *table.index)]:
        notes.append(f"Left out as times or row numbers: {names.listed(unused)}.")
    for name in free:
        if names.is_time(name) and name not in (*used, *clocks) and not untimed:
            notes.append(f"{name} was not taken as time: it is not dates or numbers in order.")
    return replace(grid, used=[*used, *unused], notes=[*notes, *grid.notes])


def _as_they_come(groups: Array) -> Grid:
    # A label that returns after a long run starts a new trial; quick turns are interleaved trials.
    runs = trials.blocks(groups)
    if (runs[-1] + 1) * trials.SHORTEST <= len(groups):
        groups = runs
    return Grid(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups)))


def _by_time(
    axis: Axis, groups: Array, table: Table, spare: Mapping[Hashable, pd.Series], notes: list[str]
) -> Grid:
    ticks = axis.ticks
    rows = np.flatnonzero(~np.isnan(ticks))
    if lost := len(ticks) - len(rows):
        first = np.isnan(ticks).argmax() + 1
        notes.append(f"Rows with no time were left out ({lost:,}, from data row {first}).")
    rows = rows[np.argsort(groups[rows], kind="stable")]
    steps = np.diff(ticks[rows])
    backwards = (steps < 0).sum() > (steps > 0).sum()
    if backwards:
        rows = rows[np.lexsort((-rows, groups[rows]))]
    ticks, groups = ticks[rows], groups[rows]
    zoned = isinstance(table.columns[axis.names[0]].dtype, pd.DatetimeTZDtype)
    if axis.labels.dtype.kind == "M" and not zoned:
        ticks = _without_clock_changes(ticks, axis.labels[rows], notes)

    used = []
    again = pd.DataFrame({"trial": groups, "tick": ticks}).duplicated().to_numpy()
    if again.any():
        contents = dict(enumerate(v for k, v in table.columns.items() if k not in table.index))
        copies = pd.DataFrame(contents).iloc[rows].assign(trial=groups, tick=ticks).duplicated()
        common = again.mean() >= 0.2
        restarts = np.append(0, np.cumsum(np.diff(ticks) <= 0))
        if copies.sum() == again.sum():
            notes.append(f"Rows that repeat an earlier row were left out ({again.sum():,}).")
            rows, ticks, groups = rows[~again], ticks[~again], groups[~again]
        elif common and (label := trials.telling_apart(spare, rows, groups, ticks)) is not None:
            used.append(label)
            groups = trials.codes(groups, trials.codes(spare[label])[rows])
        elif common and (restarts[-1] + 1) * trials.SHORTEST <= len(rows):
            groups = trials.codes(groups, restarts)
            notes.append(f"{axis.title} starts again, so the rows form {groups.max() + 1} trials.")
        else:
            raise ValueError(_repeated(axis, rows, ticks, groups, int(again.argmax())))

    grouped, order = np.argsort(groups, kind="stable"), np.lexsort((ticks, groups))
    if backwards or (order != grouped).any():
        notes.append(f"The rows were not in order of {axis.title}, and were sorted.")
    rows = rows[order]
    return replace(spacing.lay_out(rows, ticks[order], groups[order], axis.labels[rows]), used=used)


def _without_clock_changes(ticks: Array, dates: Array, notes: list[str]) -> Array:
    """Undo jumps of one hour in the small hours of a Sunday in spring or autumn."""
    steps = np.diff(ticks)
    if not len(steps) or not 0 < (usual := np.median(steps)) <= 12 * _HOUR:
        return ticks
    jumps = np.flatnonzero(abs(abs(steps - usual) - _HOUR) < 1e-3)
    after = pd.DatetimeIndex(dates[jumps + 1])
    early = (after.hour >= 1) & (after.hour <= 3 + usual // _HOUR - (usual == _HOUR))
    changes = early & (after.day_of_week == 6) & after.month.isin([3, 4, 9, 10, 11])
    # Where hours are often skipped, one skipped on such a Sunday is just another gap.
    rare = (~changes).sum() <= 0.01 * len(steps)
    jumps = jumps[changes & (rare | (steps[jumps] < usual))]
    if not len(jumps):
        return ticks
    notes.append(f"The clocks changed on {names.listed(dates[jumps + 1].astype('M8[D]'), 4)}.")
    shifts = np.zeros(len(ticks))
    shifts[jumps + 1] = steps[jumps] - usual
    return ticks - np.cumsum(shifts)


def _repeated(axis: Axis, rows: Array, ticks: Array, groups: Array, at: int) -> str:
    first, second = sorted(rows[(ticks == ticks[at]) & (groups == groups[at])][:2] + 1)
    return (
        f"{axis.title} is {spacing.spelled(axis.labels[rows[at]])} in both data rows {first} and "
        f"{second}. Correct one of them, name the column that tells recordings apart with the "
        f"trial option, or set time to {NO_TIME} to take the rows as they come"
    )
