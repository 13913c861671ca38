"""From what a caller passes to checked copies, with each series' states numbered from 0."""

import numbers
import sys
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn, TypeAlias

import numpy as np

from whichway.core.arrays import Array
from whichway.core.series import SeriesLike, is_trials
from whichway.discrete import _loops

Condition: TypeAlias = SeriesLike | Mapping[Any, SeriesLike] | None
"""One process to condition on, or several by name."""

SOURCE, TARGET, FIRST_CONDITION = range(3)
_BYTE = 256
_EXACT = 2**62


@dataclass(frozen=True)
class States:
    """The source, the target and any conditions, with their trials end to end.

    Attributes
    ----------
    codes
        Series by time. `values[series][code]` is the state that a code stands for.
    missing
        Of the same shape, or None if no sample is missing. The code there means nothing.
    ends
        Where each trial ends.
    conditions
        The conditions' names. A lone one that was not in a mapping has the name None.
    """

    codes: Array
    values: list[Array]
    missing: Array | None
    ends: Array
    conditions: list[Hashable]

    @property
    def sizes(self) -> list[int]:
        return [max(len(values), 1) for values in self.values]

    @property
    def lengths(self) -> Array:
        lengths = self.ends.copy()
        lengths[1:] -= self.ends[:-1]
        return lengths

    @property
    def titles(self) -> list[str]:
        return ["source", "target", *map(_title, self.conditions)]


def _title(condition: Hashable) -> str:
    return "condition" if condition is None else f"condition {condition}"


def encode(source: SeriesLike, target: SeriesLike, condition: Condition = None) -> States:
    """Check the series and number their states, in ascending order."""
    named: dict[Hashable, Any] = {} if condition is None else {None: condition}
    if isinstance(condition, Mapping) or hasattr(condition, "columns"):
        named = dict(named[None])
        if not named:
            raise ValueError("condition is empty; leave it out to condition on nothing")
    titles = ["source", "target", *map(_title, named)]
    series = [_joined(*one) for one in zip(titles, [source, target, *named.values()], strict=True)]
    lengths = series[SOURCE][2]
    for title, (_, _, own) in zip(titles, series, strict=True):
        _check_lengths(title, own, lengths)

    codes, values = np.empty((len(series), sum(lengths)), np.uint8), []
    missing = None
    for place, (samples, gaps, _) in enumerate(series):
        if gaps is not None:
            missing = np.zeros(codes.shape, bool) if missing is None else missing
            missing[place] = gaps
        if not len(samples) or (gaps is not None and gaps.all()):
            states, codes[place] = np.empty(0, np.int64), 0
        elif (few := _number_few(samples, codes[place])) is not None:
            states = few
        else:
            states, numbered = _number_many(samples)
            codes = codes.astype(np.int32, copy=False) if len(states) > _BYTE else codes
            codes[place] = numbered
        values.append(states)
    return States(codes, values, missing, np.array(lengths).cumsum(), list(named))


def _check_lengths(title: str, own: list[int], wanted: list[int]) -> None:
    if len(own) != len(wanted):
        raise ValueError(f"source has {len(wanted)} trial(s) and {title} has {len(own)}")
    for trial, (mine, theirs) in enumerate(zip(own, wanted, strict=True)):
        if mine != theirs:
            where = f" in trial {trial}" if len(own) > 1 else ""
            raise ValueError(f"the lengths differ{where}: source has {theirs} and {title} {mine}")


def _joined(title: str, data: Any) -> tuple[Array, Array | None, list[int]]:
    """The trials end to end, where they are missing, and their lengths."""
    if not is_trials(data):
        parts = [_whole_numbers(title, data)]
    else:
        parts = [_whole_numbers(f"trial {i} of {title}", part) for i, part in enumerate(data)]
    lengths = [len(part) for part, _ in parts]
    samples, gaps = parts[0]
    if len(parts) > 1:
        samples = np.concatenate([part for part, _ in parts])
        if any(own is not None for _, own in parts):
            flags = [np.zeros(len(part), bool) if own is None else own for part, own in parts]
            gaps = np.concatenate(flags)
    if gaps is not None:
        # A state that does occur stands in, so that the gaps add none.
        samples = np.where(gaps, samples[gaps.argmin()], samples)
    return samples, gaps, lengths


def _whole_numbers(title: str, data: Any) -> tuple[Array, Array | None]:
    """One trial as integers, and where it is missing."""
    try:
        raw = np.asarray(data)
    except ValueError:
        raise ValueError(f"{title} must be one series, or a list of one for each trial") from None
    if raw.ndim != 1:
        raise ValueError(
            f"{title} must be one series, not of shape {raw.shape}; "
            "give trials as a list, and several conditions as a mapping"
        )
    gaps = None
    if hasattr(data, "mask") and isinstance(data, np.ma.MaskedArray):
        gaps = np.ma.getmaskarray(data)
        raw = np.where(gaps, np.zeros((), raw.dtype), raw)
    absent = None
    if raw.dtype.kind not in "biuf":
        # NumPy turns every entry of a list into text if one is.
        raw, absent = _from_objects(title, data if isinstance(data, list | tuple) else raw)
    elif raw.dtype.kind == "f":
        raw, absent = _from_floats(title, raw)
    elif raw.dtype.kind == "u" and raw.itemsize == 8:
        raw = raw.astype(np.int64 if raw.max(initial=0) < _EXACT else object)
    if absent is not None:
        gaps = absent if gaps is None else gaps | absent
    return raw, gaps if gaps is not None and gaps.any() else None


def _from_floats(title: str, raw: Array) -> tuple[Array, Array | None]:
    whole = np.empty(len(raw), np.int32)
    absent, others = _loops.integers(np.ascontiguousarray(raw, np.float64), whole)
    if not others:
        return whole, np.isnan(raw) if absent else None
    if (wrong := not_whole(raw)).any():
        _refuse(title, raw[wrong.argmax()], int(wrong.argmax()))
    gaps = np.isnan(raw)
    if np.nanmax(abs(raw)) < _EXACT:
        return np.where(gaps, 0, raw).astype(np.int64), gaps
    return _from_objects(title, raw.tolist())


def not_whole(values: Array) -> Array:
    """Where floats are neither whole numbers nor NaN."""
    return (np.floor(values) < values) | np.isinf(values)


def _from_objects(title: str, items: Any) -> tuple[Array, Array]:
    absent = getattr(sys.modules.get("pandas"), "NA", None)
    states, gaps = [0] * len(items), np.zeros(len(items), bool)
    for position, item in enumerate(items):
        real = isinstance(item, numbers.Real | np.bool_) and not isinstance(item, np.timedelta64)
        if item is None or item is absent or (real and item != item):
            gaps[position] = True
        elif real and item not in (np.inf, -np.inf) and item == int(item):
            states[position] = int(item)
        else:
            _refuse(title, item, position)
    fits = max(map(abs, states), default=0) < _EXACT
    return np.array(states, np.int64 if fits else object), gaps


def _refuse(title: str, value: Any, position: int) -> NoReturn:
    shown = repr(str(value)) if isinstance(value, str) else str(value)
    raise ValueError(
        f"{title} has {shown[:40]} at position {position}, which is not a whole number. "
        "Nothing is binned or rounded: code the states as integers, with NaN for a missing sample"
    )


def _number_few(samples: Array, out: Array) -> Array | None:
    """The states, with their codes in `out`, if they lie within 64 of each other."""
    if samples.dtype == object:
        return None
    # Two compiled versions are enough.
    kind = np.int32 if np.can_cast(samples.dtype, np.int32) else np.int64
    low, high, seen = _loops.narrow(np.ascontiguousarray(samples, kind), out)
    if high - low >= 64:
        return None
    states = np.array([state for state in range(low, high + 1) if seen >> (state & 63) & 1])
    if low or len(states) <= high:
        table = np.zeros(_BYTE, np.uint8)
        table[states % _BYTE] = np.arange(len(states))
        _loops.recode(out, table)
    return states


def _number_many(samples: Array) -> tuple[Array, Array]:
    """The states and the codes, however many and far apart they are."""
    low, high = int(samples.min()), int(samples.max())
    if samples.dtype != object and high - low <= 4 * len(samples):
        offsets, seen = samples.astype(np.int64) - low, np.zeros(high - low + 1, bool)
        seen[offsets] = True
        return np.flatnonzero(seen) + low, (seen.cumsum(dtype=np.int32) - 1)[offsets]
    ordered = np.sort(samples)
    states = ordered[np.append(True, ordered[1:] != ordered[:-1])]
    return states, np.searchsorted(states, samples)
