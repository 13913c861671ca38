"""Which columns tell the time, and which of them sets the order."""

import re
from collections.abc import Hashable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from whichway.core.arrays import Array
from whichway.reading import names
from whichway.recording import order, stamps
from whichway.recording.calendars import Calendar
from whichway.recording.trials import restarts_with_a_label, telling_apart
from whichway.recording.values import numeric

_ROW_NAMES = re.compile(rf"{names.ROW_NAMES}( ?names?)?|unnamed \d+|")
_DAY = np.timedelta64(1, "D")


class Axis(NamedTuple):
    """A time for each row, as dates, durations or numbers, and the columns that it came from.

    `doubtful` times are in no order and follow no step.
    """

    names: list[Hashable]
    labels: Array
    doubtful: bool = False

    @property
    def varies(self) -> bool:
        known = self.labels[np.isfinite(self.labels)]
        return bool((known != known[:1]).any())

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
    own = {name: labels} | {k: _labels(k, one) for k, one in columns.items() if k != name}
    joined = [axis for axis in _dated(own, Calendar(columns, trials)) if name in axis.names]
    return _finest([Axis([name], labels), *joined], trials)


def recognised(
    columns: Mapping[Hashable, pd.Series], index: list[Hashable], trials: Array
) -> tuple[Axis | None, list[Hashable]]:
    """The likeliest axis, and every column that tells the time or numbers the rows."""
    plain = {name: _labels(name, column) for name, column in columns.items()}
    calendar = Calendar(columns, trials)
    timed, counted, numbered = _dated(plain, calendar), [], []
    years, parts = calendar.years(), calendar.named_parts()
    spare: list[Hashable] = []
    # A time stands before the series, so only there may it run backwards or start again.
    leading = True
    for name, labels in plain.items():
        if labels is None or labels.dtype.kind in "Mm" or columns[name].dtype.kind == "b":
            continue
        axis, word = Axis([name], labels), names.plain(name)
        ticks = axis.ticks
        steps, named = order.within(ticks, trials), names.is_time(name)
        panel = (leading or named) and name not in parts and restarts_with_a_label(ticks, columns)
        if (named and (panel or _is_ordered(ticks, trials))) or (
            (leading or named) and _is_time_of_rows(name, ticks, steps, name in years, columns)
        ):
            timed.append(axis)
        elif name in index or (_ROW_NAMES.fullmatch(word) and not (ticks % 1 > 0).any()):
            # Row names may reveal gaps and joins, but they never reorder the rows.
            spare.append(name)
            rising = order.counts(steps, ticks) or (len(steps) and (steps > 0).all())
            if rising and not np.isnan(ticks).any():
                numbered.append(axis)
        elif order.is_ramp(steps) or panel or _counts(steps, ticks, leading):
            # Months that run from 1 to 12 and start again are not trials.
            counted += [axis] * (name not in parts or not order.repeats(ticks, trials))
        elif (order.mostly_counts(steps) and (leading or timed)) or _identifies(name, ticks):
            spare.append(name)
        elif leading and np.mean(steps == 0 if len(steps) else 0) < 0.5:
            leading = False
    clocks = [name for axis in (*timed, *counted) for name in axis.names]
    timed = [axis for axis in timed if axis.varies]
    ordered = [axis for axis in timed if _is_ordered(axis.ticks, trials, dated=True)]
    best = _finest(ordered, trials) if ordered else next(iter(counted + numbered), None)
    if best is None and timed:
        best = _finest(timed, trials)._replace(doubtful=True)
    if best is not None and best.labels.dtype.kind == "M":
        spare += calendar.restating(best.labels)
    return best, [name for name in columns if name in (*clocks, *spare, *parts)]


def _is_ordered(ticks: Array, trials: Array, dated: bool = False) -> bool:
    """Whether times run one way or, shuffled, fill a grid as no measurement would."""
    if order.one_way(order.within(ticks, trials), 0.65 if dated else 0.8):
        return True
    if dated:
        return order.evenness(ticks) >= 0.6
    return order.repeats(ticks, trials) <= 0.01 * len(ticks) and order.evenness(ticks) >= 0.9


def _is_time_of_rows(
    name: Hashable, ticks: Array, steps: Array, year: bool, columns: Mapping[Hashable, pd.Series]
) -> bool:
    """Whether a column is years, or steps that each have a row for every label of another."""
    held = np.mean(steps == 0) if steps.any() else 1
    # A total that often stands still does so for neither all of a year's rows nor none.
    if year and (held < 0.02 or 0.7 < held < 1):
        return True
    if not 0.3 < held < 1 or not (year or order.is_ramp(steps[steps != 0])):
        return False
    others = {k: one for k, one in columns.items() if k != name and (year or numeric(one) is None)}
    return bool(telling_apart(others, np.arange(len(ticks)), np.zeros(len(ticks), int), ticks))


def _counts(steps: Array, ticks: Array, leading: bool) -> bool:
    if leading:
        return order.counts(steps, ticks) or order.counts(-steps, -ticks)
    return bool((steps > 0).all()) and order.counts(steps, ticks)


def _identifies(name: Hashable, ticks: Array) -> bool:
    return names.plain(name) == "id" and not (ticks % 1 > 0).any() and pd.Index(ticks).is_unique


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
    values = stamps.decoded(name, values)
    exact = values.dtype.kind == "f" and column.dtype == np.int64
    return column.to_numpy() if exact else values


def _dated(labels: Mapping[Hashable, Array | None], calendar: Calendar) -> list[Axis]:
    """Every axis of dates or durations, in one column or several."""
    found = [Axis([name], one) for name, one in labels.items() if one is not None]
    found.sort(key=lambda axis: not names.is_time(axis.names[0]))
    dates = [axis for axis in found if axis.labels.dtype.kind == "M"]
    clocks = [axis for axis in found if axis.labels.dtype.kind == "m"]
    refined = [calendar.from_year(name) for name in calendar.years()[:3]]
    for date in dates[:2]:
        if not ((own := date.labels) > own.astype("M8[D]")).any():
            part = "day" if (own > own.astype("M8[M]")).any() or not date.varies else "month"
            refined.append(calendar.refined(date.names, part, own))
    dates += [Axis(*one) for one in refined if one]
    joined = [
        Axis(date.names + clock.names, date.labels + clock.labels)
        for date in dates[:3]
        for clock in clocks[:1]
        if not set(date.names) & set(clock.names)
    ]
    return dates + joined + [Axis(one.names, _past_midnight(one.labels)) for one in clocks]


def _past_midnight(clock: Array) -> Array:
    """Times of day that run on from 23:59 to 24:00."""
    steps = np.diff(clock, prepend=clock[:1])
    return clock + np.cumsum((steps < -0.75 * _DAY.astype("m8[s]")) & (steps > -_DAY)) * _DAY


def _finest(axes: list[Axis], trials: Array) -> Axis:
    """The first axis that tells about as many rows apart as any."""
    if len(axes) == 1:
        return axes[0]
    repeats = np.array([order.repeats(axis.ticks, trials) for axis in axes])
    return axes[int(np.argmax(repeats <= repeats.min() + 0.05 * len(trials)))]
