"""Dates and times of day as they are written."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from whichway.core.arrays import Array
from whichway.reading.cells import mask
from whichway.reading.context import Context

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = (
    r"\d{1,4}[-/]\d{1,2}[-/]\d{1,4}|\d{1,2}\. ?\d{1,2}\. ?\d{2,4}|\d{4}\.\d{1,2}\.\d{1,2}"
    rf"|(?:\d{{1,4}}(?:st|nd|rd|th)?[-/. ]*)?{_MONTH}[-/ ]*\d{{1,4}}"
    r"(?:(?:st|nd|rd|th)?[-/, ]+\d{2,4})?"
    rf"|\d{{4}}[-/ ]?{_MONTH}|\d{{4}}(?:[-/]|[- ]?m)\d\d?|\d\d?[-/]\d{{4}}"
    r"|\d{4}[-:/ ]?q[1-4]|q[1-4][-/ ]?\d{4}|\d{4}-?w\d\d"
)
_CLOCK = (
    r"(?P<hour>\d+):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?)|(?P<tenths>[.,]\d+))?"
    r" ?(?P<half>[ap]m)? ?"
    r"(?P<zone>z|utc|gmt)?(?:(?P<sign>[-+])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
MOMENT = rf"^{_WEEKDAY}(?P<day>{_DAY})?(?:(?:^|t|,? +|_){_CLOCK})?$"
_MOMENT_HERE = re.compile(MOMENT, re.IGNORECASE)
_COMPACT = {
    r"^(\d{4})(\d\d)(\d\d)[T:_ -](\d\d):?(\d\d):?(\d\d)?Z?$": r"\1-\2-\3 \4:\5:\6",
    r"^(\d\d?)\.([0-5]\d)\.([0-5]\d)$": r"\1:\2:\3",
}

# After `_simplified`. Where several fit, the dates' spacing decides.
_FORMATS = {
    "%Y %m %d": "year first",
    "%d %m %Y": "day first",
    "%m %d %Y": "month first",
    "%d %m %y": "day first",
    "%m %d %y": "month first",
    "%y %m %d": "year first",
    **dict.fromkeys(["%d %b %Y", "%d %b %y", "%b %d %Y", "%b %d %y", "%Y %b %d"], "as written"),
    **dict.fromkeys(["%Y %m", "%m %Y", "%b %Y", "%b %y", "%Y %b", "%G w %V %u"], "as written"),
}


def is_date(cell: str) -> bool:
    """Whether a cell looks like a date, a time of day or both."""
    return bool(cell and _MOMENT_HERE.match(cell))


def parse(text: pa.Array, context: Context) -> pd.Series | None:
    """Dates, or times of day as durations; None if most cells are neither.

    Times with an offset come back in UTC.
    """
    for kind in (pa.timestamp("us"), pa.timestamp("us", "UTC")):
        try:
            text[:100].cast(kind)
            return text.cast(kind).to_pandas()
        except pa.ArrowInvalid:
            continue
    parts = pc.extract_regex(pc.utf8_lower(text), MOMENT)
    clock, zoned = _clock(parts)
    days = pc.struct_field(parts, "day")
    dated = mask(pc.not_equal(days, ""))
    if 2 * dated.sum() < len(parts) - parts.null_count:
        moments = np.where(mask(parts.is_valid()) & ~dated, clock, np.timedelta64("NaT", "us"))
    else:
        readings = _readings(days.fill_null(""), clock)
        if not readings:
            return None
        moments = _likeliest(readings, text, context)
    unread = np.isnat(moments) & mask(text.is_valid())
    if unread.sum() > 0.2 * len(text):
        return None
    if unread.any():
        found = context.first(text, unread)
        context.notes.append(
            f"{found} is not a date, and counts as missing ({unread.sum()} in all)."
        )
    column = pd.Series(moments)
    return column.dt.tz_localize("UTC") if zoned and moments.dtype.kind == "M" else column


def compact(text: pa.Array, sample: list[str], context: Context) -> pd.Series | None:
    """Times written as 20240131T0930 or 09.30.00, if all of `sample` are; otherwise None."""
    for form, usual in _COMPACT.items():
        # 09.03.24 is a date, but no date has a day or a month of 0.
        dated = all(re.fullmatch(r"(?!00?\.)\d+\.(0[1-9]|[12]\d|3[01])\.\d+", c) for c in sample)
        if not dated and all(re.match(form, cell) for cell in sample):
            spelled = pc.replace_substring_regex(text, form, usual)
            return parse(pc.utf8_rtrim(spelled, ":"), context)
    return None


def _clock(parts: pa.StructArray) -> tuple[Array, bool]:
    """The time since midnight less any offset, and whether there was an offset."""

    def has(name: str, value: str) -> Array:
        return mask(pc.equal(pc.struct_field(parts, name), value))

    def number(name: str) -> Array:
        digits = pc.replace_substring(pc.struct_field(parts, name).fill_null(""), ",", ".")
        return pc.utf8_lpad(digits, 1, "0").cast(pa.float64()).to_numpy()

    hour, afternoon = number("hour"), has("half", "pm")
    hour = np.where(afternoon | has("half", "am"), hour % 12 + 12 * afternoon, hour)
    east, west = has("sign", "+"), has("sign", "-")
    offset = (east * 1.0 - west) * (60 * number("hours") + number("minutes"))
    seconds = 60 * (60 * hour + number("minute") - offset) + number("second")
    # With decimals, two parts are a stopwatch's minutes and seconds.
    stopwatch = 60 * hour + number("minute") + number("tenths")
    seconds = np.where(has("tenths", ""), seconds, stopwatch)
    zoned = east | west | mask(pc.not_equal(pc.struct_field(parts, "zone"), ""))
    return np.rint(np.minimum(seconds, 1e12) * 1e6).astype("m8[us]"), bool(zoned.any())


def _simplified(day: str) -> str:
    """With single spaces between the parts, months of three letters, and quarters as months."""
    words = re.findall(r"\d+|[a-z]+", day)
    if "q" in words:
        quarter = words.pop(words.index("q") + 1)
        words = [*words, str(3 * int(quarter) - 2)]
    words = [word for word in words if word not in ("q", "m", "st", "nd", "rd", "th")]
    return " ".join(word if word.isdigit() else word[:3] for word in words) + " 1" * ("w" in words)


def _readings(days: pa.Array, clock: Array) -> list[tuple[str, Array]]:
    """Each different way to read as many of the dates as can be read."""
    coded = days.dictionary_encode()
    distinct = pd.Series([_simplified(day) for day in coded.dictionary.to_pylist()], dtype=object)
    probe = distinct[:: max(len(distinct) // 20, 1)]
    found: list[tuple[str, Array]] = []
    for form, order in _FORMATS.items():
        if 2 * pd.to_datetime(probe, format=form, errors="coerce").count() < (probe != "").sum():
            continue
        parsed = pd.to_datetime(distinct, format=form, errors="coerce")
        if "%y" in form:
            parsed = _in_one_run(parsed)
        moments = parsed.to_numpy("M8[us]")[coded.indices.to_numpy()] + clock
        if not any(np.array_equal(moments, other, equal_nan=True) for _, other in found):
            found.append((order, moments))
    fewest = min((np.isnat(moments).sum() for _, moments in found), default=0)
    return [reading for reading in found if np.isnat(reading[1]).sum() == fewest]


def _in_one_run(parsed: pd.Series) -> pd.Series:
    """Two-digit years turn from 2068 to 1969; move those after the longest break a century back."""
    years = np.unique(parsed.dropna().dt.year)
    if len(years) < 2 or np.diff(years).max() <= years[0] + 100 - years[-1]:
        return parsed
    late = parsed.dt.year > years[np.diff(years).argmax()]
    return parsed.mask(late, parsed - pd.DateOffset(years=100))


def _likeliest(readings: list[tuple[str, Array]], text: pa.Array, context: Context) -> Array:
    """The reading under which the dates are clearly the more evenly spaced."""
    if len(readings) == 1:
        return readings[0][1]

    def unevenness(moments: Array) -> float:
        steps = np.diff(np.unique(moments[~np.isnat(moments)])).astype(float)
        if not len(steps):
            return 0.0
        # Weekends and a few missing days count for little beside a jump of a month or a year.
        return float((np.log(steps / np.median(steps)).round() ** 2).sum())

    (order, best), (_, other) = sorted(readings, key=lambda one: unevenness(one[1]))[:2]
    found = context.first(text, (best != other) & ~np.isnat(best))
    if 2 * unevenness(best) > unevenness(other):
        raise ValueError(
            f"{found} could have the day or the month first; write the dates like 2024-01-31"
        )
    context.notes.append(f"{found} was read {order}, which spaces the dates evenly.")
    return best
