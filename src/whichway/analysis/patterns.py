"""Functions of time alone that a series might follow: trends, level shifts and seasons.

Each search yields candidates, simplest first; `adjust` decides which are real.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre
from scipy.ndimage import median_filter

from whichway.core.arrays import Array

_SHORTEST_LEVEL = 10
_FEWEST_CYCLES = 4


class Pattern(NamedTuple):
    """A fitted function of time, the parameters that it used up, and where it jumps."""

    label: str
    fitted: Array
    cost: float
    jumps: tuple[int, ...] = ()


def _regress(values: Array, design: Array) -> Array:
    seen = ~np.isnan(values)
    known = design[seen]
    return design @ np.linalg.lstsq(known.T @ known, known.T @ values[seen])[0]


def _means(values: Array, groups: Array) -> Array:
    seen, size = ~np.isnan(values), groups.max() + 1
    counts = np.bincount(groups[seen], minlength=size)
    return (np.bincount(groups[seen], values[seen], size) / np.maximum(counts, 1))[groups]


def trend(values: Array, times: Array, degree: int) -> Pattern:
    """A polynomial in `times`."""
    design = legendre.legvander(2 * times / max(times.max(), 1) - 1, degree)
    label = "a linear trend" if degree == 1 else f"a trend of degree {degree}"
    return Pattern(label, _regress(values, design), degree + 1)


def trial_means(values: Array, trials: Array) -> Pattern:
    """One level for each trial."""
    # The trials are given, not searched for, so their levels come cheap.
    return Pattern("each trial's mean", _means(values, trials), 0.4 * trials.max())


def trial_profile(values: Array, positions: Array) -> Pattern:
    """One course that every trial follows from its start."""
    return Pattern(
        "the course that all trials share", _means(values, positions), 0.3 * positions.max()
    )


def level_shifts(values: Array, most: int) -> Iterator[Pattern]:
    """One shift, then two, and so on: each splits the level that gains most by it."""
    seen = np.flatnonzero(~np.isnan(values))
    sums = np.concatenate([[0], np.cumsum(values[seen])])

    def best_split(start: int, stop: int) -> tuple[float, int]:
        cuts = np.arange(start + _SHORTEST_LEVEL, stop - _SHORTEST_LEVEL + 1)
        if not len(cuts):
            return 0.0, start
        share = (cuts - start) / (stop - start)
        excess = sums[cuts] - sums[start] - share * (sums[stop] - sums[start])
        gains = excess**2 / (share * (stop - cuts))
        return gains.max(), cuts[gains.argmax()]

    splits = {(0, len(seen)): best_split(0, len(seen))}
    for count in range(1, most + 1):
        start, stop = max(splits, key=splits.__getitem__)
        gain, cut = splits.pop((start, stop))
        if not gain:
            return
        splits |= {span: best_split(*span) for span in ((start, cut), (cut, stop))}
        jumps = sorted(int(seen[begin]) for begin, _ in splits if begin)
        levels = _means(values, np.searchsorted(jumps, np.arange(len(values)), side="right"))
        label = "a level shift" if count == 1 else f"{count} level shifts"
        yield Pattern(label, levels, 2.3 * count, tuple(jumps))


def season(values: Array, period: float, harmonics: int | None = None) -> Pattern:
    """A cycle of `period` steps: its first `harmonics`, or by default any shape."""
    label, times = f"a cycle of {period:.4g} steps", np.arange(len(values))
    if harmonics is None and period == round(period):
        return Pattern(label, _means(values, times % round(period)), 1 + period / 2)
    waves = _waves(times, period, harmonics or min(int(period // 2), 6))
    return Pattern(label, _regress(values, waves), 1.5 + waves.shape[1])


def _waves(times: Array, period: float, harmonics: int) -> Array:
    angles = np.outer(times, 2 * np.pi / period * np.arange(1, harmonics + 1))
    return np.hstack([np.cos(angles), np.sin(angles)])


def seasons(values: Array) -> Iterator[Pattern]:
    """Cycles that fit the spectral line that stands highest above its surroundings."""
    size, padding = len(values), 8
    if size < 6 * _FEWEST_CYCLES:
        return
    power = abs(np.fft.rfft(np.nan_to_num(values - np.nanmean(values)), padding * size)) ** 2
    around = median_filter(power[::padding], 31, mode="mirror").repeat(padding)[: len(power)]
    crests = np.flatnonzero(np.diff(np.sign(np.diff(power, prepend=0, append=0))) < 0)
    crests = crests[crests >= padding * _FEWEST_CYCLES]
    if not len(crests):
        return
    # The side lobes of a strong line stand out too, so take the strongest of the outstanding.
    heights = power[crests] / (around[crests] + 1e-300)
    peak = crests[np.argmax(power[crests] * (heights >= min(heights.max(), 25)))]
    period = padding * size / (peak + _crest_offset(power, peak))
    yield season(values, period, 1)
    waves = _waves(np.arange(size), period, 1)
    growing = np.hstack([waves, waves * np.linspace(-1, 1, size)[:, None]])
    yield Pattern(f"a changing cycle of {period:.4g} steps", _regress(values, growing), 5)
    # The line may be an overtone of a whole number of steps.
    for overtone in range(1, 7):
        whole = round(overtone * period)
        if whole * _FEWEST_CYCLES <= size and abs(overtone / whole - 1 / period) < 0.5 / size:
            yield season(values, whole)
            yield season(values, whole / overtone, 1)._replace(
                cost=2.2 if whole <= 24 and overtone == 1 else 3.2
            )


def _crest_offset(power: Array, peak: int) -> float:
    """Where the parabola through a crest and its neighbours has its top."""
    if peak + 1 == len(power):
        return 0.0
    left, top, right = power[peak - 1 : peak + 2]
    return float((left - right) / (2 * (left - 2 * top + right)))
