"""Linear stand-ins for a whole recording, with its gaps, its trials, its trends and its cycles."""

from dataclasses import fields
from typing import Any

import numpy as np
from scipy.special import ndtri

from whichway.analysis.background import find_clock
from whichway.analysis.clock import Clock, Times
from whichway.analysis.settings import Settings
from whichway.core.arrays import Array
from whichway.inference.leastsquares import orthonormal, residual

_OPEN: dict[str, Any] = dict.fromkeys(field.name for field in fields(Settings))
_OPEN |= {"alpha": 0.05, "surrogates": 199, "seed": 0, "control": "fdr", "pairwise": False}
# The search for a scale takes so many rounds, with at least so many draws behind its quantiles.
_ROUNDS, _DRAWS = 20, 4000


class Gaussian:
    """Every series' phases turned by the same random angles (Prichard and Theiler 1994).

    That keeps all auto- and cross-correlations in each trial. Trends and cycles stay as they are:
    with random phases a cycle's amplitude would wander, and the real, steady one would stand out.
    """

    def __init__(self, channels: Array, times: Times) -> None:
        self._prepare(channels, times, _clock(channels, times))

    def _prepare(self, channels: Array, times: Times, columns: Array) -> None:
        left: Array = np.empty(channels.shape)
        for line, out in zip(channels, left, strict=True):
            seen = np.flatnonzero(~np.isnan(line))
            known = residual(line[seen], orthonormal(columns[:, seen]))
            out[:] = np.interp(times.steps, seen, known)
        # This is NaN in the gaps, and so puts them back.
        self._clocked, self._parts = channels - left, []
        for length in np.unique(times.lengths[times.lengths > 0]):
            places = times.ends[times.lengths == length, None] + np.arange(-length, 0)
            ramp = _ramp(left[:, places])
            self._parts.append((places, ramp, np.fft.rfft(left[:, places] - ramp)))

    def draw(self, random: np.random.Generator) -> Array:
        out = self._clocked.copy()
        for places, ramp, spectrum in self._parts:
            length = places.shape[1]
            turns = np.exp(2j * np.pi * random.random(spectrum.shape[1:]))
            # The mean and the highest frequency have no phase.
            turns[:, 0] = 1
            if length % 2 == 0:
                turns[:, -1] = np.sign(turns[:, -1].real)
            out[:, places] += np.fft.irfft(spectrum * turns, length) + ramp
        return np.asarray(out)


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


def _clock(channels: Array, times: Times) -> Array:
    """The constant, and the trends and cycles that `analyse` would find in any of the series."""
    clock = Clock()
    for line in channels:
        found = find_clock(line, times, 1, curved=True, settings=Settings(**_OPEN), search=True)
        clock = clock.joined(found, times.length)
    return times.columns(clock)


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
