"""From a recording to series that are ready to be sources and targets."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

import numpy as np

from whichway.analysis import observations, sampling, trials
from whichway.analysis.autoregression import LONGEST_HISTORY, z_scores
from whichway.analysis.background import NOTHING_LEFT, Background, find_clock
from whichway.analysis.clock import Clock, Times
from whichway.analysis.joins import find_joins
from whichway.analysis.settings import Settings
from whichway.core.arrays import Array
from whichway.core.parallel import spread
from whichway.inference.design import Sample
from whichway.inference.nodes import Node, Timeline
from whichway.inference.permutation import ROWS_FOR_NONLINEAR
from whichway.recording import Recording

# A course or levels are allowed for if any series shows them at this level, over all series.
_TRIALS_LEVEL = 0.02
# The clocks of other series may take one column for this many rows.
_ROWS_PER_COLUMN = 5
# In a long run of rows, this many at its start are only pasts. That saves fitting a target twice.
_RUN_UP, _LONG_RUN = 5, 100


@dataclass
class Prepared:
    """The usable series and then the conditions, each known by its place in `names`.

    Attributes
    ----------
    raw
        Each series on the scale that is analysed, at every `step`-th row, with NaN for what is not
        an observation.
    common
        The series that are the same in every trial.
    where
        Which rows may be targets.
    with_course
        Whether to allow for a course that trials share, if they have one.
    """

    names: list[Hashable]
    conditions: list[int]
    raw: list[Array]
    said: list[list[str]]
    times: Times
    step: int
    logarithm: list[bool]
    where: Array
    settings: Settings
    with_course: bool = True
    common: list[int] = field(init=False)

    def __post_init__(self) -> None:
        several = len(self.times.ends) > 1
        self.common = [
            i for i, values in enumerate(self.raw)
            if several and trials.is_common(z_scores(values), self.times)
        ]  # fmt: skip

    @cached_property
    def curved(self) -> bool:
        chosen = self.settings.nonlinear
        return self.times.length > ROWS_FOR_NONLINEAR if chosen is None else chosen

    @cached_property
    def delays(self) -> range:
        return sampling.delays(self.times, self.step, self.settings)

    def _any_shows(self, p_of: Callable[[Array, Times], float], series: list[Array]) -> bool:
        own = [z_scores(one) for i, one in enumerate(series) if i not in self.common]
        several = len(self.times.ends) > 1
        return several and any(p_of(one, self.times) * len(own) < _TRIALS_LEVEL for one in own)

    @cached_property
    def course(self) -> bool:
        """Whether the series are measured from the course that their trials share."""
        wanted = self.with_course and self.settings.season is None
        return wanted and self._any_shows(trials.course_p, self.raw)

    @cached_property
    def _without_course(self) -> list[Array]:
        if not self.course:
            return self.raw
        # A common series is its course. It stays whole, and is tested without one.
        return [
            values if i in self.common else values - trials.means(values, self.times.positions)
            for i, values in enumerate(self.raw)
        ]

    @cached_property
    def levels(self) -> bool:
        """Whether each trial has a level of its own."""
        return self.settings.shifts != 0 and self._any_shows(trials.levels_p, self._without_course)

    @cached_property
    def centred(self) -> list[Array]:
        """The series less any course and levels."""
        if not self.levels:
            return self._without_course
        return [one - trials.means(one, self.times.trials) for one in self._without_course]

    @cached_property
    def _trial_levels(self) -> Array:
        """What was taken from each series in each trial, about its mean and in its `scale`."""
        starts = self.times.ends - self.times.lengths
        rows = [
            (
                trials.means(one, self.times.trials)[starts]
                - np.nansum(one) / max(np.isfinite(one).sum(), 1)
            )
            / self.scale(i)
            for i, one in enumerate(self._without_course)
        ]
        return np.array(rows)

    def scale(self, series: int) -> float:
        """The standard deviation that a series was divided by."""
        seen = self.centred[series][~np.isnan(self.centred[series])]
        return float((seen / (size := abs(seen).max())).std() * size) if seen.any() else 1.0

    def explained(self, series: int) -> Array:
        """What the clock explains of a series, in the data's units."""
        fitted = self.raw[series] - self.backgrounds[series].adjusted * self.scale(series)
        return np.exp(fitted) if self.logarithm[series] else fitted

    @cached_property
    def _series(self) -> list[Array]:
        return [z_scores(values) for values in self.centred]

    @cached_property
    def _clocks(self) -> list[Clock]:
        def find(i: int) -> Clock:
            # A condition is wanted whole, even if it is only a switch that was thrown once.
            if i in self.conditions or i in self.common:
                return Clock()
            # Without a course, cycles and trends within trials would stand in for one.
            given = self.times, self.step, self.curved, self.settings
            return find_clock(self._series[i], *given, search=self.with_course)

        return spread(find, range(len(self.names)), rows=self.times.length)

    def at_joins(self) -> "Prepared":
        """The same data, cut into trials if they are recordings that were joined with no mark."""
        if self.settings.shifts is not None or len(self.times.ends) > 1:
            return self
        count = len(self.names) - len(self.conditions)
        joins = find_joins(self._series[:count], self._clocks[:count], self.times)
        if not joins:
            return self
        times = Times(np.array([*joins, self.times.length]), self.times.dates)
        # The delays and histories that were asked for must still fit.
        asked = self.settings
        reach = asked.reach, asked.delay, asked.max_delay, asked.history, asked.source_history
        if 2 * max(one or 0 for one in reach) > times.typical:
            return self
        phrase = f"cut into {len(times.ends)} trials where the series change level together"
        cut = replace(self, times=times, said=[[*one, phrase] for one in self.said])
        # A series that does nothing but change level is a switch, and may be the driver.
        pairs = zip(cut.centred, self.raw, strict=True)
        switch = any(np.nanvar(left) < NOTHING_LEFT * np.nanvar(raw) for left, raw in pairs)
        return self if switch else cut

    @cached_property
    def clock(self) -> Clock:
        """What any series follows. A source could stand in for it, so every target is given it."""
        return reduce(lambda a, b: a.joined(b, self.times.length), self._clocks, Clock())

    @cached_property
    def backgrounds(self) -> list[Background]:
        times, shared = self.times, self.times.columns(self.clock)

        def columns(own: Clock) -> Array:
            most = times.length // _ROWS_PER_COLUMN
            if len(shared) <= most:
                return shared
            return times.columns(own.joined(self.clock, times.length))[
                : max(most, len(times.columns(own)))
            ]

        # The copies of a common series in other trials are no further observations of it.
        single = times.trials == times.lengths.argmax()
        # Measured from its own mean, a short trial seems to remember more than it does.
        longest = min(max(times.typical // 8, 1) if self.levels else np.inf, LONGEST_HISTORY)
        return [
            Background(
                values, times, clock, columns(clock), self.settings,
                single if i in self.common else None, int(longest),
            )
            for i, (values, clock) in enumerate(zip(self._series, self._clocks, strict=True))
        ]  # fmt: skip

    @cached_property
    def own_delays(self) -> range:
        """The delays at which a target's own past and the conditions are tried."""
        usual = sampling.usual_delays(self.times)
        longest = self.delays[-1]
        return range(1, min(max(usual[-1], longest), longest + _RUN_UP * 2) + 1)

    @cached_property
    def timeline(self) -> Timeline:
        backgrounds = self.backgrounds
        reach = max(
            self.own_delays[-1], self.settings.reach, *(one.lagged.order for one in backgrounds)
        )
        wanted = self.settings.difference or not self.levels
        forgetting = {
            i: one.forgetting
            for i, one in enumerate(backgrounds)
            if wanted and i not in self.conditions and one.forgetting is not None
        }
        values = np.array([one.values for one in backgrounds])
        settings = self.settings
        changes = not (
            settings.delay
            or settings.history
            or settings.source_history
            or settings.difference is False
        )
        reach += settings.source_history or 1
        return Timeline(values, self.times.ends, reach, self.curved, forgetting, changes)

    def sample(self, target: int) -> Sample:
        """The target's rows, weights and fixed conditions."""
        background, timeline, times = self.backgrounds[target], self.timeline, self.times
        used = self.where & (times.positions >= _RUN_UP * (times.typical >= _LONG_RUN))
        levels = self.levels and target not in self.common
        weights = used * (background.weights > 0 if levels else background.weights)
        lags = range(1, background.lagged.order + 1)
        return Sample(
            timeline,
            target,
            timeline.vector(weights.astype(float)),
            timeline.vector(background.columns),
            np.concatenate([timeline.values(Node(target, lag)) for lag in lags]),
            self._trial_levels if levels else None,
            clustered=not self.with_course and target not in self.common,
            independent=1 - self.course / len(times.ends),
            drift=background.drift(self.clock),
            events=background.events and self.with_course and not self.course,
        )


def prepare(recording: Recording, settings: Settings) -> Prepared:
    """Blank what is no observation, choose the scale and the stride, and thin the rows."""
    everything = recording.series | recording.conditions
    times = Times(recording.ends, recording.time)
    series, said = [], []
    for values in everything.values():
        kept, phrases = observations.observed(values, times.positions)
        series.append(np.where(kept, values, np.nan))
        said.append(phrases)
    count = len(recording.series)
    logarithm = [bool(settings.logarithm and np.nanmin(values) > 0) for values in series]
    if settings.logarithm is None and observations.grow_in_proportion(
        series[:count], times.positions
    ):
        logarithm = [bool(np.nanmin(values) > 0) for values in series]
    series = [np.log(one) if log else one for one, log in zip(series, logarithm, strict=True)]
    step = sampling.stride([z_scores(one) for one in series[:count]], times, settings)
    if settings.season and 2 * settings.season > times.length:
        raise ValueError(f"season is {settings.season:g}, but the data hold under two such cycles")
    rows, ends = sampling.thin(times, step)
    data = Prepared(
        list(everything),
        list(range(count, len(series))),
        [values[rows] for values in series],
        said,
        Times(ends, None if recording.time is None else recording.time[rows]),
        step,
        logarithm,
        np.ones(len(rows), bool) if recording.where is None else recording.where[rows],
        settings,
    )
    return data.at_joins()
