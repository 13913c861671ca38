"""Dates and times of day that one column gives as numbers."""

from collections.abc import Hashable

import numpy as np

from whichway.core.arrays import Array
from whichway.reading import names
from whichway.recording import order

FIRST_YEAR, LAST_YEAR = 1600, 2300
DAY = 86400


def dates(months: Array, seconds: Array | float = 0.0) -> Array:
    """The dates that lie some seconds into months that are counted from 1970."""
    since = np.rint(np.asarray(seconds) * 1e3).astype("m8[ms]")
    return months.astype("m8[M]") + np.datetime64("1970-01") + since


def clock(values: Array, digits: int) -> Array | None:
    """The seconds since midnight from HH, HHMM or HHMMSS, if all the values are such."""
    padded = values * 10 ** (6 - digits)
    hour, minute, second = padded // 10**4, padded // 100 % 100, padded % 100
    seconds = 3600 * hour + 60 * minute + second
    wrong = (values < 0) | (values % 1 > 0) | (minute > 59) | (second > 59) | (seconds > DAY)
    return None if wrong.any() else seconds


def decoded(name: Hashable, values: Array) -> Array:
    """Numbers such as 20240131 as dates; any others as they are.

    A spreadsheet's 45322, Unix time and HHMM look like any count, so they need a time's name.
    """
    known, word = values[np.isfinite(values)], names.plain(name)
    if not len(known):
        return values
    low, high, named = known.min(), known.max(), names.is_time(name)
    could = low > 100 * FIRST_YEAR and _stamps(known[:: max(len(known) // 50, 1)]) is not None
    if could and (stamps := _stamps(values)) is not None:
        # A few values may be valid dates by chance, but hardly more than a month has days.
        ordered = low < high and order.one_way(np.diff(known))
        if named or ordered or len(np.unique(known)) > 31:
            return stamps
    if low > 100 and high < 10**6 and _stamps(known[:50] + 2e7) is not None:
        # Two digits of a year are known by the jumps that vanish when they are read so.
        short = _stamps(values + np.where(values < 500_000, 2e7, 1.9e7))
        if short is not None and order.one_way(np.diff(known), 0.95):
            days = (short - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
            if 0.7 < order.evenness(days) > order.evenness(values):
                return short
    if not named:
        return values
    if word.startswith("dat") and 3000 < low <= high < 80_000:
        return np.datetime64("1899-12-30") + np.rint(values * 86400e3).astype("m8[ms]")
    for per_second in (1, 1e3):
        if 3e8 < low / per_second <= high / per_second < 4e9:
            return np.datetime64("1970-01-01") + np.rint(values * 1e6 / per_second).astype("m8[us]")
    digits = 4 if high <= 2400 else 6
    seconds = clock(values, digits) if 100 <= high <= 240000 and len(known) > 60 else None
    if seconds is not None and 0.9 < order.evenness(seconds) > order.evenness(values):
        return seconds.astype("m8[s]")
    return values


def _stamps(values: Array) -> Array | None:
    """A year followed by a month, day, hour, minute and second, or by the day of the year."""
    digits = len(f"{np.nanmax(values):.0f}")
    if digits not in (6, 7, 8, 10, 12, 14) or (values % 1 > 0).any():
        return None
    year, rest = np.divmod(values, 10.0 ** (digits - 4))
    seconds: Array | None
    if digits == 7:
        month, day, seconds, span = np.ones(1), rest, np.zeros(1), 12
    else:
        month, rest = np.divmod(rest, 10.0 ** (digits - 6))
        day, rest = np.divmod(rest, 10.0 ** (digits - 8)) if digits > 6 else (np.ones(1), rest)
        seconds, span = clock(rest, max(digits - 8, 0)), 1
    wrong = (year < FIRST_YEAR) | (year > LAST_YEAR) | (month < 1) | (month > 12) | (day < 1)
    if seconds is None or wrong.any():
        return None
    months = 12 * (year - 1970) + month - 1
    if (dates(months, DAY * (day - 1)) >= dates(months + span)).any():
        return None
    return dates(months, DAY * (day - 1) + seconds)
