"""Choices about the time axis: which rows to keep, and which delays to try."""

import numpy as np

from whichway.analysis.autoregression import Lagged
from whichway.analysis.clock import Times
from whichway.analysis.settings import Settings
from whichway.core.arrays import Array

# Thinning must leave this many rows in all, and in a typical trial.
_FEWEST_THINNED_ROWS, _SHORTEST_THINNED_TRIAL = 200, 50
# A series is oversampled if three lags miss less than the first share of its spread. It is thinned
# until they miss the second, for a delay cannot be told from its neighbours before that.
_OVERSAMPLED, _ROUGH = 0.05, 0.25
# The scan reaches 1.5 √n, between these: a longer record has the power to spare.
_USUAL_DELAY, _LONGEST_DELAY = 20, 100


def thin(times: Times, stride: int) -> tuple[Array, Array]:
    """Every `stride`-th row of each trial, and where the trials then end."""
    return np.flatnonzero(times.positions % stride == 0), np.cumsum(-(-times.lengths // stride))


def stride(series: list[Array], times: Times, settings: Settings) -> int:
    """The least thinning after which some series is no longer a smooth curve.

    From one sample of a smooth curve to the next there is nothing left for a source to predict
    but the error of the interpolation. A length that the user gave in rows rules thinning out.
    """
    if settings.stride or settings.delay or settings.history or settings.source_history:
        return settings.stride or 1

    def smooth(values: Array, step: int) -> bool:
        rows = thin(times, step)[0]
        lagged = Lagged(values[rows], times.positions[rows] // step, 3)
        if len(lagged.rows) < _SHORTEST_THINNED_TRIAL:
            return False
        # A trend is smooth too, but not its changes. No glitch may pass for roughness.
        errors = np.sort(lagged.left() ** 2)
        error = errors[: len(errors) - len(errors) // 200].mean()
        share = _OVERSAMPLED if step == 1 else _ROUGH
        changes = (lagged.future - lagged.past[0]).var()
        return bool(error < min(share**2 * lagged.future.var(), changes / 5))

    most = min(times.length // _FEWEST_THINNED_ROWS, times.typical // _SHORTEST_THINNED_TRIAL)
    most, step = min(most, settings.max_delay or most), 1
    while (following := max(step + 1, round(step * 2**0.5))) <= most and series:
        if not all(smooth(values, step) for values in series):
            break
        step = following
    return step


def usual_delays(times: Times) -> range:
    """As many delays as the record and its trials can spare, in kept rows."""
    reach = np.clip(1.5 * times.length**0.5, _USUAL_DELAY, _LONGEST_DELAY)
    return range(1, max(min(int(reach), times.typical // 4, times.length // 8), 1) + 1)


def delays(times: Times, step: int, settings: Settings) -> range:
    """The delays to try for a source, in kept rows."""
    if not (longest := settings.delay or settings.max_delay):
        return usual_delays(times)
    if longest // step >= times.lengths.max():
        name = "delay" if settings.delay else "max_delay"
        raise ValueError(f"{name} is {longest}, but the longest run of rows is not that long")
    return range(longest // step if settings.delay else 1, longest // step + 1)
