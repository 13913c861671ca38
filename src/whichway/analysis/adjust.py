"""Taking out what follows the clock, and could pass for a link to any other series that does."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from whichway.analysis import autoregression, levels, patterns
from whichway.analysis.patterns import Pattern
from whichway.analysis.settings import FEWEST_ROWS, Settings
from whichway.core.arrays import Array
from whichway.core.embedding import trial_of

_MOST_PATTERNS = 10
_DEGREES = (1, 2, 3, 5, 8, 12)
_MOST_SHIFTS = 30
# What is left of a series that is only trend and season.
_NOTHING_LEFT = 1e-4


class Adjusted(NamedTuple):
    """A standardised series, what was taken out of it in the same units, and how."""

    values: Array
    removed: Array
    patterns: list[Pattern]
    logarithm: bool
    own_levels: bool
    """Whether the means of short trials were taken out; see `levels`."""
    exhausted: bool
    """Whether trends and cycles were all there was."""


def standardised(values: Array) -> Array:
    """With mean 0 and, unless it is constant, standard deviation 1."""
    values = values / (np.nanmax(abs(values)) or 1)
    return (values - np.nanmean(values)) / (np.nanstd(values) or 1)


def _grows_in_proportion(values: Array, ends: Array, most: int) -> bool:
    """Whether a slow, positive series is far better predicted on a log scale (Box and Cox 1964)."""
    if not 0 < 1.5 * np.nanmin(values) < np.nanmax(values):
        return False
    logs = np.log(values) - np.nanmean(np.log(values))
    plain, logged = (autoregression.fit(v, ends, most) for v in (np.exp(logs), logs))
    slow = logged.variance < 0.2 * np.nanvar(logs)
    return bool(slow and plain.n * np.log(plain.variance / logged.variance) > 20)


def adjust(values: Array, ends: Array, settings: Settings) -> Adjusted:
    """Remove patterns for as long as one pays for its parameters.

    A pattern is judged by how much it helps an autoregression to predict the series (Schwarz's
    criterion), so the drift of a random walk, which helps nothing, is not taken for a trend.
    """
    most, logarithm = autoregression.longest_order(values, ends, 6), settings.logarithm
    if logarithm is None:
        logarithm = _grows_in_proportion(values, ends, most)
    logarithm = bool(logarithm and np.nanmin(values) > 0)
    values, times = standardised(np.log(values) if logarithm else values), np.arange(len(values))
    chosen: list[Pattern] = []

    def remove(pattern: Pattern) -> None:
        nonlocal values
        values = values - pattern.fitted
        chosen.append(pattern)

    def score(candidate: Array, cost: float) -> float:
        order, variance, n = autoregression.fit(candidate, ends, most)
        return float(n * np.log(variance + 1e-300) + 2 * order + cost * np.log(max(n, 2)))

    own_levels = settings.shifts is None and levels.matter(ends) and levels.differ(values, ends)
    if own_levels:
        remove(patterns.trial_means(values, trial_of(times, ends)))
    if settings.trend:
        remove(patterns.trend(values, times, settings.trend))
    if settings.season:
        if 2 * settings.season > len(values) * (settings.stride or 1):
            raise ValueError(
                f"season is {settings.season:g}, but the data hold under two such cycles"
            )
        remove(patterns.season(values, settings.season / (settings.stride or 1)))
    if settings.shifts:
        for pattern in list(patterns.level_shifts(values, settings.shifts))[-1:]:
            remove(pattern)
    enough = autoregression.own_rows(values, ends, most).n >= FEWEST_ROWS
    while enough and len(chosen) < _MOST_PATTERNS and np.nanstd(values) > _NOTHING_LEFT:
        scored = (
            (score(values - p.fitted, p.cost), p) for p in _candidates(values, ends, settings)
        )
        lowest, best = min(scored, key=lambda pair: pair[0], default=(np.inf, None))
        if best is None or lowest >= score(values, 0):
            break
        remove(best)
    removed = sum((pattern.fitted for pattern in chosen), np.zeros(len(values)))
    # A pure wave needs no pattern: its own past predicts it exactly.
    order, variance, n = autoregression.fit(values, ends, most)
    exhausted = np.nanstd(values) <= _NOTHING_LEFT or (variance < 1e-14 and n > 3 * order)
    return Adjusted(
        values,
        removed,
        chosen,
        logarithm,
        own_levels,
        bool(enough and exhausted and not own_levels),
    )


def _candidates(values: Array, ends: Array, settings: Settings) -> Iterator[Pattern]:
    times = np.arange(len(values))
    trials = trial_of(times, ends)
    positions = times - np.concatenate([[0], ends])[trials]
    if settings.trend is None:
        for degree in _DEGREES:
            if degree <= max(len(values) // 25, 1):
                yield patterns.trend(values, times, degree)
                if len(ends) > 1 and degree < positions.max():
                    yield patterns.trend(values, positions, degree)
    if settings.shifts is None:
        yield from patterns.level_shifts(values, _MOST_SHIFTS)
        if len(ends) > 1 and not levels.matter(ends):
            yield patterns.trial_means(values, trials)
    if settings.season is None:
        yield from patterns.seasons(values)
        if len(ends) >= 5:
            yield patterns.trial_profile(values, positions)
