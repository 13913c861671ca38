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
from whichway.followup.spectral.deviations import Own
from whichway.followup.spectral.evoked import Response, is_marker, variation
from whichway.followup.spectral.lines import find_line
from whichway.followup.spectral.screening import LONG_RECORD, Screen
from whichway.followup.spectral.shifts import find_shifts
from whichway.inference.leastsquares import orthonormal, residual
from whichway.reading.names import listed
from whichway.recording import Recording

# A course, its changes or levels count if any series shows them at this level, over all series.
_TRIALS_LEVEL = 0.02
# The clocks of other series may take one column for this many rows, and so many values in all.
_ROWS_PER_COLUMN, _MOST_CLOCK_VALUES = 5, 5 * 10**7
_MOST_LINES = 8
_ONLY_CLOCK = "it is nothing but a trend or a cycle"


class Cleaned:
    """The conditions and then the series, standardised and less all that is a function of time.

    Attributes
    ----------
    values
        A row for each of `names`, with NaN for what is not an observation.
    spent
        How many numbers were fitted to each series, apart from what is `own`.
    own
        The level and lines that each trial has, if any. The model must allow for them too.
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
        self._conditions, self._where = set(recording.conditions), recording.where
        if settings.season and 2 * settings.season > self.times.length:
            raise ValueError(
                f"season is {settings.season:g}, but the data hold under two such cycles"
            )
        self.spent, self.clock = 0, Clock()
        self.own: Own | None = None
        self.columns: Array | None = None
        self.removed: list[str] = []
        self.lines: list[float] = []
        self.notes: list[str] = []
        self.left_out: dict[Hashable, str] = {}
        self.values = np.empty((len(given), self.times.length))
        self._look: Screen | None = None
        self._responses: dict[Hashable, Response] = {}
        self._observe(list(given.values()))
        if (waves := self._screen.exact & [name in recording.series for name in self.names]).any():
            self._subtract(lambda i: self.values[i] * waves[i], _ONLY_CLOCK)
        clocks = self._clocks() if len(self.times.ends) == 1 else None
        if self.names and (clocks is None or self._cut_at_joins(clocks)):
            self._remove_what_trials_have()
            clocks = self._clocks()
        self._remove_clock(clocks or [])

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
            if (size := _standardise(row - fitted(i), row)) ** 2 > NOTHING_LEFT:
                if response := self._responses.get(self.names[i]):
                    np.divide(response.course, size, out=response.course)
                kept.append(i)
            elif self.names[i] not in self._conditions:
                self.left_out[self.names[i]] = why
        if len(kept) < len(self.names):
            self.values, self.names = self.values[kept], [self.names[i] for i in kept]
        self._look = None

    def _remove_course(self) -> None:
        times, responses = self.times, self._responses
        for name, row in zip(self.names, self.values, strict=True):
            seen = ~np.isnan(row)
            counts = np.bincount(times.positions, seen)
            course = np.bincount(times.positions, np.where(seen, row, 0)) / counts.clip(1)
            responses[name] = Response(course, is_marker(row))
            # A sample with no other trial beside it is its own course, and nothing is left of it.
            row[(counts < 2)[times.positions]] = np.nan
        second, longest = np.sort(times.lengths)[-2:].tolist()
        if longest > second:
            self.notes.append(
                f"The last {longest - second:,} rows of the longest trial were left out, as no "
                "other trial shows the course there."
            )
        self.spent += second
        self.removed.append("the course that the trials share")
        self._subtract(
            lambda i: responses[self.names[i]].course[times.positions],
            "it is the same in every trial",
        )

    def _remove_variation(self) -> None:
        times, responses = self.times, [self._responses[name] for name in self.names]
        found = variation(self.values, self._screen.errors, responses, times, self._where)
        if found.left_out:
            self.notes.append(
                f"The response varies so much that {found.left_out:,} rows of each trial, where it "
                "lies, were left out."
            )
        if found.ways:
            self.spent += found.ways * times.length // len(times.ends)
            ways = f"{found.ways} way{'s' * (found.ways > 1)}"
            self.removed.append(f"{ways} in which the response varies in size, latency or shape")
        if found.ways or found.left_out:
            self._subtract(found.parts.__getitem__, "it is nothing but one response in every trial")

    def _remove_what_trials_have(self) -> None:
        times = self.times
        search = self._settings.season is None
        shown = (
            trials.course_p(one, times) * len(self.names) < _TRIALS_LEVEL for one in self.values
        )
        look = self._screen
        course = search and (
            look.with_course.any() or look.with_response.any() or (look.short and any(shown))
        )
        if course:
            self._remove_course()
        while search and self.names and len(self.lines) < _MOST_LINES:
            if not (found := find_line(self.values, self._screen, self.lines)):
                break
            self.lines.append(found[0])
            self._subtract(found[1].__getitem__, _ONLY_CLOCK)
        suspects = self.values[self._screen.with_levels] if self.names else self.values
        level = any(
            trials.levels_p(one, times) * len(self.names) < _TRIALS_LEVEL for one in suspects
        )
        self.own = Own(level, tuple(self.lines)) if level or self.lines else None
        if level:
            self.removed.append("each trial's level")
            self._subtract(
                lambda i: trials.means(self.values[i], times.trials),
                "it is constant within each trial",
            )
        if course and self.names:
            self._remove_variation()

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
        """Cut the record into trials, if its levels change, as where recordings were joined."""
        first = len(self._conditions)
        suspects, joins = self._screen.with_clock[first:].sum(), tuple[int, ...]()
        if 2 * suspects > len(clocks) - first:
            joins = find_joins(list(self.values[first:]), clocks[first:], self.times)
        if suspects:
            clock = reduce(lambda a, b: a.joined(b, self.times.length), clocks)
            joins = find_shifts(self.values, self._screen, clock, joins)
        if joins:
            self.times = Times(np.array([*joins, self.times.length]), self.times.dates)
            self._look = None
            self.notes.append(
                f"The record was cut into {len(joins) + 1} trials where the series change level."
            )
        return bool(joins)

    def _remove_clock(self, clocks: list[Clock]) -> None:
        """Each series loses every series' clock, or one of them could stand in for it."""
        times = self.times
        most = min(times.length // _ROWS_PER_COLUMN, _MOST_CLOCK_VALUES // times.length)
        self.clock, shared = Clock(), Clock()
        for own in clocks:
            self.clock = self.clock.joined(own, times.length)
            # Two rows are enough to count a clock's columns.
            wider = shared.joined(own, times.length)
            shared = wider if len(Times(np.array([2]), None).columns(wider)) <= most else shared
        if self.clock == Clock():
            return
        self.columns = common = times.columns(shared)
        whole = orthonormal(common)

        def fitted(i: int) -> Array:
            values, basis = self.values[i], whole
            seen, out = ~np.isnan(values), values.copy()
            if shared != self.clock:
                basis = orthonormal(times.columns(shared.joined(clocks[i], times.length))[:, seen])
            elif not seen.all():
                basis = orthonormal(common[:, seen])
            out[seen] -= residual(values[seen], basis)
            return out

        self.spent += len(common) - 1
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
