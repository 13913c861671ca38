"""Functions of time alone: trends, cycles and level shifts, as columns of a regression."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre

from whichway.core.arrays import Array

_CALENDAR = {"a daily cycle": 1.0, "a weekly cycle": 7.0, "a yearly cycle": 365.2425}
# How many times in the record each part of a jump fades by a factor of e.
_RECOVERIES = np.array([[0], [8], [32]])


class Cycle(NamedTuple):
    """Some harmonics of a period in steps. One with a `name` follows the dates and not the rows.

    If it is `drifting`, its amplitude and phase may change steadily.
    """

    period: float
    harmonics: tuple[int, ...] = (1,)
    drifting: bool = False
    name: str = ""


@dataclass(frozen=True)
class Clock:
    """What a series follows: polynomials in time and in each trial's time, cycles, and breaks.

    A shift is a lasting change of level. After a jump, the level may recover at its own pace.
    """

    degree: int = 0
    trial_degree: int = 0
    cycles: tuple[Cycle, ...] = ()
    shifts: tuple[int, ...] = ()
    jumps: tuple[int, ...] = ()

    def joined(self, other: "Clock", length: int) -> "Clock":
        """What either follows. Periods that part by under a quarter turn in `length` are one."""
        cycles = list(self.cycles)
        for new in other.cycles:
            for place, old in enumerate(cycles):
                if old.name == new.name and abs(length / old.period - length / new.period) < 0.25:
                    harmonics = tuple(sorted({*old.harmonics, *new.harmonics}))
                    drifting = old.drifting or new.drifting or old.period != new.period
                    cycles[place] = old._replace(harmonics=harmonics, drifting=drifting)
                    break
            else:
                cycles.append(new)
        return Clock(
            max(self.degree, other.degree),
            max(self.trial_degree, other.trial_degree),
            tuple(cycles),
            tuple(sorted({*self.shifts, *other.shifts})),
            tuple(sorted({*self.jumps, *other.jumps})),
        )

    def beyond(self, other: "Clock") -> "Clock":
        """The parts that `other` does not have in the same form."""
        return Clock(
            self.degree * (self.degree != other.degree),
            self.trial_degree * (self.trial_degree != other.trial_degree),
            tuple(one for one in self.cycles if one not in other.cycles),
            tuple(one for one in self.shifts if one not in other.shifts),
            tuple(one for one in self.jumps if one not in other.jumps),
        )

    def plus(self, cycle: Cycle) -> "Clock":
        return replace(self, cycles=(*self.cycles, cycle))

    def slow_columns(self, period: float) -> int:
        """How many of its columns change more slowly than a cycle of this period."""
        waves = sum(one.period / k > period for one in self.cycles for k in one.harmonics)
        return self.degree + 2 * waves + len(self.shifts) + 2 * len(self.jumps)

    def phrases(self, stride: int) -> list[str]:
        """Each part in words, with periods in the rows of the data."""
        trends = {"": self.degree, " within trials": self.trial_degree}
        said = [
            ("a linear trend" if degree == 1 else f"a trend of degree {degree}") + where
            for where, degree in trends.items()
            if degree
        ]
        said += [one.name or f"a cycle of {one.period * stride:.4g} steps" for one in self.cycles]
        said += [f"a jump at step {jump * stride + 1:,}" for jump in self.jumps]
        count = len(self.shifts)
        return said + ["a level shift" if count == 1 else f"{count} level shifts"] * bool(count)


class Times:
    """The samples' places in their trials, and their dates if they have any."""

    def __init__(self, ends: Array, dates: Array | None) -> None:
        self.ends, self.dates, self.length = ends, dates, int(ends[-1])
        self.lengths = np.diff(ends, prepend=0)
        self.steps = np.arange(self.length)
        self.trials = np.repeat(np.arange(len(ends)), self.lengths)
        self.positions = self.steps - (ends - self.lengths)[self.trials]
        self.typical = int(self.lengths @ self.lengths // self.length)
        """The length of the trial that a typical sample is in."""
        self._days = None
        if dates is not None and dates.dtype.kind == "M":
            self._days = (dates - dates[0]) / np.timedelta64(1, "D")

    @cached_property
    def calendar(self) -> list[Cycle]:
        """The day, the week and the year, where the samples resolve them and span two."""
        if self._days is None or not (self.positions > 0).any():
            return []
        step = np.median(np.diff(self._days)[self.positions[1:] > 0])
        span = np.ptp(self._days) + step
        return [
            Cycle(days / step, name=name)
            for name, days in _CALENDAR.items()
            if 1.9 * step <= days <= span / 1.9
        ]

    def polynomial(self, degree: int, within_trials: bool = False) -> Array:
        """Legendre's polynomials from degree 1."""
        times = self.positions if within_trials else self.steps
        return legendre.legvander(2 * times / max(times.max(), 1) - 1, degree).T[1:]

    def waves(self, cycle: Cycle) -> Array:
        """A cosine and a sine for each harmonic, and then the first pair times time."""
        dated = cycle.name and self._days is not None
        turns = self._days / _CALENDAR[cycle.name] if dated else self.steps / cycle.period  # type: ignore[operator]
        first, out = np.exp(2j * np.pi * (turns % 1)), []
        wave = np.ones_like(first)
        for harmonic in range(1, max(cycle.harmonics) + 1):
            wave = wave * first
            out += [wave.real, wave.imag] * (harmonic in cycle.harmonics)
        if cycle.drifting:
            out += [part * self.polynomial(1)[0] for part in out[:2]]
        waves = np.array(out)
        # The sine of half a turn a step is 0 but for rounding, which must not pass for a column.
        waves[np.vecdot(waves, waves) < 1e-9] = 0
        return waves

    def aftermath(self, jump: int) -> Array:
        """The step of a jump itself, and then what lasts of it: for good, long, and briefly."""
        since = np.maximum(self.steps - jump, 0)
        fading = np.exp(-since * _RECOVERIES / self.length) * (self.steps >= jump)
        return np.concatenate([[self.steps == jump], fading])

    def columns(self, clock: Clock) -> Array:
        """The constant, and then the clock's columns."""
        parts: Iterable[Array] = [
            np.ones((1, self.length)),
            self.polynomial(clock.degree) if clock.degree else np.empty((0, self.length)),
            *([self.polynomial(clock.trial_degree, True)] if clock.trial_degree else []),
            *map(self.waves, clock.cycles),
            self.steps >= np.array(clock.shifts)[:, None],
            *map(self.aftermath, clock.jumps),
        ]
        return np.concatenate(list(parts))
