"""Lines that have another phase in each trial, as mains hum does.

Two series that carry one line predict each other, since together they show its phase better.
"""

import numpy as np
from scipy import fft

from whichway.analysis import trials
from whichway.analysis.clock import Times
from whichway.core.arrays import Array
from whichway.followup.spectral.screening import LEVEL
from whichway.inference.leastsquares import f_test

# In a shorter trial, a line cannot be told from a rhythm of the series' own.
_SHORTEST_TRIAL = 32
# A line stands so high above the spectrum at 2 and 3 cycles a trial from it. Steps are half that.
_HEIGHT, _NEIGHBOURS = 1.5, (4, 6)


def find_line(values: Array, errors: Array, times: Times) -> float | None:
    """The frequency of the clearest narrow peak in the errors' periodogram, summed over trials."""
    if len(times.ends) < 2 or times.typical < _SHORTEST_TRIAL:
        return None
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
    # The higher side counts, so neither a slope nor the notch of an earlier line makes a peak.
    below, above = (
        sum(mirrored[:, places + way * step] for step in _NEIGHBOURS) for way in (-1, 1)
    )
    heights = mirrored[:, places] / (np.maximum(below, above) + 1e-300) * len(_NEIGHBOURS)
    series, place = np.unravel_index(heights.argmax(), heights.shape)
    height, df = heights[series, place], 2 * len(used)
    p = f_test(height, 2 * len(_NEIGHBOURS), df, df * (1 + 2 * len(_NEIGHBOURS)))
    if height < _HEIGHT or p * heights.size > LEVEL:
        return None
    return _refined(values[series], times, places[place] / size, 1 / size)


def _refined(values: Array, times: Times, frequency: float, slack: float) -> float:
    """The frequency nearby that explains most."""
    from scipy.optimize import minimize_scalar  # Slow to import.

    def left(tried: float) -> float:
        return float(np.nansum((values - fitted_line(values[None], times, tried)) ** 2))

    bounds = frequency - slack, min(frequency + slack, 0.5)
    options = {"xatol": slack * 1e-4}
    return float(minimize_scalar(left, bounds=bounds, method="bounded", options=options).x)


def fitted_line(values: Array, times: Times, frequency: float) -> Array:
    """For each series, the wave that fits each trial best beside a level."""
    wave = np.exp(2j * np.pi * frequency * np.arange(times.lengths.max()))[times.positions]
    starts, out, pattern = times.ends - times.lengths, np.empty(values.shape), None
    for i, series in enumerate(values):
        seen = ~np.isnan(series)
        if pattern is None or (seen != pattern).any():
            pattern, parts = seen, np.where(seen, [wave.real, wave.imag], np.nan)
            columns = np.nan_to_num([one - trials.means(one, times.trials) for one in parts])
            grams = np.add.reduceat(columns[:, None] * columns, starts, axis=2).T
            inverses = np.linalg.pinv(grams, 1e-9, hermitian=True)
        products = np.add.reduceat(columns * np.where(seen, series, 0), starts, axis=1)
        slopes = np.einsum("kij,jk->ik", inverses, products)
        out[i] = (np.repeat(slopes, times.lengths, axis=1) * columns).sum(axis=0)
    return out
