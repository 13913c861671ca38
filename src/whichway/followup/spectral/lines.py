"""Lines that have another phase in each trial, as mains hum does.

Two series that carry one line predict each other, since together they show its phase better.
"""

from collections.abc import Iterator

import numpy as np
from scipy import fft
from scipy.special import fdtri

from whichway.analysis import trials
from whichway.analysis.clock import Times
from whichway.core.arrays import Array
from whichway.followup.spectral.deviations import Own
from whichway.followup.spectral.model import Model
from whichway.followup.spectral.order import rows_needed
from whichway.followup.spectral.screening import LEVEL, Screen
from whichway.followup.spectral.windows import Record, Windows

# In a shorter trial, a line cannot be told from a rhythm of the series' own.
_SHORTEST_TRIAL = 16
# A line's root fades by less than e to this power in a trial.
_FADING = 3
# A line stands so high above the spectrum at 2 and 3 cycles a trial from it. Steps are half that.
_HEIGHT, _NEIGHBOURS = 1.5, (4, 6)
# So many peaks are tried, each in a model of this order and of so many more series.
_MOST_TRIED, _ORDER, _COMPARED, _DEVIATIONS = 6, 8, 3, 3


def find_line(values: Array, look: Screen, known: list[float]) -> tuple[float, Array] | None:
    """The frequency of the clearest new line, and what it adds to each series.

    A sharp rhythm can look like one too, but only without a line are the series better predicted.
    """
    times, tried = look.times, list(known)
    if len(times.ends) < 2 or times.typical < _SHORTEST_TRIAL:
        return None
    step = 0.5 / times.typical
    for series, frequency in _candidates(look, tried):
        tried.append(_refined(values[series], times, frequency, step))
        if _helps(values, series, times, [*known, tried[-1]]):
            return tried[-1], np.array([_line_in(one, times, tried[-1]) for one in values])
        if len(tried) == len(known) + _MOST_TRIED:
            break
    return None


def _candidates(look: Screen, tried: list[float]) -> Iterator[tuple[int, float]]:
    """Series and frequencies, apart from those in `tried`, which may grow meanwhile.

    A series' own autoregression cancels a strong line by a root that barely fades within a trial.
    A weaker one is a peak in the periodogram of its errors.
    """
    length, lags = look.times.typical, look.slopes.shape[1]
    apart = max(_NEIGHBOURS) / 2 / length
    companions = np.tile(np.eye(lags, k=-1), (len(look.slopes), 1, 1))
    companions[:, 0] = look.slopes
    roots = np.linalg.eigvals(companions).ravel()
    for place in np.argsort(-abs(roots), kind="stable").tolist():
        if abs(roots[place]) < 1 - _FADING / length:
            break
        frequency = abs(np.angle(roots[place])) / 2 / np.pi
        if frequency > 1 / length and all(abs(frequency - line) > apart for line in tried):
            yield place // lags, frequency
    frequencies, heights, least = _heights(look.errors, look.times)
    while True:
        for line in tried:
            heights[:, abs(frequencies - line) <= apart] = 0
        series, place = divmod(int(heights.argmax()), len(frequencies))
        if heights[series, place] <= least:
            return
        yield series, frequencies[place]


def _helps(values: Array, series: int, times: Times, lines: list[float]) -> bool:
    """Whether the last of `lines` lowers the errors of `series` and of those that have most of it.

    Twice the log likelihood must gain 1 a trial, and more than the rows that it costs could.
    """
    turns = np.exp(2j * np.pi * lines[-1] * np.arange(times.lengths.max()))[times.positions]
    starts = times.ends - times.lengths
    power = [
        (abs(np.add.reduceat(np.nan_to_num(one) * turns, starts)) ** 2).sum() for one in values
    ]
    chosen = sorted({series, *np.argsort(power)[-_COMPARED:].tolist()})
    record, count, own = Record(values[chosen], times, None), len(chosen), Own(True, tuple(lines))
    lags = np.arange(1, min(_ORDER, times.typical // 4) + 1)
    room = record.room(_ORDER + 2 * own.size)[lags + 2 * own.size]
    if not (order := int(np.count_nonzero(room > 3 * rows_needed(count, lags)))):
        return False
    without, within = (Windows(record, order, one) for one in (Own(True, own.lines[:-1]), own))
    a, b = (np.linalg.slogdet(Model(one, order, 0).covariance)[1] for one in (without, within))
    chance = _DEVIATIONS * np.sqrt(2 * count * (without.free - within.free))
    return bool(within.free * (a - b) > max(len(times.ends), chance))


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
    it is filled from the next frequencies of other trials, which carry the links but no line. That
    serves for choosing a model; the fit itself does without the line's frequency altogether.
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
        return _within_trials(self._columns, np.nan_to_num(values), self._times)

    def drawn(self, sizes: Array) -> Array:
        return (np.repeat(sizes, self._times.lengths, axis=1) * self._columns).sum(axis=0)

    def fitted(self, values: Array) -> Array:
        return self.drawn(self.sizes(values))


def _within_trials(columns: Array, values: Array, times: Times) -> Array:
    """Each column's slope in each trial, by least squares."""
    starts = times.ends - times.lengths
    grams = np.add.reduceat(columns[:, None] * columns, starts, axis=2).T
    products = np.add.reduceat(columns * values, starts, axis=1).T
    slopes = (np.linalg.pinv(grams, 1e-9, hermitian=True) @ products[..., None])[..., 0]
    return slopes.T
