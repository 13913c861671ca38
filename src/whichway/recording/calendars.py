"""Dates that a table spreads over several columns.

A year or a date is refined part by part. A column is the next part if its values are in that part's
range, run one way within the coarser period, and carry on evenly into the next period. A name lifts
the last condition, and lets the column stand anywhere.
"""

import re
import unicodedata
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from whichway.core.arrays import Array
from whichway.reading import names
from whichway.recording import order, stamps
from whichway.recording.stamps import DAY
from whichway.recording.values import numeric


class _Part(NamedTuple):
    words: tuple[str, ...]
    least: int
    most: int
    finer: tuple[str, ...]


_CLOCKS = ("hour", "hhmm", "hhmmss")
_PARTS = {
    "year": _Part(("year", "yr", "yyyy", "yy"), 0, 9999, ("month", "quarter", "doy", "week")),
    "quarter": _Part(("quarter", "qtr"), 1, 4, ()),
    "month": _Part(("month", "mon", "mo", "mm"), 1, 12, ("day",)),
    "week": _Part(("week", "wk"), 1, 53, ()),
    "day": _Part(("day", "dy", "dd"), 1, 31, _CLOCKS),
    "doy": _Part(("doy", "day of year", "day"), 1, 367, _CLOCKS),
    "hour": _Part(("hour", "hh", "hr"), 0, 24, ("minute",)),
    "hhmm": _Part(("hhmm", "time", "hour"), 0, 2400, ("second",)),
    "hhmmss": _Part(("hhmmss", "time"), 0, 240000, ()),
    "minute": _Part(("minute", "min", "mn", "mm"), 0, 59, ("second",)),
    "second": _Part(("second", "sec", "ss"), 0, 60, ()),
}
_FRACTIONAL = ("doy", "hour", "second")
_SECONDS = {"day": DAY, "doy": DAY, "hour": 3600, "minute": 60, "second": 1}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


class _Chain(NamedTuple):
    """The parts found so far, and the times that they give."""

    names: list[Hashable]
    part: str
    dates: Array
    named: int


class Calendar:
    """A table's columns as possible parts of dates."""

    def __init__(self, columns: Mapping[Hashable, pd.Series], trials: Array) -> None:
        self._trials, self._order = trials, list(columns)
        self._words = {name: names.plain(name) for name in columns}
        found = {name: _as_numbers(column) for name, column in columns.items()}
        self._values = {name: one for name, one in found.items() if one is not None}

    def years(self) -> list[Hashable]:
        """The columns of whole years that are in order, or are named so."""
        found = []
        for name, values in self._values.items():
            if not self._in_range(name, "year"):
                continue
            dated = np.nanmin(values) >= stamps.FIRST_YEAR and np.nanmax(values) <= stamps.LAST_YEAR
            named = self._is_named(name, "year")
            if dated or named:
                moves = abs((steps := order.within(values, self._trials))[steps != 0])
                ticks = order.one_way(steps, 0.7) and 2 * (moves == 1).sum() >= len(moves)
                if ticks or (named and (dated or order.one_way(steps))):
                    found.append(name)
        return found

    def from_year(self, name: Hashable) -> tuple[list[Hashable], Array] | None:
        """The dates that a year and its finer parts give, and the columns used."""
        # A year is often written only on its first row.
        year = pd.Series(self._values[name]).ffill().to_numpy()
        if 0 in year and np.nanmax(year) == 99:
            year = year + np.where(year < 50, 2000, 1900)
        return self.refined([name], "year", stamps.dates(12 * (year - 1970)))

    def refined(
        self, used: list[Hashable], part: str, dates: Array
    ) -> tuple[list[Hashable], Array] | None:
        """Dates that are known down to `part`, with the finer parts that tell most rows apart."""
        chains = list(self._chains(_Chain(used, part, dates, 0)))
        if len(chains) == 1:
            return None

        def merit(chain: _Chain) -> tuple[int, int, float, int]:
            ticks = _ticks(chain.dates)
            repeats = order.repeats(ticks, self._trials)
            return -repeats, chain.named, order.evenness(ticks), -len(chain.names)

        best = max(chains, key=merit)
        return (best.names, best.dates) if len(best.names) > len(used) else None

    def _chains(self, chain: _Chain) -> Iterator[_Chain]:
        yield chain
        places = [self._order.index(name) for name in chain.names]
        beside = self._order[max(min(places) - 2, 0) : max(places) + 2]
        for part in _PARTS[chain.part].finer:
            for name in self._values:
                named = self._is_named(name, part)
                if name in chain.names or not (named or name in beside):
                    continue
                dates = self._added(chain.dates, name, part)
                if dates is not None and self._follows(chain.dates, dates, name, named):
                    yield from self._chains(
                        _Chain([*chain.names, name], part, dates, chain.named + named)
                    )

    def _added(self, dates: Array, name: Hashable, part: str) -> Array | None:
        if not self._in_range(name, part):
            return None
        values = self._values[name]
        months = (dates.astype("M8[M]") - np.datetime64("1970-01")) / np.timedelta64(1, "M")
        if part in ("month", "quarter"):
            return stamps.dates(months + (values - 1) * (3 if part == "quarter" else 1))
        if part == "week":
            # Week 1 is the one with 4 January, and day 0 was a Thursday.
            first = dates.astype("M8[D]").astype(float)
            seconds = DAY * (3 - (first + 6) % 7 + 7 * (values - 1))
        elif part in _SECONDS:
            seconds = _SECONDS[part] * (values - _PARTS[part].least)
            # 0.167 hours are 10 minutes.
            coarse = part != "second" and (values % 1 > 0).any()
            if coarse and np.nanmedian(abs(np.diff(seconds))) > 55:
                seconds = np.rint(seconds / 60) * 60
        elif (seconds := stamps.clock(values, len(part))) is None:
            return None
        return dates + np.rint(seconds * 1e3).astype("m8[ms]")

    def _follows(self, coarse: Array, fine: Array, name: Hashable, named: bool) -> bool:
        # "HR" may be a heart rate and "min" a temperature, so a short name is no proof.
        if named and len(str(name)) > 4:
            return True
        same = np.diff(_ticks(coarse)) == 0
        moves = np.diff(self._values[name])[same & (np.diff(self._trials) == 0)]
        if np.nanmin(self._values[name]) == np.nanmax(self._values[name]):
            return True
        if not len(moves):
            # Shuffled rows show nothing, but a part then repeats for each period.
            return named and order.repeats(_ticks(coarse), self._trials) > 0
        if not order.one_way(moves, 0.7 if named else 0.9):
            return named and order.evenness(_ticks(fine)) > 0.9
        return named or _carries_on(coarse, fine)

    def _is_named(self, name: Hashable, part: str) -> bool:
        return self._words[name] in _PARTS[part].words

    def _in_range(self, name: Hashable, part: str) -> bool:
        values = self._values[name]
        if np.nanmin(values) < _PARTS[part].least or np.nanmax(values) > _PARTS[part].most:
            return False
        return part in _FRACTIONAL or not (values % 1 > 0).any()

    def named_parts(self) -> list[Hashable]:
        """The columns that have the name and the range of a part, and tick like one."""
        return [
            name
            for name, values in self._values.items()
            if any(self._is_named(name, part) and self._in_range(name, part) for part in _PARTS)
            and self._words[name] != "time"
            and not (values % 1 > 0).any()
            and (len(str(name)) > 3 or order.one_way(np.diff(values), 0.75))
        ]

    def restating(self, dates: Array) -> list[Hashable]:
        """The columns that only say again what `dates` say: a decimal year, a month, a weekday."""
        rows = np.flatnonzero(~np.isnat(dates))
        rows = rows[:: max(len(rows) // 300, 1) | 1]
        picked = {name: one[rows] for name, one in self._values.items() if np.ptp(one[rows]) > 0}
        if not picked or len(rows) < 12:
            return []
        index = pd.DatetimeIndex(dates[rows])
        parts = np.array(
            [index.year, index.quarter, index.month, index.day, index.day_of_year, index.hour,
             index.minute, index.day_of_week, (index.day_of_week + 1) % 7]
        )  # fmt: skip
        days = (dates[rows] - dates[rows].astype("M8[Y]")) / np.timedelta64(1, "D")
        return [
            name
            for name, values in picked.items()
            if np.isin(values[0] - parts[np.ptp(values - parts, axis=1) == 0, 0], (0, 1)).any()
            or (abs(values - parts[0] - days / 365.25) < 0.13).all()
            or (abs(values - days - 1) < 0.05).all()
        ]


def _as_numbers(column: pd.Series) -> Array | None:
    """A column that is never negative as floats, with the names of months as their numbers."""
    values = numeric(column)
    if values is None and column.dtype.kind == "O":
        values = _spelled(column)
    if values is None or column.dtype.kind == "b" or (values < 0).any():
        return None
    return values if np.isfinite(values).any() and not np.isinf(values).any() else None


def are_months(words: Sequence[object]) -> bool:
    """Whether twelve words have the initials that the months have in most European languages."""
    initials = (unicodedata.normalize("NFKD", str(word))[:1].lower() for word in words)
    return len(words) == 12 and sum(a == b[0] for a, b in zip(initials, _MONTHS, strict=True)) >= 9


def _spelled(column: pd.Series) -> Array | None:
    """The numbers of months or quarters that are written as Jan, März, M01 or Q1."""
    if column.iloc[:500].nunique() > 12 or len(words := list(column.dropna().unique())) > 12:
        return None
    texts = [str(word).lower() for word in words]
    if all(re.fullmatch(r"m\d\d|q\d", text) for text in texts):
        numbers = {word: int(text[1:]) for word, text in zip(words, texts, strict=True)}
    elif all(text[:3] in _MONTHS for text in texts):
        numbers = {w: _MONTHS.index(text[:3]) + 1 for w, text in zip(words, texts, strict=True)}
    else:
        turns = (one[i:] + one[:i] for one in (words, words[::-1]) for i in range(len(words)))
        months = next((one for one in turns if are_months(one)), [])
        numbers = {word: i + 1 for i, word in enumerate(months)}
    return column.astype(object).map(numbers).to_numpy(float) if numbers else None


def _ticks(dates: Array) -> Array:
    return (dates - np.datetime64("1970-01-01")) / np.timedelta64(1, "s")


def _carries_on(coarse: Array, fine: Array) -> bool:
    """Whether the finer part starts each period about where it left the last."""
    times, first = np.unique(_ticks(fine), return_index=True)
    steps, periods = np.diff(times), np.diff(_ticks(coarse)[first])
    inside, turns = steps[periods == 0], periods > 0
    if not len(inside) or not turns.any():
        return True
    # A weekend or a short gap may fall on the turn.
    longest = max(1.5 * np.median(inside), 0.15 * periods[turns].min())
    return bool(np.mean(steps[turns] < longest) >= 0.4)
