"""Several tables as one, joined on time."""

from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from whichway.core.arrays import Array
from whichway.reading import names
from whichway.reading.options import Missing, missing_codes
from whichway.recording import codes, rates, shapes, sources, spacing, stamps
from whichway.recording.arranging import NO_TIME
from whichway.recording.axes import Axis
from whichway.recording.values import numeric

_KINDS = {"M": "dates", "m": "times of day"}


class _Part(NamedTuple):
    """One table's rows in order of time."""

    times: Array
    columns: dict[Hashable, pd.Series]
    step: str
    notes: list[str]


def join(
    tables: Mapping[str, Any],
    *,
    time: Hashable = None,
    shape: str | None = None,
    missing: Missing = None,
) -> pd.DataFrame:
    """Join tables on the times that they share, at the coarsest of their rates.

    A column whose name is in several tables gets that of its table too, as in `flow[Oslo]`.

    Parameters
    ----------
    tables
        Each table's name, and its data as `as_recording` takes them.
    time
        The column that gives the order, in the tables that have it. "none" puts rows side by side.
    shape, missing
        As in `as_recording`.

    Returns
    -------
    pandas.DataFrame
        One table, for `analyse`.

    Examples
    --------
    >>> from whichway.recording import join
    >>> rain = {"year": [2001, 2002, 2003], "rain": [5.1, 4.2, 6.3]}
    >>> flow = {"year": [2002, 2003, 2004], "flow": [2.5, 3.1, 2.8]}
    >>> join({"a": rain, "b": flow})[["rain", "flow"]].values.tolist()
    [[4.2, 2.5], [6.3, 3.1]]
    """
    parts = {}
    for title, data in tables.items():
        try:
            parts[title] = _part(data, time, shape, missing_codes(missing))
        except ValueError as error:
            raise ValueError(f"{title}: {error}") from error
    if time == NO_TIME and len({len(part.times) for part in parts.values()}) > 1:
        raise ValueError("with no time to join on, the files must have the same number of rows")
    parts = _on_one_scale(parts)
    steps = {title: _length(part) for title, part in parts.items()}
    coarsest = max(parts, key=lambda title: steps[title])
    coarse = [title for title in parts if steps[title] > steps[coarsest] / 1.2]
    times = parts[coarsest].times
    places = {t: rates.periods(times, part.times, t in coarse) for t, part in parts.items()}
    covered = [np.flatnonzero(np.isin(range(len(times)), own)) for own in places.values()]
    shared = slice(max(min(own, default=len(times)) for own in covered),
                   min(max(own, default=0) for own in covered) + 1)  # fmt: skip
    if len(times[shared]) < 2:
        spans = (f"{t} from {spacing.spelled(p.times[0])} to {spacing.spelled(p.times[-1])}"
                 for t, p in parts.items())  # fmt: skip
        raise ValueError(f"the files share no times to join on: {names.listed(spans)}")

    seen = Counter(name for part in parts.values() for name in part.columns)
    axis = names.distinct([*seen, "time"])[-1]
    columns: dict[Hashable, Any] = {axis: times[shared]}
    own: dict[bool, list[Hashable]] = {True: [], False: []}
    for title, part in parts.items():
        for name, column in part.columns.items():
            new = names.of_part(name, title) if seen[name] > 1 else name
            columns[new] = _met(column, places[title], len(times), title not in coarse)[shared]
            own[title in coarse].append(new)
    notes = [f"{title}: {note}" for title, part in parts.items() for note in part.notes]
    first, last = map(spacing.spelled, times[shared][[0, -1]])
    notes.append(
        f"{names.listed(parts)} were joined on the {len(times[shared]):,} times that they share, "
        f"from {first} to {last}."
    )
    if own[False]:
        notes.append(rates.sentence(own[True], own[False], parts[coarsest].step))
    frame = pd.DataFrame(columns)
    frame.attrs = {"notes": notes, "time": axis}
    return frame


def _part(data: Any, time: Hashable, shape: str | None, missing: tuple[str, ...] | None) -> _Part:
    table = sources.table(data, time, missing=missing)
    own = time if time == NO_TIME or table.present([time]) else None
    table, grid = shapes.arranged(table, shape, own, None, ())
    placed = grid.rows >= 0
    if grid.time is None and time != NO_TIME:
        raise ValueError(
            "it has no time to join on; name its column with the time option, "
            f"or set that to {NO_TIME} to put the rows side by side"
        )
    times = np.arange(1, placed.sum() + 1) if grid.time is None else grid.time[placed]
    if grid.labels or len(times) < 2 or not (times[1:] > times[:-1]).all():
        raise ValueError("it holds several trials or one time, so it cannot be joined on time")
    columns = {
        name: column.iloc[grid.rows[placed]]
        for name, column in table.columns.items()
        if name not in (*grid.used, *table.index)
    }
    # A code must not go into a mean.
    floats = {
        n: c.to_numpy(float, na_value=np.nan, copy=True)
        for n, c in columns.items()
        if c.dtype.kind in "fiu"
    }
    said = codes.blank(floats, missing)
    columns |= {name: pd.Series(values) for name, values in floats.items()}
    return _Part(times, columns, grid.step, [*table.notes, *grid.notes, *said])


def _on_one_scale(parts: dict[str, _Part]) -> dict[str, _Part]:
    """With years as dates, if any table has dates."""
    parts = dict(parts)
    if any(part.times.dtype.kind == "M" for part in parts.values()):
        for title, (times, columns, step, notes) in parts.items():
            if (
                times.dtype.kind in "fi"
                and stamps.FIRST_YEAR <= times[0] < times[-1] <= stamps.LAST_YEAR
            ):
                months = np.floor(12 * (times - 1970) + 0.05)
                if (np.diff(months) > 0).all():
                    step = "1 year" if step == "1" else f"{step} years"
                    parts[title] = _Part(stamps.dates(months), columns, step, notes)
    kinds = {_KINDS.get(part.times.dtype.kind, "numbers"): title for title, part in parts.items()}
    if len(kinds) > 1:
        said = " and ".join(f"{title} has {kind}" for kind, title in kinds.items())
        raise ValueError(f"the times cannot be joined: {said}; name them with the time option")
    return parts


def _length(part: _Part) -> float:
    # Of two daily tables, the one without weekends sets the times.
    return spacing.usual_step(np.diff(Axis([], part.times).ticks)) * (
        1 + ("business" in part.step) / 9
    )


def _met(column: pd.Series, places: Array, count: int, averaged: bool) -> Any:
    """A column at the coarsest times: each period's mean, or else its first cell."""
    if averaged and column.dtype.kind in "fiub":
        return rates.means(np.asarray(numeric(column)), places, count)
    rows = np.full(count + 1, -1)
    rows[places[::-1]] = np.arange(len(places))[::-1]
    if column.dtype == object and (numbers := numeric(column)) is not None:
        # Stray text must stay in sight, or a mean would pass for one sample.
        stray = np.flatnonzero(np.isnan(numbers) & column.notna().to_numpy())
        rows[places[stray]] = stray
    return column.array.take(rows[:count], allow_fill=True)
