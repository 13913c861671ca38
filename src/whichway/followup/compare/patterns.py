"""What recordings have in common. A pattern too faint to be found in one adds up over many."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from whichway.analysis import trials
from whichway.analysis.autoregression import SHORT_HISTORY, Lagged, z_scores
from whichway.analysis.background import NOTHING_LEFT, Background, find_clock
from whichway.analysis.clock import Clock, Cycle, Times
from whichway.analysis.preparation import Prepared
from whichway.core.arrays import Array
from whichway.followup import trialwise
from whichway.inference.leastsquares import f_test, orthonormal, residual

# A course is subtracted if any series shows one at this level, over all series.
_COURSE_LEVEL = 0.05
# Chance finds one period in a smaller share of the recordings than this.
_SHOWING = 0.1
# A drift can pass for a cycle of fewer turns than this, but seldom at this level.
_MANY_TURNS, _UNMISTAKABLE = 10, 1e-6


def without_course(recordings: list[Prepared]) -> list[Prepared]:
    """The recordings less the course that all their trials share, or none if they share none."""
    lengths = [one.times.length for one in recordings]
    times = Times(np.cumsum(np.concatenate([one.times.lengths for one in recordings])), None)

    def joined(name: Hashable) -> Array:
        parts = [
            z_scores(one.raw[one.names.index(name)])
            if name in one.names
            else np.full(one.times.length, np.nan)
            for one in recordings
        ]
        # A slow series' spread is largely chance. Scaled by that, the recordings would differ in
        # their links, and their mean would give each a link that none has. So innovations set it.
        errors = [
            Lagged(part, one.times.positions, 2).error()
            for part, one in zip(parts, recordings, strict=True)
        ]
        scales = np.sqrt(np.add(errors, NOTHING_LEFT))
        return z_scores(np.concatenate(parts) / np.repeat(scales, lengths))

    series = {name: joined(name) for one in recordings for name in one.names}
    if min(trials.course_p(one, times) for one in series.values()) * len(series) > _COURSE_LEVEL:
        return []
    gains, parts = trialwise.gains_vary(list(series.values()), times), {}
    where, cuts = np.concatenate([one.where for one in recordings]), np.cumsum(lengths)[:-1]
    for name, values in series.items():
        left = less_course(values, times)
        if gains and np.nanvar(left) > NOTHING_LEFT:
            course = trials.means(values, times.positions)
            left, settled = trialwise.without_own_parts(left, times, course)
            where &= settled
        parts[name] = np.split(left.round(12), cuts)
    return [
        replace(one, raw=[parts[name][place] for name in one.names], where=own)
        for place, (one, own) in enumerate(zip(recordings, np.split(where, cuts), strict=True))
    ]


def less_course(values: Array, times: Times) -> Array:
    """Each sample less the mean at its position, scaled to keep its variance. One alone is lost."""
    counts = np.bincount(times.positions, ~np.isnan(values))[times.positions]
    counts[counts < 2] = np.nan
    return (values - trials.means(values, times.positions)) * np.sqrt(counts / (counts - 1))


def own_clock(data: Prepared) -> Clock:
    """What one recording follows, less what a series that wanders may have found in its own drift.

    A trend that was chosen because it fits a drift biases the links more than the jackknife can
    tell, and in all recordings alike. Left in, it is taken up by the series' own past.
    """

    def believed(series: Background) -> Clock:
        if series.clock == Clock() or series.memory is None:
            return series.clock
        asked = find_clock(series.values, data.times, data.step, False, data.settings, False)
        lagged = Lagged(series.values, data.times.positions, SHORT_HISTORY)
        kept = replace(asked, jumps=series.clock.jumps)
        basis = lagged.basis(data.times.columns(kept)[:, lagged.rows])
        for cycle in series.clock.beyond(asked).cycles:
            waves = orthonormal(data.times.waves(cycle)[:, lagged.rows], basis)
            left = residual(lagged.future, basis)
            gain, free = np.square(waves @ left).sum(), len(left) - len(basis)
            p = f_test(gain, left @ left - gain, len(waves), free)
            if p < _UNMISTAKABLE or data.times.length >= _MANY_TURNS * cycle.period:
                kept, basis = kept.plus(cycle), np.concatenate([basis, waves])
        return kept

    clocks = map(believed, data.backgrounds)
    return reduce(lambda a, b: a.joined(b, data.times.length), clocks, Clock())


def shared_cycles(clocks: Sequence[tuple[Clock, int]]) -> list[Cycle]:
    """The cycles that several recordings of these lengths show, the commonest first."""
    kinds: list[list[tuple[Cycle, int]]] = []
    # The longest recordings know a period best.
    for clock, length in sorted(clocks, key=lambda one: -one[1]):
        for cycle in clock.cycles:
            like = (kind for kind in kinds if _alike(kind[0][0], cycle, length))
            if (kind := next(like, None)) is None:
                kinds.append(kind := [])
            kind.append((cycle, length))
    shared, least = [], max(2, _SHOWING * len(clocks))
    for kind in sorted((kind for kind in kinds if len(kind) >= least), key=lambda kind: -len(kind)):
        counts = np.bincount([k for cycle, _ in kind for k in cycle.harmonics])
        harmonics = np.flatnonzero(counts >= min(least, counts.max()))
        period = float(np.median([cycle.period for cycle, _ in kind]))
        shared.append(Cycle(period, tuple(harmonics.tolist()), name=kind[0][0].name))
    return shared


def _alike(a: Cycle, b: Cycle, length: int) -> bool:
    """Whether two periods part by under half a turn in `length`."""
    return a.name == b.name and abs(length / a.period - length / b.period) < 0.5
