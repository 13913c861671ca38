"""The step between sorted times, and the gaps among them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from whichway.core.arrays import Array
from whichway.recording.grid import Grid

_DAY = 86400
_MONTH = 365.2425 / 12 * _DAY
_UNITS = {"week": 7 * _DAY, "day": _DAY, "hour": 3600, "minute": 60}
# How far, in steps, an interval may be from a whole number of steps.
_SLACK = 0.3
# When gaps would triple the length, those longer than this become trial boundaries.
_SHORT_GAP = 20


def lay_out(rows: Array, ticks: Array, trials: Array, labels: Array, step: float = 0) -> Grid:
    """Place rows that are sorted by trial and then by time, with no time repeated in a trial."""
    joins, intervals = np.diff(trials) != 0, np.diff(ticks)
    if joins.all():
        return Grid(rows, np.arange(1, len(rows) + 1), labels)
    kind, notes = labels.dtype.kind, []
    step = step or usual_step(intervals[~joins])
    months = months_in(intervals[~joins], step) if kind == "M" else 0
    step = months * _MONTH or step
    name, counts = _step_name(step, months, kind), np.where(joins, 1, intervals / step)
    week = _working_week(ticks) if kind == "M" and abs(step / _DAY - 1) < 0.02 else None
    if week is not None:
        days = np.rint((ticks - ticks[0]) / _DAY).astype(int)
        worked = days // 7 * week.sum() + np.cumsum(week)[days % 7]
        name, counts = "1 business day", np.where(joins, 1, np.diff(worked))

    jumps = np.maximum(np.rint(counts), 1)
    # The error in the step adds up over a long gap, so only short intervals are judged.
    errors = abs(counts - jumps)[~joins & (jumps <= _SHORT_GAP)]
    if np.mean(errors > _SLACK) > 0.1:
        return _uneven(rows, ticks, trials, labels)
    clock_change = kind == "M" and step > 0.9 * _DAY and errors.max() * step < 3700
    if errors.max() > 0.02 and not clock_change and not (months and errors.max() < 0.12):
        notes.append(
            f"The sampling is slightly uneven: {(errors > 0.02).sum():,} intervals are off by "
            f"up to {errors.max():.0%} of a step. Each row went to the nearest step."
        )
    breaks = jumps > max(len(rows) // 2, 100)
    if jumps[~breaks].sum() > 3 * len(rows):
        breaks = jumps > _SHORT_GAP
    jumps = np.where(breaks, 1, jumps).astype(int)
    if (gaps := jumps > 1).any():
        notes.append(
            f"Skipped times count as missing: {_counted((jumps - 1).sum(), 'step')} in "
            f"{_counted(int(gaps.sum()), 'gap')}, the first after {spelled(labels[gaps.argmax()])}."
        )
    if breaks.any():
        notes.append(
            f"The record was split into trials at {_counted(breaks.sum(), 'long gap')}, "
            f"the first after {spelled(labels[breaks.argmax()])}."
        )

    places = np.append(0, np.cumsum(jumps))
    filled = np.full(places[-1] + 1, -1)
    filled[places] = rows
    ends = np.append(places[1:][joins | breaks], len(filled))
    return Grid(filled, ends, _all_labels(labels, places, months, week), name, notes=notes)


def _uneven(rows: Array, ticks: Array, trials: Array, labels: Array) -> Grid:
    """Lay a grid over times that follow none, and give each of its places the nearest row."""
    starts = np.diff(trials, prepend=-1) != 0
    first = np.flatnonzero(starts)[np.cumsum(starts) - 1]
    intervals, since = np.diff(ticks)[~starts[1:]], ticks - ticks[first]
    # A regular clock that is read with much jitter never strays a whole step from its line.
    step, places = intervals.mean(), np.arange(len(rows)) - first
    if np.ptp(since / step - places) >= 1:
        step = np.median(intervals)
        places = np.rint(since / step).astype(np.int64)
    ranks = np.lexsort((abs(since / step - places), places, trials))
    kept = ranks[(np.diff(places[ranks], prepend=-1) != 0) | starts]
    kind, offsets = labels.dtype.kind, places[kept] * step
    even = labels[first[kept]] + (
        np.rint(offsets * 1e6).astype("m8[us]") if kind in "Mm" else offsets
    )
    grid = lay_out(rows[kept], offsets, trials[kept], even, step)
    low, high = (_step_name(one(intervals), 0, kind) for one in (np.min, np.max))
    lost = len(rows) - len(kept)
    note = (
        f"The sampling is uneven, with intervals from {low} to {high}. Each step of {grid.step} "
        f"took the nearest row, which left out {_counted(lost, 'row')}; "
        "set time to none to take all the rows as evenly spaced."
    )
    return replace(grid, notes=[note, *grid.notes])


def spelled(label: Any) -> str:
    """A time for a sentence."""
    if isinstance(label, np.datetime64):
        return str(pd.Timestamp(label)).removesuffix(" 00:00:00")
    if isinstance(label, np.timedelta64):
        return str(pd.Timedelta(label)).removeprefix("0 days ")
    return f"{label:.12g}"


def _counted(count: float, noun: str) -> str:
    return f"{count:,.{4 if count < 1000 else 12}g} {noun}{'s' * (f'{count:.4g}' != '1')}"


def usual_step(intervals: Array) -> float:
    """The mean of the intervals that span no gap, of which there need be only a quarter."""
    short = np.quantile(intervals, 0.25, method="lower")
    single = intervals[abs(intervals / short - 1) < 0.5]
    middle = np.median(single)
    # A few odd intervals must not move an exact step.
    return float(middle if np.mean(abs(single / middle - 1) < 1e-6) > 0.95 else single.mean())


def months_in(intervals: Array, step: float) -> int:
    """The step in calendar months, or 0 if it is not such a step."""
    months = round(step / _MONTH)
    if not months or abs(step - months * _MONTH) > 1.5 * _DAY:
        return 0
    # Every 30 days is not monthly.
    return 0 if len(intervals) > 4 and not (intervals % step).any() else months


def _working_week(ticks: Array) -> Array | None:
    """Which days of the week, from that of the first row, are sampled, if not all are."""
    days = np.rint((ticks - ticks[0]) / _DAY).astype(int)
    week = np.bincount(days % 7, minlength=7) > 0
    return week if 4 <= week.sum() < 7 and len(days) >= 10 else None


def _step_name(step: float, months: int, kind: str) -> str:
    if months:
        unit, size = ("year", 12) if months % 12 == 0 else ("month", 1)
        return "1 quarter" if months == 3 else _counted(months // size, unit)
    if kind not in "Mm":
        return f"{step:.4g}" if step < 1000 else f"{step:.0f}"
    for unit, size in _UNITS.items():
        if step > 0.99 * size and abs(step / size - round(step / size)) < 0.005:
            return _counted(round(step / size), unit)
    return _counted(step / _DAY, "day") if step > _DAY else _counted(step, "second")


def _all_labels(labels: Array, places: Array, months: int, week: Array | None) -> Array:
    """The rows' own labels, and between them those of the skipped times."""
    skipped = np.setdiff1d(np.arange(places[-1] + 1), places, assume_unique=True)
    if not len(skipped):
        return labels
    before = np.searchsorted(places, skipped) - 1
    start, ahead = labels[before], skipped - places[before]
    day = np.timedelta64(1, "D")
    if months:
        first, one = start.astype("M8[M]"), np.timedelta64(1, "M")
        month = first + ahead * months * one
        last = (month + one).astype(labels.dtype) - day
        at_end = (start + day).astype("M8[M]") > first
        between = np.where(at_end, last, np.minimum(month + (start - first), last))
    elif week is not None:
        worked = np.roll(week, pd.Timestamp(labels[0]).day_of_week)
        date = start.astype("M8[D]")
        between = np.busday_offset(date, ahead, "forward", worked) + (start - date)
    else:
        stride = (labels[before + 1] - start) / np.diff(places)[before]
        between = start + stride * ahead
    everything = np.empty(places[-1] + 1, np.result_type(labels, between))
    everything[places], everything[skipped] = labels, between
    return everything
