"""From whatever a caller passes to checked, scaled copies: float arrays of channels by time."""

import zlib
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from whichway.core import checks
from whichway.core.arrays import Array
from whichway.core.compiled import kernel

SeriesLike: TypeAlias = ArrayLike | Sequence[ArrayLike]
"""A series, an array of time by channels, or a list of either with one entry for each trial."""

# Squared distances between larger values would overflow.
_LARGEST = 1e140


class Surrogates:
    """In place of x: rearrangements of one series, with its gaps, whose x → y go into `values`.

    An index that declares `batches` checks its options and prepares y once for all of them.
    """

    def __init__(self, series: Sequence[SeriesLike]) -> None:
        self.series, self.values = series, list[float]()


def is_trials(data: Any) -> bool:
    """Whether `data` is a list of series, rather than a series."""
    return isinstance(data, list | tuple) and len(data) > 0 and np.ndim(data[0]) > 0


def as_channels(name: str, data: Any) -> tuple[Array, tuple[int, ...]]:
    """Return `data` as channels by time, its trials end to end, and the trials' lengths."""
    parts = [_numbers(name, part) for part in (data if is_trials(data) else [data])]
    if len({len(part) for part in parts}) > 1:
        raise ValueError(f"the trials of {name} differ in their number of channels")
    channels, longest = len(parts[0]), max(part.shape[1] for part in parts)
    if channels > max(longest, 1):
        raise ValueError(
            f"{name} has {channels} channels of {longest} samples. An array is time by channels; "
            f"if its rows are trials, pass list({name}), and if they are channels, {name}.T"
        )
    values = parts[0] if len(parts) == 1 else np.concatenate(parts, axis=1)
    return values, tuple(part.shape[1] for part in parts)


def as_trials(name: str, data: Any) -> list[Array]:
    """Return `data` as a list of trials, each a series or time by channels."""
    values, lengths = as_channels(name, data)
    return np.split(values[0] if len(values) == 1 else values.T, np.cumsum(lengths)[:-1])


def _numbers(name: str, data: Any) -> Array:
    if hasattr(data, "mask") and isinstance(data, np.ma.MaskedArray):
        data = np.ma.filled(data.astype(float), np.nan)
    try:
        raw = np.asarray(data)
        if raw.dtype == object and hasattr(data, "fillna"):
            # pandas' nullable types have a missing value that is not a float.
            raw = np.where(np.asarray(data.isna()), np.nan, raw)
        if raw.dtype.kind not in "fiubO":
            raise TypeError(f"its values are of type {raw.dtype}")
        values = raw.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold real numbers: {error}") from None
    if values.ndim not in (1, 2) or values.shape[1:] == (0,):
        raise ValueError(f"{name} must be a series or time by channels, not of shape {raw.shape}")
    # A writable array always has the same compiled type, and `_scale` only reads it.
    values = np.ascontiguousarray(values[None] if values.ndim == 1 else values.T)
    return values if values.flags.writeable else values.copy()


def prepare(
    name: str, values: Array, standardise: bool, jitter: float, seed: int, out: Array
) -> bool:
    """Fill `out` with `values` scaled, and with noise of `jitter` standard deviations added.

    Returns whether scaling was asked for and no channel varies.
    """
    spreads = np.empty(len(values))
    largest = _scale(values, checks.flag("standardise", standardise), jitter > 0, out, spreads)
    if largest == np.inf:
        where = np.isinf(values).any(axis=0).argmax()
        raise ValueError(f"{name} is infinite at position {where}; mark a missing value with NaN")
    if largest > _LARGEST and not standardise:
        raise ValueError(f"{name} has values beyond {_LARGEST:g}; rescale or standardise it")
    if jitter:
        noise = own_noise(values, seed)
        noise *= jitter * spreads[:, None]
        out += noise
    return standardise and values.shape[1] > 1 and not any(spreads.tolist())


def standardised(values: Array, rows: Array, flat: float = 1e-12) -> Array:
    """Scale columns by their `rows`. One whose standard deviation is at most `flat` becomes 0."""
    seen = values[rows] if len(values[rows]) else np.zeros(1)
    # Rounding in the mean can give a constant a standard deviation above 0.
    spread = seen.std(axis=0) * (np.ptp(seen, axis=0) > 0)
    return (values - seen.mean(axis=0)) / np.where(spread > flat, spread, np.inf)


def own_noise(values: Array, seed: int) -> Array:
    """Standard normal noise, seeded also by the ups and downs of `values`.

    A series thus gets the same noise in either argument position and in any units, and different
    series get different noise.
    """
    shape = zlib.crc32(np.packbits(values[..., 1:] > values[..., :-1]).tobytes())
    random = np.random.Generator(np.random.PCG64(np.array([seed, shape], np.uint32)))
    return np.asarray(random.standard_normal(values.shape))


@kernel
def _scale(
    values: Array, standardise: bool, spread_wanted: bool, out: Array, spreads: Array
) -> float:
    """Fill `out` and its standard deviations, skipping NaN. Returns the largest magnitude."""
    largest = 0.0
    for channel in range(len(values)):
        line = values[channel]
        low, high, count = np.inf, -np.inf, 0
        for t in range(len(line)):
            value = line[t]
            low, high = value if value < low else low, value if value > high else high
            count += value == value
        size = (-low if -low > high else high) if count else 0.0
        largest = size if size > largest else largest
        # Working in units of the largest value keeps squares in range.
        unit = 1 / size if size > 1e-300 else 1.0
        mean = square = 0.0
        summed = len(line) if standardise or spread_wanted else 0
        for t in range(summed):
            value = line[t]
            mean += value * unit if value == value else 0.0
        mean /= count
        for t in range(summed):
            apart = line[t] * unit - mean
            square += apart * apart if apart == apart else 0.0
        deviation = np.sqrt(square / count) if low < high else 0.0
        factor = 1 / deviation if deviation else 0.0
        spreads[channel] = (1.0 if deviation else 0.0) if standardise else deviation / unit
        for t in range(len(line)):
            out[channel, t] = (line[t] * unit - mean) * factor if standardise else line[t]
    return largest
