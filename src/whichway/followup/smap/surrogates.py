"""Linear stand-ins for a whole recording, with its gaps, its trials, its trends and its cycles."""

from itertools import islice

import numpy as np
from scipy.special import ndtri

from whichway.analysis import patterns
from whichway.analysis.autoregression import SHORT_HISTORY, Lagged, z_scores
from whichway.analysis.background import find_clock
from whichway.analysis.clock import Clock, Times
from whichway.analysis.observations import grow_in_proportion
from whichway.core.arrays import Array
from whichway.followup import parts
from whichway.followup.smap import autoregression
from whichway.inference.design import FEWEST_ROWS
from whichway.inference.leastsquares import orthonormal, residual
from whichway.inference.nodes import CLIP

# A few shifts are events. More are the series' dynamics.
_MOST_SHIFTS = 5
# The search for a scale takes so many rounds, with at least so many draws behind its quantiles.
_ROUNDS, _DRAWS = 20, 4000


class Gaussian:
    """Every series' phases turned by the same random angles (Prichard and Theiler 1994).

    That keeps all auto- and cross-correlations in each trial. The phases are those of the errors
    of an `autoregression`, so trends, cycles and shifts stay as they are: with random phases a
    cycle would wander, and the real, steady one would stand out.
    """

    def __init__(self, channels: Array, times: Times) -> None:
        self._prepare(channels, times, _clock(channels, times))

    def _prepare(self, channels: Array, times: Times, columns: Array) -> None:
        self._gaps, self._parts = np.isnan(channels), []
        self._model = model = autoregression.fitted(channels, times, columns)
        for length in np.unique(times.lengths[times.lengths > 0]):
            places = times.ends[times.lengths == length, None] + np.arange(-length, 0)
            errors = model.errors[:, places[:, model.order :]]
            self._parts.append((places, np.fft.rfft(errors) if errors.size else None))

    def draw(self, random: np.random.Generator) -> Array:
        model, out = self._model, np.empty(self._gaps.shape)
        for places, spectrum in self._parts:
            inputs, length = model.forcing.take(places, axis=1), places.shape[1] - model.order
            if spectrum is not None:
                turns = np.exp(2j * np.pi * random.random(spectrum.shape[1:]))
                # The mean and the highest frequency have no phase.
                turns[:, 0] = 1
                if length % 2 == 0:
                    turns[:, -1] = np.sign(turns[:, -1].real)
                inputs[..., model.order :] += np.fft.irfft(spectrum * turns, length)
            out[:, places] = autoregression.driven(inputs, model.weights)
        out[self._gaps] = np.nan
        return out


class Logarithmic(Gaussian):
    """The same on the logarithms of positive `values`, with the result standardised as they are."""

    def __init__(self, values: Array, times: Times) -> None:
        logs = np.log(values)
        self._spreads = np.nanstd(logs, axis=1, keepdims=True)
        super().__init__(np.array([z_scores(line) for line in logs]), times)

    def draw(self, random: np.random.Generator) -> Array:
        logs = super().draw(random) * self._spreads
        return np.array([z_scores(np.exp(line - np.nanmax(line))) for line in logs])


class Transformed(Gaussian):
    """The same on each series' own Gaussian scale, mapped back by rank (Theiler et al. 1992).

    This is a linear process seen on another scale, as abundances are if their logarithms are one.
    """

    def __init__(self, channels: Array, times: Times) -> None:
        self._values, scores = np.sort(channels), np.full(channels.shape, np.nan)
        seen = ~np.isnan(channels)
        for line, known, out in zip(channels, seen, scores, strict=True):
            count = known.sum()
            out[known] = _by_rank(line[known], ndtri((np.arange(count) + 0.5) / count))
        columns = _clock(scores, times)
        if len(columns) > 1:
            for line, known in zip(scores, seen, strict=True):
                line[known] = _rescaled(line[known], orthonormal(columns[:, known]))
        self._prepare(scores, times, columns)

    def draw(self, random: np.random.Generator) -> Array:
        out = super().draw(random)
        np.put_along_axis(out, np.argsort(out), self._values, axis=1)
        return out


def both_kinds(values: Array, channels: Array, times: Times) -> tuple[Gaussian, Gaussian]:
    """On the scale that `analyse` would choose for the `values`, and on that of their ranks.

    Ranks alone would not serve for logarithms, as they make a smooth series rough.
    """
    logarithm = grow_in_proportion(list(values), times.positions)
    first = Logarithmic(values, times) if logarithm else Gaussian(channels, times)
    return first, Transformed(channels, times)


def _clock(channels: Array, times: Times) -> Array:
    """The constant, and the trends, cycles and shifts of level in any of the series."""

    def found(line: Array, shifts: int | None) -> Clock:
        settings = parts.settings(alpha=0.05, shifts=shifts)
        return find_clock(line, times, 1, curved=True, settings=settings, search=True)

    clock = Clock()
    for line in channels:
        own = found(line, None)
        if count := _shifts(line, times, own):
            own = found(line, count)
        clock = clock.joined(own, times.length)
    return times.columns(clock)


def _shifts(values: Array, times: Times, rival: Clock) -> int:
    """How many shifts of level describe a series better than its own past and the `rival` do."""
    lagged = Lagged(values, times.positions, SHORT_HISTORY)
    cuts = list(islice(patterns.splits(values), _MOST_SHIFTS))
    if not cuts or len(lagged.rows) < FEWEST_ROWS + len(cuts):
        return 0
    # With a square and a cube, the turns of a bistable system are no shifts.
    basis = lagged.basis(lagged.past[0].clip(-CLIP, CLIP) ** np.array([[2], [3]]))
    finder = patterns.Finder(times, lagged.rows, lagged.future, basis, Clock())
    return len(finder.shifts(cuts, rival))


def _by_rank(values: Array, quantiles: Array) -> Array:
    """The sorted `quantiles` in the order of `values`. Equal values share the mean of theirs."""
    _, levels, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray(np.add.reduceat(quantiles, counts.cumsum() - counts) / counts)[levels]


def _rescaled(scores: Array, basis: Array) -> Array:
    """The scale on which a series is its fit to `basis` plus Gaussian noise.

    A cycle plus noise is not Gaussian, so normal scores stretch the noise at its peaks. Each round
    gives the scores the quantiles of their own fit plus noise.
    """
    size = len(scores)
    noise = np.random.default_rng(0).normal(size=(-(-_DRAWS // size), size))
    for _ in range(_ROUNDS):
        left = residual(scores, basis)
        spread = np.sqrt(left @ left / max(size - len(basis), 1))
        pooled = np.sort(scores - left + spread * noise, axis=None)
        scores = _by_rank(scores, pooled.reshape(size, -1).mean(axis=1))
        scores /= scores.std() or 1
    return scores
