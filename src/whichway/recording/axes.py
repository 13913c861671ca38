"""Which columns tell the time, and which of them sets the order."""

import re
from collections.abc import Hashable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from whichway.core.arrays import Array
from whichway.reading import names
from whichway.recording import calendars
from whichway.recording.values import numeric

_ROW_NAMES = re.compile(rf"{names.ROW_NAMES}( ?names?)?|unnamed \d+|")
_COUNTS = re.compile(
    r"t|n|i|no|nr|index|idx|id|obs|step|sample|frame|tick|period|iteration|generation"
    r"|(day|week|month|quarter|hour|minute|second|sec)s?|ms"
)
_DAY = np.timedelta64(1, "D")


class Axis(NamedTuple):
    """A time for each row, as dates, durations or numbers, and the columns that it came from."""

    names: list[Hashable]
    labels: Array

    @property
    def title(self) -> str:
        return " + ".join(map(str, self.names))

    @property
    def ticks(self) -> Array:
        """Floats from about 0, in seconds for dates and durations; NaN where there is no time."""
        known = np.isfinite(self.labels)
        if not known.any():
            return np.full(len(known), np.nan)
        since = self.labels - self.labels[known].min()
        unit = np.timedelta64(1, "s") if self.labels.dtype.kind in "Mm" else 1
        return np.where(known, since / unit, np.nan)


def named(name: Hashable, columns: Mapping[Hashable, pd.Series], trials: Array) -> Axis:
    """The axis in the column `name`, completed by the time of day or the month if it needs them."""
    labels = _labels(name, columns[name])
    if labels is None or not np.isfinite(labels).any():
        example = next(iter(columns[name].dropna()), "")
        raise ValueError(
            f"time: {name} holds neither numbers nor dates that can be read, such as "
            f"{str(example)[:40]!r}; write dates like 2024-01-31"
        )
    joined = [axis for axis in _dated(columns) if name in axis.names]
    return _finest([Axis([name], labels), *joined], trials)


def recognised(
    columns: Mapping[Hashable, pd.Series], index: list[Hashable], trials: Array
) -> tuple[Axis | None, list[Hashable]]:
    """The likeliest axis, and every column that tells the time or numbers the rows."""
    plain = {name: _labels(name, column) for name, column in columns.items()}
    timed, counted, numbered, spare = _dated(columns), [], [], []
    for place, (name, labels) in enumerate(plain.items()):
        if labels is None or columns[name].dtype.kind in "Mmb":
            continue
        axis, word = Axis([name], labels), names.plain(name)
        ticks = axis.ticks
        steps = np.diff(ticks)[np.diff(trials) == 0]
        steps = steps[~np.isnan(steps)]
        identifies = word == "id" and columns[name].is_unique and not (ticks % 1 > 0).any()
        if names.is_time(name) and (_one_way(ticks, trials) or _fills_a_grid(ticks, trials)):
            timed.append(axis)
        elif name in index or (_ROW_NAMES.fullmatch(word) and not (ticks % 1 > 0).any()):
            # Row names may reveal gaps and joins, but they never reorder the rows.
            spare.append(name)
            rising = _counts(steps, ticks) or (len(steps) and (steps > 0).all())
            if rising and not np.isnan(ticks).any():
                numbered.append(axis)
        elif _is_ramp(steps) or (
            (place == 0 or _COUNTS.fullmatch(word) or names.is_trial(name))
            and _counts(steps, ticks)
        ):
            counted.append(axis)
        elif identifies or (_COUNTS.fullmatch(word) and _fills_a_grid(ticks, trials)):
            spare.append(name)
    cyclic = [name for name, _ in calendars.parts(columns).values()]
    # Months that run from 1 to 12 and start again are not trials.
    counted = [a for a in counted if a.names[0] not in cyclic or _repeats(a.ticks, trials) == 0]
    clocks = [name for axis in (*timed, *counted) for name in axis.names]
    timed = [axis for axis in timed if len(np.unique(axis.labels)) > 1]
    best = _finest(timed, trials) if timed else next(iter(counted + numbered), None)
    return best, [name for name in columns if name in (*clocks, *spare, *cyclic)]


def _labels(name: Hashable, column: pd.Series) -> Array | None:
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        # Days follow the wall clock; anything finer is even only in UTC.
        local = column.dt.tz_localize(None)
        daily = local.dropna().iloc[:1000].dt.time.nunique() == 1
        return (local if daily else column.dt.tz_convert(None)).to_numpy()
    if column.dtype.kind in "Mm":
        return np.asarray(column.to_numpy(), f"{column.dtype.kind}8[{column.dt.unit}]")
    values = numeric(column)
    if values is None:
        return None
    if names.is_time(name) or names.plain(name) in ("month", "day"):
        values = calendars.decoded(name, values)
    exact = values.dtype.kind == "f" and column.dtype == np.int64
    return column.to_numpy() if exact else values


def _dated(columns: Mapping[Hashable, pd.Series]) -> list[Axis]:
    """Every axis of dates or durations, in one column or several."""
    stamps = {
        name: _labels(name, column)
        for name, column in columns.items()
        if column.dtype.kind in "Mm" or names.is_time(name)
    }
    found = [Axis([name], labels) for name, labels in stamps.items() if labels is not None]
    found.sort(key=lambda axis: not names.is_time(axis.names[0]))
    dates = [axis for axis in found if axis.labels.dtype.kind == "M"]
    clocks = [axis for axis in found if axis.labels.dtype.kind == "m"]
    parts = calendars.parts(columns)
    if assembled := calendars.assembled(parts):
        dates.append(Axis(*assembled))
    hours = [Axis(*hour)] if (hour := calendars.time_of_day(parts)) else []
    joined = [
        Axis(date.names + clock.names, date.labels + clock.labels)
        for date in dates[:1]
        for clock in (clocks + hours)[:1]
        if not set(date.names) & set(clock.names)
    ]
    return dates + joined + [Axis(one.names, _past_midnight(one.labels)) for one in clocks]


def _past_midnight(clock: Array) -> Array:
    """Times of day that run on from 23:59 to 24:00."""
    steps = np.diff(clock, prepend=clock[:1])
    return clock + np.cumsum((steps < -0.75 * _DAY.astype("m8[s]")) & (steps > -_DAY)) * _DAY


def _repeats(ticks: Array, trials: Array) -> int:
    """How many rows have no time of their own."""
    return int((pd.DataFrame({"a": ticks, "b": trials}).duplicated() | np.isnan(ticks)).sum())


def _finest(axes: list[Axis], trials: Array) -> Axis:
    """The first axis that tells about as many rows apart as any."""
    if len(axes) == 1:
        return axes[0]
    repeats = np.array([_repeats(axis.ticks, trials) for axis in axes])
    return axes[int(np.argmax(repeats <= repeats.min() + 0.05 * len(trials)))]


def _one_way(ticks: Array, trials: Array) -> bool:
    order = np.argsort(trials, kind="stable")
    steps = np.diff(ticks[order])[np.diff(trials[order]) == 0]
    up, down = (steps > 0).sum(), (steps < 0).sum()
    return bool(max(up, down) >= 0.8 * (up + down))


def _fills_a_grid(ticks: Array, trials: Array) -> bool:
    """Whether the values, in whatever order, are different and mostly one step apart."""
    steps = np.diff(np.unique(ticks[~np.isnan(ticks)]))
    if len(steps) < 3 or _repeats(ticks, trials) > 0.01 * len(ticks):
        return False
    return bool(np.mean(abs(steps / np.median(steps) - 1) < 0.12) >= 0.6)


def _is_ramp(steps: Array) -> bool:
    return len(steps) > 2 and steps[0] != 0 and np.allclose(steps, steps[0], rtol=1e-6, atol=0)


def _counts(steps: Array, ticks: Array) -> bool:
    """Whether a column goes up by one step, but for rounding, gaps and fresh starts."""
    if len(steps) < 3 or (usual := np.median(steps)) <= 0:
        return False
    ratios = (steps / usual).round(4)
    if len(np.unique(ratios)) <= 3 and (abs(ratios - 1) < 0.35).all():
        # A rounded clock stays on its line; a series that rises by chance wanders off it.
        return bool(np.ptp(np.cumsum(steps - steps.mean())) < 0.5 * usual)
    known = ticks[~np.isnan(ticks)]
    restarts = known[1:][np.diff(known) <= 0]
    skips = ratios[ratios > 0]
    fresh = (restarts == known[0]).all() and len(restarts) <= 0.1 * len(known)
    return bool(np.mean(ratios == 1) >= 0.7 and not (skips % 1).any() and fresh)
