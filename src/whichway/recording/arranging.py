"""Putting a table's rows in order, whatever its other columns hold."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from whichway.core.arrays import Array
from whichway.reading import names
from whichway.recording import axes, order, spacing, trials
from whichway.recording.axes import Axis
from whichway.recording.grid import Grid
from whichway.recording.sources import RawTable

NO_TIME = "none"
_HOUR = 3600


def arrange(
    table: RawTable,
    *,
    time: Hashable = None,
    trial: Hashable = None,
    keep: Collection[Hashable] = (),
) -> Grid:
    """Find the time and the trials, and give each row its place on a regular grid.

    The columns in `keep` are never taken for time or trials.
    """
    untimed = isinstance(time, str) and time == NO_TIME and time not in table.columns
    if time is None and table.time not in keep:
        time = table.time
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

    # Time may start again with each block of a label, before that is known to mark trials.
    blocks = trials.in_blocks(free)
    apart = trials.codes(groups, *(free[name] for name in blocks)) if blocks else groups
    axis, clocks = axes.recognised(free, table.index, apart)
    if time is not None or untimed:
        axis = None if untimed else axes.named(time, free, apart)
    notes: list[str] = []
    if axis is None:
        if not labelled and not untimed and table.trials is None:
            labelled, groups = blocks, apart
        if table.pieces is not None and not untimed:
            groups = trials.codes(groups, table.pieces)
            notes.append("With no time to bridge them, lines of text among the data end trials.")
        grid = _as_they_come(groups)
    elif axis.doubtful:
        raise ValueError(
            f"{axis.title} is in no order and has no regular step. Name it with the time option "
            f"to sort the rows by it, or set time to {NO_TIME} to take them as they come"
        )
    else:
        spare = {name: one for name, one in free.items() if name not in axis.names}
        grid = _by_time(axis, groups, table, spare, notes)
        step = f", with a step of {grid.step}" if grid.step else ""
        notes.insert(0, f"Time is taken from {axis.title}{step}.")

    labelled += grid.used
    if labelled and len(grid.ends) > 1:
        notes.append(f"Trials are taken from {names.listed(labelled)} ({len(grid.ends):,} in all).")
        if grid.used:
            notes[-1] += " If its labels name variables, set the shape option to long."
    used = [*labelled, *(axis.names if axis else [])]
    if unused := [name for name in clocks if name not in (*used, *table.index)]:
        notes.append(f"Left out as times or row numbers: {names.listed(unused)}.")
    for name in free:
        if names.is_time(name) and name not in (*used, *clocks) and not untimed:
            notes.append(f"{name} was not taken as time: it is not dates or numbers in order.")
    return replace(
        grid,
        used=[*used, *unused],
        notes=[*notes, *grid.notes],
        title=axis.title if axis else "",
        labels=labelled if len(grid.ends) > 1 else [],
    )


def _as_they_come(groups: Array) -> Grid:
    # A label that returns after a long run starts a new trial; quick turns are interleaved trials.
    runs = trials.blocks(groups)
    if (runs[-1] + 1) * trials.SHORTEST <= len(groups):
        groups = runs
    return Grid(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups)))


def _by_time(
    axis: Axis,
    groups: Array,
    table: RawTable,
    spare: Mapping[Hashable, pd.Series],
    notes: list[str],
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

    used: list[Hashable] = []
    labels = axis.labels[rows]
    ticks, labels = _without_misprints(ticks, labels, groups, rows, notes)
    if order.repeats(ticks, groups):
        again = pd.DataFrame({"trial": groups, "tick": ticks}).duplicated().to_numpy()
        contents = dict(enumerate(v for k, v in table.columns.items() if k not in table.index))
        copies = pd.DataFrame(contents).iloc[rows].assign(trial=groups, tick=ticks).duplicated()
        common = again.mean() >= 0.2
        restarts = np.append(0, np.cumsum(np.diff(ticks) <= 0))
        if copies.sum() == again.sum():
            notes.append(f"Rows that repeat an earlier row were left out ({again.sum():,}).")
            rows, ticks, groups, labels = (one[~again] for one in (rows, ticks, groups, labels))
        elif common and (used := trials.telling_apart(spare, rows, groups, ticks)):
            groups = trials.codes(groups, *(trials.codes(spare[name])[rows] for name in used))
        elif common and (restarts[-1] + 1) * trials.SHORTEST <= len(rows):
            groups = trials.codes(groups, restarts)
            notes.append(f"{axis.title} starts again, so the rows form {groups.max() + 1} trials.")
        else:
            raise ValueError(_repeated(axis, rows, ticks, groups, int(again.argmax())))

    grouped, ranks = np.argsort(groups, kind="stable"), np.lexsort((ticks, groups))
    if backwards or (ranks != grouped).any():
        notes.append(f"The rows were not in order of {axis.title}, and were sorted.")
    grid = spacing.lay_out(rows[ranks], ticks[ranks], groups[ranks], labels[ranks])
    return replace(grid, used=used)


def _without_misprints(
    ticks: Array, labels: Array, groups: Array, rows: Array, notes: list[str]
) -> tuple[Array, Array]:
    """Leave a row in place if its time alone is out of order, and its neighbours lack one step."""
    steps = np.diff(ticks)
    back = (steps < 0) & (np.diff(groups) == 0)
    if not 0 < back.sum() <= max(0.01 * len(steps), 1) or len(steps) < 10 or (steps == 0).any():
        return ticks, labels
    room = (ticks[2:] - ticks[:-2]) / np.median(steps)
    lone = (back[1:] | back[:-1]) & (abs(room - 2) < 0.3) & (groups[2:] == groups[:-2])
    if not len(at := np.flatnonzero(lone) + 1):
        return ticks, labels
    notes.append(
        f"The time {spacing.spelled(labels[at[0]])} in data row {rows[at[0]] + 1} is out of order "
        f"where its neighbours leave one step free, so it counts as a misprint ({len(at)} in all)."
    )
    ticks, labels = ticks.copy(), labels.copy()
    for one in (ticks, labels):
        one[at] = one[at - 1] + (one[at + 1] - one[at - 1]) / 2
    return ticks, labels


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
