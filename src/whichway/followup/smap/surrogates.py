"""Linear stand-ins for a whole recording, with its gaps and its trials."""

import numpy as np

from whichway.core.arrays import Array


class Gaussian:
    """Every series' phases turned by the same random angles (Prichard and Theiler 1994).

    That keeps all auto- and cross-correlations, with any cycle or trend, in each trial.
    """

    def __init__(self, channels: Array, ends: Array) -> None:
        self._gaps = np.isnan(channels)
        starts = np.append(0, ends[:-1])
        lengths, filled = ends - starts, channels.copy()
        for line, gaps in zip(filled, self._gaps, strict=True):
            line[gaps] = np.interp(np.flatnonzero(gaps), np.flatnonzero(~gaps), line[~gaps])
        self._parts = []
        for length in np.unique(lengths[lengths > 0]):
            places = starts[lengths == length, None] + np.arange(length)
            ramp = _ramp(filled[:, places])
            self._parts.append((places, ramp, np.fft.rfft(filled[:, places] - ramp)))

    def draw(self, random: np.random.Generator) -> Array:
        out = np.empty(self._gaps.shape)
        for places, ramp, spectrum in self._parts:
            length = places.shape[1]
            turns = np.exp(2j * np.pi * random.random(spectrum.shape[1:]))
            # The mean and the highest frequency have no phase.
            turns[:, 0] = 1
            if length % 2 == 0:
                turns[:, -1] = np.sign(turns[:, -1].real)
            out[:, places] = np.fft.irfft(spectrum * turns, length) + ramp
        out[self._gaps] = np.nan
        return out


class Transformed(Gaussian):
    """The same for the series' normal scores, mapped back to their values (Theiler et al. 1992).

    This is a linear process seen on another scale, as abundances are if their logarithms are one.
    """

    def __init__(self, channels: Array, ends: Array) -> None:
        from scipy.special import ndtri

        self._values, scores = np.sort(channels), np.full(channels.shape, np.nan)
        for line, values, out in zip(channels, self._values, scores, strict=True):
            seen = ~np.isnan(line)
            ranks = sum(np.searchsorted(values, line[seen], side) for side in ("left", "right"))
            out[seen] = ndtri(ranks / (2 * seen.sum()))
        super().__init__(scores, ends)

    def draw(self, random: np.random.Generator) -> Array:
        out = super().draw(random)
        np.put_along_axis(out, np.argsort(out), self._values, axis=1)
        return out


def _ramp(trials: Array) -> Array:
    """The line to set aside in each `trials[channel, trial]`, so that its ends meet.

    A transform takes a trial as a loop, and would spread a jump between its ends over all of it as
    noise. The line removes the share r² of the jump, where r is the correlation of successive
    samples. What is left is no larger than an ordinary step.
    """
    centred = trials - trials.mean(axis=2, keepdims=True)
    steps, variance = np.diff(centred) ** 2, (centred**2).sum(axis=(1, 2))
    r = 1 - steps.sum(axis=(1, 2)) / np.maximum(2 * variance, np.finfo(float).tiny)
    jumps = (trials[..., -1] - trials[..., 0]) * np.maximum(r, 0)[:, None] ** 2
    return np.asarray(jumps[..., None] * np.linspace(-0.5, 0.5, trials.shape[2]))
