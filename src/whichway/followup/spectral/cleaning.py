"""From a recording to series that one stationary model can describe, by the rules of `analyse`."""

from collections.abc import Callable, Hashable
from functools import reduce

import numpy as np

from whichway.analysis import observations, trials
from whichway.analysis.autoregression import z_scores
from whichway.analysis.background import NOTHING_LEFT, find_clock
from whichway.analysis.clock import Clock, Times
from whichway.analysis.joins import find_joins
from whichway.analysis.settings import Settings
from whichway.core.arrays import Array
from whichway.core.parallel import spread
from whichway.followup.spectral.lines import find_line, fitted_line
from whichway.followup.spectral.screening import LONG_RECORD, Screen
from whichway.inference.leastsquares import orthonormal, residual
from whichway.reading.names import listed
from whichway.recording import Recording

# A course or levels are allowed for if any series shows them at this level, over all series.
_TRIALS_LEVEL = 0.02
# The clocks of other series may take one column for this many rows.
_ROWS_PER_COLUMN = 5
_MOST_LINES = 8
_ONLY_CLOCK = "it is nothing but a trend or a cycle"


class Cleaned:
    """The conditions and then the series, standardised and less all that is a function of time.

    Attributes
    ----------
    values
        A row for each of `names`, with NaN for what is not an observation.
    spent
        How many numbers were fitted to each series, apart from the trials' levels.
    levels
        Whether each trial has a level of its own. The model must then allow for it too.
    clock, columns
        What any series follows, and its columns with the constant first; None if it is nothing.
    removed, lines, notes
        Phrases for what was taken out; the lines, in cycles a step; sentences for the user.
    left_out
        For each series that was dropped, why.
    """

    def __init__(self, recording: Recording, settings: Settings) -> None:
        given = recording.conditions | recording.series
        self.names: list[Hashable] = list(given)
        self.times, self._settings = Times(recording.ends, recording.time), settings
        self._conditions = set(recording.conditions)
        if settings.season and 2 * settings.season > self.times.length:
            raise ValueError(
                f"season is {settings.season:g}, but the data hold under two such cycles"
            )
        self.spent, self.levels, self.clock = 0, False, Clock()
        self.columns: Array | None = None
        self.removed: list[str] = []
        self.lines: list[float] = []
        self.notes: list[str] = []
        self.left_out: dict[Hashable, str] = {}
        self.values = np.empty((len(given), self.times.length))
        self._look: Screen | None = None
        self._observe(list(given.values()))
        if (waves := self._screen.exact & [name in recording.series for name in self.names]).any():
            self._subtract(lambda i: self.values[i] * waves[i], _ONLY_CLOCK)
        clocks = self._clocks() if len(self.times.ends) == 1 else None
        if clocks is None or self._cut_at_joins(clocks):
            self._remove_what_trials_have()
            clocks = self._clocks()
        self._remove_clock(clocks)

    @property
    def _screen(self) -> Screen:
        self._look = self._look or Screen(self.values, self.times)
        return self._look

    def _observe(self, given: list[Array]) -> None:
        """Blank what is no observation, and choose the scale."""
        positions = self.times.positions
        for values, row in zip(given, self.values, strict=True):
            _standardise(values, row)
        for i in np.flatnonzero(self._screen.irregular).tolist():
            kept, phrases = observations.observed(given[i], positions)
            if phrases:
                given[i], self._look = np.where(kept, given[i], np.nan), None
                self.notes.append(f"{self.names[i]}: {', '.join(phrases)}.")
                _standardise(given[i], self.values[i])
        logarithm, series = self._settings.logarithm, given[len(self._conditions) :]
        if logarithm is None and all(np.nanmin(one) > 0 for one in series):
            rows = np.flatnonzero(np.isfinite(series[0]))[0] + np.arange(4 * LONG_RECORD)
            rows = rows[rows < len(positions)]
            if all(np.isfinite(part).any() for part in (one[rows] for one in series)):
                logarithm = observations.grow_in_proportion(
                    [one[rows] for one in series], positions[rows]
                )
        if logged := [i for i, one in enumerate(given) if logarithm and np.nanmin(one) > 0]:
            self._look = None
            self.notes.append(f"Logarithms were taken of {listed(self.names[i] for i in logged)}.")
            for i in logged:
                _standardise(np.log(given[i]), self.values[i])

    def _subtract(self, fitted: Callable[[int], Array], why: str) -> None:
        """Take something from each series, and drop those of which that leaves nothing."""
        kept = []
        for i, row in enumerate(self.values):
            if _standardise(row - fitted(i), row) ** 2 > NOTHING_LEFT:
                kept.append(i)
            elif self.names[i] not in self._conditions:
                self.left_out[self.names[i]] = why
        if len(kept) < len(self.names):
            self.values, self.names = self.values[kept], [self.names[i] for i in kept]
        self._look = None

    def _any_shows(self, p_of: Callable[[Array, Times], float], suspects: Array) -> bool:
        level = _TRIALS_LEVEL / len(suspects)
        return any(p_of(self.values[i], self.times) < level for i in np.flatnonzero(suspects))

    def _remove_what_trials_have(self) -> None:
        times, count = self.times, len(self.times.ends)
        search = self._settings.season is None
        if search and self._any_shows(trials.course_p, self._screen.with_course):
            # A sample with no other trial beside it is its own course, and nothing is left of it.
            for row in self.values:
                beside = np.bincount(times.positions, ~np.isnan(row))
                row[(beside < 2)[times.positions]] = np.nan
            second, longest = np.sort(times.lengths)[-2:].tolist()
            if longest > second:
                self.notes.append(
                    f"The last {longest - second:,} rows of the longest trial were left out, as no "
                    "other trial shows the course there."
                )
            self.spent += second
            self.removed.append("the course that the trials share")
            self._subtract(
                lambda i: trials.means(self.values[i], times.positions),
                "it is the same in every trial",
            )
        if self.names and self._any_shows(trials.levels_p, self._screen.with_levels):
            self.levels = True
            self.removed.append("each trial's level")
            self._subtract(
                lambda i: trials.means(self.values[i], times.trials),
                "it is constant within each trial",
            )
        while search and self.names and len(self.lines) < _MOST_LINES:
            if (line := find_line(self.values, self._screen.errors, times)) is None:
                break
            self.lines.append(line)
            self.spent += 2 * count
            waves = fitted_line(self.values, times, line)
            self._subtract(waves.__getitem__, _ONLY_CLOCK)

    def _clocks(self) -> list[Clock]:
        if not self.names:
            return []
        settings, suspects = self._settings, self._screen.with_clock

        def find(i: int) -> Clock:
            # A condition is wanted whole, even if it is only a switch that was thrown once.
            if self.names[i] in self._conditions:
                return Clock()
            if not (suspects[i] or settings.trend or settings.season):
                return Clock()
            return find_clock(self.values[i], self.times, 1, False, settings, search=suspects[i])

        return spread(find, range(len(self.names)), rows=self.times.length * bool(suspects.any()))

    def _cut_at_joins(self, clocks: list[Clock]) -> bool:
        """Cut the record into trials, if it is recordings that were joined with no mark."""
        first = len(self._conditions)
        if not clocks or 2 * self._screen.with_clock[first:].sum() <= len(clocks) - first:
            return False
        if joins := find_joins(list(self.values[first:]), clocks[first:], self.times):
            self.times = Times(np.array([*joins, self.times.length]), self.times.dates)
            self._look = None
            self.notes.append(
                f"The record was cut into {len(joins) + 1} trials where the series change level "
                "together."
            )
        return bool(joins)

    def _remove_clock(self, clocks: list[Clock]) -> None:
        """Each series loses every series' clock, or one of them could stand in for it."""
        times = self.times
        self.clock = reduce(lambda a, b: a.joined(b, times.length), clocks, Clock())
        if self.clock == Clock():
            return
        shared, most = times.columns(self.clock), times.length // _ROWS_PER_COLUMN
        crowded = len(shared) > most
        whole = None if crowded else orthonormal(shared)

        def fitted(i: int) -> Array:
            values, columns = self.values[i], shared
            seen, out = ~np.isnan(values), values.copy()
            if crowded:
                own_first = times.columns(clocks[i].joined(self.clock, times.length))
                columns = own_first[: max(most, len(times.columns(clocks[i])))]
            basis = whole if whole is not None and seen.all() else orthonormal(columns[:, seen])
            out[seen] -= residual(values[seen], basis)
            return out

        self.columns = shared[:most]
        self.spent += min(len(shared), most) - 1
        self.removed += self.clock.phrases(1)
        self._subtract(fitted, _ONLY_CLOCK)


def _standardise(values: Array, out: Array) -> float:
    """Write the z-scores to `out`, and return the standard deviation."""
    with np.errstate(over="ignore", invalid="ignore"):
        np.subtract(values, values.mean(), out=out)
        spread = float(np.sqrt(out @ out / len(out)))
    if 1e-100 < spread < 1e100:
        out *= 1 / spread
        return spread
    # There are gaps, or the units are so large or small that squares overflow.
    out[:], seen = z_scores(values), ~np.isnan(values)
    return float(out[seen] @ (values[seen] / max(seen.sum(), 1)))
