"""What the clock and its own past say of one series, before any other series is asked."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whichway.analysis import patterns
from whichway.analysis.autoregression import LONGEST_HISTORY, SHORT_HISTORY, Lagged, z_scores
from whichway.analysis.clock import Clock, Times
from whichway.analysis.settings import Settings
from whichway.core.arrays import Array
from whichway.core.series import own_noise
from whichway.inference.design import FEWEST_ROWS
from whichway.inference.leastsquares import f_test, orthonormal, residual
from whichway.inference.nodes import CLIP
from whichway.inference.shape import recent

# A series wanders if it forgets its past fewer than this many times in the record. Below that, a
# test on its level takes the distribution of Dickey and Fuller and not Student's. Each slow column
# of a clock makes a random walk seem to forget about four times more.
_MEMORIES, _MEMORIES_PER_COLUMN = 30, 4
# The square of Dickey and Fuller's statistic at its 2.5% point.
_REVERSION = 3.12**2
# Noise, as a share of the linear model's error, that hides the misfit to a deterministic target.
_DITHER = 0.003
# Rows are weighted if their spread changes at this level. No row counts more than four times.
_SPREAD_LEVEL, _LEAST_SPREAD = 0.001, 0.5
# What rounding leaves of the variance of a series that is only trend and cycle, or is predicted.
NOTHING_LEFT, EXACT = 1e-10, 1e-15


def find_clock(
    values: Array, times: Times, step: int, curved: bool, settings: Settings, search: bool
) -> Clock:
    """What the user named, and what a `search` finds the mean and the spread to follow."""
    clock = Clock(settings.trend or 0, shifts=patterns.level_shifts(values, settings.shifts or 0))
    if settings.season:
        clock = clock.plus(patterns.every_harmonic(settings.season / step))
    lagged = Lagged(values, times.positions, SHORT_HISTORY)
    if len(lagged.rows) < FEWEST_ROWS or not search:
        return clock
    sought = settings.trend is None, settings.season is None
    # With a square and a cube, a map's own period is no cycle.
    basis = lagged.basis(lagged.past[0].clip(-CLIP, CLIP) ** np.array([[2], [3]])[: 2 * curved])
    mean = patterns.Finder(times, lagged.rows, lagged.future, basis, clock)
    clock = mean.search(*sought, jumps=settings.shifts is None)
    if not curved or mean.left.var() < NOTHING_LEFT:
        return clock
    sizes = np.sqrt(abs(mean.left) / abs(mean.left).mean())
    memory = recent(sizes, np.ones(len(sizes)), times.positions[lagged.rows])[:2]
    basis = orthonormal(np.concatenate([basis[:1], memory]))
    return patterns.Finder(times, lagged.rows, sizes, basis, clock).search(*sought)


@dataclass(frozen=True)
class Background:
    """A standardised series, with its own clock and the columns `shared` of everyone's.

    As a target it has `only` some samples, if they are given, and a history of at most `longest`.
    """

    values: Array
    times: Times
    clock: Clock
    shared: Array
    settings: Settings
    only: Array | None = None
    longest: int = LONGEST_HISTORY

    @cached_property
    def adjusted(self) -> Array:
        """The series less what its own clock explains."""
        seen, out = ~np.isnan(self.values), np.full(len(self.values), np.nan)
        out[seen] = residual(self.values[seen], orthonormal(self._own[:, seen]))
        return out

    @cached_property
    def _own(self) -> Array:
        return self.times.columns(self.clock)

    @cached_property
    def columns(self) -> Array:
        """The clock's columns for this target.

        The square of what it explains lets two patterns multiply (Tukey's one degree of freedom).
        """
        if len(self.clock.cycles) + bool(self.clock.degree) < 2:
            return self.shared
        return np.concatenate([self.shared, [np.nan_to_num(self.values - self.adjusted) ** 2]])

    @cached_property
    def lagged(self) -> Lagged:
        """The rows that have the target's history, whose length is chosen if it was not given."""
        order, positions = self.settings.history, self.times.positions
        values = self.values if self.only is None else np.where(self.only, self.values, np.nan)
        if order is None:
            longest = Lagged(values, positions, self.longest)
            enough = len(longest.rows) >= FEWEST_ROWS
            order = longest.best_order(orthonormal(self.columns[:, longest.rows])) if enough else 1
        return Lagged(values, positions, order, exactly=True)

    @cached_property
    def left(self) -> Array:
        """The errors of the linear model, at those rows."""
        return residual(self.lagged.future, self.lagged.basis(self.columns[:, self.lagged.rows]))

    @property
    def surprises(self) -> Array:
        """What the clock and the last known value leave of each sample, however long ago that was.

        They serve within one step, for a series that is observed too seldom to be a target.
        """
        seen, out = np.flatnonzero(~np.isnan(self.values)), np.full(len(self.values), np.nan)
        following = np.diff(self.times.trials[seen]) == 0
        rows, before = seen[1:][following], seen[:-1][following]
        if len(rows) >= FEWEST_ROWS + len(self._own):
            basis = orthonormal(np.concatenate([self._own[:, rows], self.values[None, before]]))
            out[rows] = z_scores(residual(self.values[rows], basis))
        return out

    @property
    def testable(self) -> bool:
        rows = len(self.lagged.rows)
        return rows >= max(FEWEST_ROWS, self.lagged.order + len(self.columns) + FEWEST_ROWS // 2)

    @property
    def exhausted(self) -> bool:
        """Whether trends and cycles are all there is."""
        if not self.testable:
            return False
        # A pure wave may have been found by no search: its own past predicts it exactly.
        return bool(np.nanvar(self.adjusted) < NOTHING_LEFT or self.left.var() < EXACT)

    @property
    def events(self) -> bool:
        """Whether most samples have the same value."""
        future = self.lagged.future
        return bool(np.mean(future == np.median(future)) > 0.5)

    @cached_property
    def memory(self) -> float | None:
        """If the series may be a random walk, a persistence at which it would no longer be one."""
        lagged = Lagged(self.adjusted, self.times.positions, SHORT_HISTORY)
        if len(lagged.rows) < FEWEST_ROWS:
            return None
        past = lagged.past - lagged.past.mean(axis=1, keepdims=True)
        persistence = np.linalg.lstsq(past @ past.T, past @ lagged.future)[0].sum()
        # Each new trial forgets the one before, and each slow column makes a walk seem to forget.
        memories = _MEMORIES - len(self.times.ends) + 1
        seeming = _MEMORIES_PER_COLUMN * self.clock.slow_columns(self.times.length / _MEMORIES)
        factor, least = (max(1 - m / len(lagged.rows), 0.5) for m in (memories, memories + seeming))
        return factor if factor < 1 and persistence > least else None

    def drift(self, everyone: Clock) -> float:
        """The `Sample.drift` of the series, given everyone's clock."""
        slow = everyone.slow_columns(self.times.length / _MEMORIES)
        return 0.0 if self.memory is None else _REVERSION + _MEMORIES_PER_COLUMN * slow

    @property
    def forgetting(self) -> float | None:
        """The factor with which the series' changes are summed to stand in for it as a source.

        This is the mildly integrated instrument of Kostakis, Magdalinos and Stamatogiannis (2015).
        It keeps the test's level on random walks, and its power on cointegrated series.
        """
        chosen = self.settings.difference
        return self.memory if chosen is None else 0.0 if chosen else None

    @cached_property
    def response(self) -> Array:
        """The series as a target, with 0 for gaps."""
        values = np.nan_to_num(self.values)
        return values + _DITHER * self.left.std() * own_noise(values.round(9), self.settings.seed)

    @cached_property
    def weights(self) -> Array:
        """The inverse of the spread that the clock, the level and the last errors predict."""
        if not self.testable:
            return np.zeros(len(self.values))
        rows, sizes = self.lagged.rows, abs(self.left) / abs(self.left).mean()
        level = self.lagged.past[:1]
        memory = recent(np.sqrt(sizes), np.ones(len(rows)), self.times.positions[rows])
        basis = orthonormal(np.concatenate([self._own[:, rows], level, abs(level), memory]))
        spread = sizes @ basis.T @ basis
        explained, left = np.square(spread - 1).sum(), np.square(sizes - spread).sum()
        changes = f_test(explained, left, len(basis) - 1, len(rows) - 1) < _SPREAD_LEVEL
        weights = np.zeros(len(self.values))
        weights[rows] = 1 / np.maximum(spread, _LEAST_SPREAD) if changes else 1
        return weights
