"""Lines that have another phase in each trial, as mains hum does.

Two series that carry one line predict each other, since together they show its phase better.
"""

import numpy as np
from scipy import fft
from scipy.special import fdtri

from whichway.analysis import trials
from whichway.analysis.clock import Times
from whichway.core.arrays import Array
from whichway.followup.spectral.evoked import within_trials
from whichway.followup.spectral.model import floored
from whichway.followup.spectral.screening import LEVEL
from whichway.followup.spectral.windows import Record, Windows

# In a shorter trial, a line cannot be told from a rhythm of the series' own.
_SHORTEST_TRIAL = 32
# A line stands so high above the spectrum at 2 and 3 cycles a trial from it. Steps are half that.
_HEIGHT, _NEIGHBOURS = 1.5, (4, 6)
# So many peaks are tried, each in a model of this order.
_MOST_TRIED, _ORDER = 6, 8


def find_line(
    values: Array, errors: Array, times: Times, known: list[float]
) -> tuple[float, Array] | None:
    """The frequency of the clearest new line, and what it adds to each series.

    Peaks are sought in the periodogram of each series' own `errors`. A sharp rhythm can make one
    too, but only without a line are the series better predicted.
    """
    if len(times.ends) < 2 or times.typical < _SHORTEST_TRIAL:
        return None
    frequencies, heights, least = _heights(errors, times)
    step, tried, misfit = frequencies[1] - frequencies[0], list(known), None
    for _ in range(_MOST_TRIED):
        for line in tried:
            heights[:, abs(frequencies - line) <= max(_NEIGHBOURS) * step] = 0
        series, place = np.unravel_index(heights.argmax(), heights.shape)
        if heights[series, place] <= least:
            break
        tried.append(_refined(values[series], times, frequencies[place], step))
        added = np.array([_line_in(one, times, tried[-1]) for one in values])
        misfit = _misfit(values, times) if misfit is None else misfit
        if misfit - _misfit(values - added, times) > (_HEIGHT - 1) * 2 * len(times.ends):
            return tried[-1], added
    return None


def _misfit(values: Array, times: Times) -> float:
    """Twice the negative log likelihood of a vector autoregression, but for a constant."""
    record, count = Record(values, times, None), len(values)
    lags = np.count_nonzero(record.room(_ORDER) > 3 * count * np.arange(1, _ORDER + 2)) - 1
    if lags < 1:
        return 0.0
    windows = Windows(record, int(lags))
    gram = floored(windows.gram)
    return len(windows.rows) * (
        np.linalg.slogdet(gram)[1] - np.linalg.slogdet(gram[count:, count:])[1]
    )


def _heights(errors: Array, times: Times) -> tuple[Array, Array, float]:
    """Frequencies, the power summed over trials beside its neighbours', and the least of a line."""
    used = np.flatnonzero(2 * times.lengths >= times.typical)
    length, reach = int(np.median(times.lengths[used])), max(_NEIGHBOURS)
    size = 2 * fft.next_fast_len(length, real=True)
    kept = np.arange(length) < times.lengths[used, None]
    rows = ((times.ends - times.lengths)[used, None] + np.arange(length))[kept]
    cut, power = np.zeros((len(used), size), errors.dtype), []
    for one in errors:
        if len(rows) == len(one) == kept.size:
            cut[:, :length] = one.reshape(kept.shape)
        else:
            cut[:, :length][kept] = one[rows]
        parts = fft.rfft(cut).view(cut.dtype)
        power.append(np.einsum("ij,ij->j", parts, parts).reshape(-1, 2).sum(axis=1))
    # The spectrum is mirrored at its end. At its start, a line would be a trial's level or trend.
    mirrored = np.pad(np.array(power, float), [(0, 0), (0, reach)], "reflect")
    places = np.arange(reach, size // 2 + 1)
    # The higher side counts, so a slope makes no peak.
    below, above = (sum(mirrored[:, places + way * k] for k in _NEIGHBOURS) for way in (-1, 1))
    heights = mirrored[:, places] / (np.maximum(below, above) + 1e-300) * len(_NEIGHBOURS)
    df = 2 * len(used)
    by_chance = fdtri(df, df * 2 * len(_NEIGHBOURS), 1 - LEVEL / heights.size)
    return places / size, heights, max(_HEIGHT, by_chance)


def _refined(values: Array, times: Times, frequency: float, slack: float) -> float:
    """The frequency nearby that explains most."""
    from scipy.optimize import minimize_scalar  # Slow to import.

    def left(tried: float) -> float:
        return float(np.nansum((values - _Wave(values, times, tried).fitted(values)) ** 2))

    bounds = frequency - slack, min(frequency + slack, 0.5)
    options = {"xatol": slack * 1e-4}
    return float(minimize_scalar(left, bounds=bounds, method="bounded", options=options).x)


def _line_in(values: Array, times: Times, frequency: float) -> Array:
    """What to take from a series so that its spectrum at a line is like that on either side.

    A bare notch would be a structure of its own, in which a target seems to predict its source. So
    it is filled from the next frequencies of other trials, which carry the links but no line.
    """
    wave = _Wave(values, times, frequency)
    left, step = values - wave.fitted(values), 1 / times.typical
    sides = [way for way in (-1, 1) if frequency + way * step < 0.5 - step / 2]
    counts = np.sqrt(np.bincount(times.trials, ~np.isnan(values)).clip(1))
    filling = sum(
        np.roll(_Wave(values, times, frequency + way * step).sizes(left) * counts, way, axis=1)
        for way in sides
    )
    return values - left - wave.drawn(filling / counts / np.sqrt(len(sides)))


class _Wave:
    """A cosine and a sine in each trial, beside its level, at the rows where `values` are known."""

    def __init__(self, values: Array, times: Times, frequency: float) -> None:
        wave = np.exp(2j * np.pi * frequency * np.arange(times.lengths.max()))[times.positions]
        parts = np.where(np.isnan(values), np.nan, [wave.real, wave.imag])
        self._columns = np.nan_to_num([one - trials.means(one, times.trials) for one in parts])
        self._times = times

    def sizes(self, values: Array) -> Array:
        return within_trials(self._columns, np.nan_to_num(values), self._times)[0]

    def drawn(self, sizes: Array) -> Array:
        return (np.repeat(sizes, self._times.lengths, axis=1) * self._columns).sum(axis=0)

    def fitted(self, values: Array) -> Array:
        return self.drawn(self.sizes(values))
