"""Dates that a table gives as numbers, or spreads over several columns."""

from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd

from whichway.core.arrays import Array
from whichway.reading.names import plain
from whichway.recording.values import numeric

# For each part of a date: its names, and its least and greatest values.
_PARTS = {
    "year": (("year", "yr", "yyyy", "yy", "jahr"), 1, 9999),
    "quarter": (("quarter", "qtr"), 1, 4),
    "month": (("month", "mon", "mo", "mm", "monat"), 1, 12),
    "week": (("week", "wk"), 1, 53),
    "day": (("day", "dy", "dd", "doy", "day of year", "tag"), 1, 366),
    "hour": (("hour", "hh", "hr"), 0, 24),
    "minute": (("minute", "min", "mn", "mm"), 0, 59),
    "second": (("second", "sec"), 0, 60),
    "weekday": (("weekday", "day of week", "dayofweek", "dow"), 0, 7),
}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WORDS = {
    word: i + 1 for words in (_MONTHS, ("q1", "q2", "q3", "q4")) for i, word in enumerate(words)
}
_SECONDS = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}

Parts = dict[str, tuple[Hashable, Array]]


def parts(columns: Mapping[Hashable, pd.Series]) -> Parts:
    """The columns whose names and values are those of a part of a date."""
    found: Parts = {}
    for name, column in columns.items():
        for part, (words, least, most) in _PARTS.items():
            if plain(name) not in words or part in found:
                continue
            values = numeric(column)
            if values is None:
                values = column.astype(str).str[:3].str.lower().map(_WORDS).to_numpy(float)
            known = values[np.isfinite(values)]
            if not len(known) or known.min() < least or known.max() > most or (known % 1).any():
                continue
            # "HR" may be a heart rate and "min" a temperature, but those do not tick.
            steps = np.diff(known)
            if len(str(name)) > 3 or np.isin(steps, (0, 1)).all() or _ticks(steps, known):
                found[part] = name, values
                break
    return found


def _ticks(steps: Array, known: Array) -> bool:
    moves = steps[steps != 0]
    return bool(max(np.mean(moves > 0), np.mean(moves < 0)) >= 0.75 or known.min() > 1000)


def assembled(found: Parts) -> tuple[list[Hashable], Array] | None:
    """The dates that a year and its finer parts give, and the columns used."""
    finer = [part for part in ("month", "quarter", "day", "week") if part in found]
    if "year" not in found or not finer:
        return None
    # A year is often written only on its first row.
    year = pd.Series(found["year"][1]).ffill().to_numpy()
    used, months, seconds = ["year"], 12 * (year - 1970), np.zeros(len(year))
    if finer[0] in ("month", "quarter"):
        used.append(finer[0])
        months = months + (found[finer[0]][1] - 1) * (3 if finer[0] == "quarter" else 1)
    if finer[0] == "week":
        used.append("week")
        # Week 1 is the one with 4 January, and day 0 was a Thursday.
        first = _dates(months, seconds).astype("M8[D]").astype(float)
        seconds = 86400 * (3 - (first + 6) % 7 + 7 * (found["week"][1] - 1))
    elif finer[0] != "quarter":
        for part, length in _SECONDS.items():
            if part not in found:
                break
            used.append(part)
            seconds = seconds + length * (found[part][1] - (part == "day"))
    return [found[part][0] for part in used], _dates(months, seconds)


def time_of_day(found: Parts) -> tuple[list[Hashable], Array] | None:
    """The time since midnight from an hour and any finer parts, and the columns used."""
    if "hour" not in found:
        return None
    used = [part for part in ("hour", "minute", "second") if part in found]
    seconds = np.sum([_SECONDS[part] * found[part][1] for part in used], axis=0)
    return [found[part][0] for part in used], seconds.astype("m8[s]")


def _dates(months: Array, seconds: Array) -> Array:
    return months.astype("m8[M]") + np.datetime64("1970-01") + seconds.astype("m8[s]")


def decoded(name: Hashable, values: Array) -> Array:
    """Numbers such as 20240131, a spreadsheet's 45322 or Unix time as dates; others as they are."""
    known, word = values[np.isfinite(values)], plain(name)
    if not len(known):
        return values
    low, high, whole = known.min(), known.max(), not (known % 1).any()
    forms = {6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
    for digits, form in forms.items():
        if whole and 17 * 10 ** (digits - 2) < low <= high < 22 * 10 ** (digits - 2):
            text = pd.Series(values).astype("Int64").astype("string")
            if pd.to_datetime(text[:200].dropna(), format=form, errors="coerce").isna().any():
                continue
            dates = pd.to_datetime(text, format=form, errors="coerce")
            if dates.count() == len(known):
                return dates.to_numpy()
    if word in ("date", "dates", "datum", "datetime", "date time") and 3000 < low <= high < 80_000:
        return np.datetime64("1899-12-30") + np.rint(values * 86400e3).astype("m8[ms]")
    for per_second in (1, 1e3):
        if ("time" in word or "date" in word) and 3e8 < low / per_second <= high / per_second < 4e9:
            return np.datetime64("1970-01-01") + np.rint(values * 1e6 / per_second).astype("m8[us]")
    return values
