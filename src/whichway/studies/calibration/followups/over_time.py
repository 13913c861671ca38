"""Data whose links over time are known, and what `over_time` claims of them."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from whichway.core.arrays import Array
from whichway.studies.calibration.followups.parts import (
    evoked,
    mixed,
    named,
    pair,
    remembering,
    season,
)
from whichway.studies.calibration.scenarios import SCENARIOS as STATIONARY
from whichway.studies.calibration.scenarios.parts import with_gaps
from whichway.studies.sweep import Outcome

T, TRIALS = 3000, (60, 100)
_TIME = np.arange(T)
_LATE, _LATE_IN_TRIALS = _TIME >= T // 2, np.arange(TRIALS[1]) >= TRIALS[1] // 2


class Timed(NamedTuple):
    """`constant` links hold throughout. With `onset`, x → y is absent before that row."""

    description: str
    make: Callable[[Generator], Array]
    constant: tuple[str, ...] = ()
    onset: int = 0
    window: int = 300
    step: int | None = None


def _volatile(random: Generator, coupling: float) -> Array:
    volatility = np.exp(0.12 * pair(random, T, memory=0.98)[0])
    return pair(random, T, coupling, spread=volatility, tails=5)


def _chain(random: Generator) -> Array:
    x, y = pair(random, T, 0.6 * _LATE)
    return np.array([x, y, remembering(0.6 * np.roll(y, 2) + random.normal(size=T), 0.4 + 0 * y)])


def _levels(random: Generator, coupling: float) -> Array:
    return pair(random, (200, 20), coupling) + random.normal(0, 2, (200, 1))


def _in_trials(coupling: Any, gains: float = 0.0) -> Callable[[Generator], Array]:
    return lambda random: pair(random, TRIALS, coupling) + evoked(random, *TRIALS, gains)


_SWELLING = np.exp([1.2 * np.sin(_TIME / 200), 1.1 * _LATE])
SCENARIOS = {
    "independent": Timed("AR(0.5) pair", lambda random: pair(random, T)),
    "short": Timed("The same, in windows of 30", lambda random: pair(random, T), window=30),
    "overlap": Timed("The same, 30 rows apart", lambda random: pair(random, T), step=30),
    "slow": Timed("AR(0.98) pair", lambda random: pair(random, T, memory=0.98)),
    "walks": Timed("Random walks", lambda random: pair(random, T, memory=1.0), window=100),
    "tails": Timed("Heavy tails", lambda random: pair(random, T, tails=2)),
    "spread": Timed("Changing variances", lambda random: pair(random, T, spread=_SWELLING)),
    "volatile": Timed("One volatility for both", lambda random: _volatile(random, 0)),
    "season": Timed("A shared season", lambda random: pair(random, T) + season(random, T, 24, 2)),
    "long_season": Timed(
        "A season longer than a window",
        lambda random: pair(random, T) + season(random, T, 365.25, 3),
    ),
    "growing_season": Timed(
        "A season that grows, on trends",
        lambda random: (
            pair(random, T) + (season(random, T, 12, 3) + np.array([[9], [5]])) * _TIME / T
        ),
    ),
    "gaps": Timed("20% gaps", lambda random: with_gaps(random, pair(random, T))),
    "mixture": Timed("Two mixtures of two signals", lambda random: mixed(random, T)),
    "evoked": Timed("An evoked response, 60 trials", _in_trials(0), window=10),
    "evoked_moments": Timed("The same, at each moment", _in_trials(0), window=1),
    "evoked_gains": Timed("The same, of varying size", _in_trials(0, 0.5), window=10),
    "constant": Timed("A constant link", lambda random: pair(random, T, 0.5), ("xy",)),
    "constant_spread": Timed(
        "A constant link, changing variances",
        lambda random: pair(random, T, 0.5, spread=_SWELLING),
        ("xy",),
    ),
    "constant_memory": Timed(
        "A constant link, changing memories",
        lambda random: pair(random, T, 0.5, memory=np.where([_LATE, ~_LATE], 0.85, 0.1)),
        ("xy",),
    ),
    "constant_volatile": Timed(
        "A constant link, one volatility", lambda random: _volatile(random, 0.5), ("xy",)
    ),
    "constant_slow": Timed(
        "A constant link, AR(0.98)", lambda random: pair(random, T, 0.1, 0.98), ("xy",)
    ),
    "constant_season": Timed(
        "A constant link, a shared season",
        lambda random: pair(random, T, 0.5) + season(random, T, 24, 2),
        ("xy",),
    ),
    "constant_square": Timed(
        "A constant square, changing variances",
        lambda random: pair(random, T, 0.4, spread=_SWELLING**0.5, through=np.square),
        ("xy",),
    ),
    "constant_evoked": Timed(
        "A constant link, a response of varying size", _in_trials(0.4, 0.5), ("xy",), window=10
    ),
    "constant_levels": Timed(
        "A constant link, 200 trials of 20 with their own levels",
        lambda random: _levels(random, 0.5),
        ("xy",),
        window=2,
    ),
    "onset": Timed("0.4 from halfway", lambda random: pair(random, T, 0.4 * _LATE), onset=T // 2),
    "onset_weak": Timed(
        "0.25 from halfway", lambda random: pair(random, T, 0.25 * _LATE), onset=T // 2
    ),
    "onset_within": Timed(
        "0.4 at delay 7, from the middle of a window",
        lambda random: pair(random, T, 0.4 * (_TIME >= 1650), delay=7),
        onset=1650,
    ),
    "onset_square": Timed(
        "A square from halfway",
        lambda random: pair(random, T, 0.4 * _LATE, through=np.square),
        onset=T // 2,
    ),
    "onset_season": Timed(
        "0.4 from halfway, a shared season",
        lambda random: pair(random, T, 0.4 * _LATE) + season(random, T, 24, 2),
        onset=T // 2,
    ),
    "onset_chain": Timed("A chain whose first link starts halfway", _chain, ("yz",), T // 2),
    "onset_trials": Timed(
        "0.4 from halfway through 60 trials with a response",
        _in_trials(0.4 * _LATE_IN_TRIALS),
        onset=TRIALS[1] // 2,
        window=5,
    ),
}


def claims(scenario: str, random: Generator) -> Outcome:
    """Whether any link or change was claimed falsely, and whether the truth was found.

    A link with an onset is found if the first window that claims it and the time of its change are
    both within one window of that. A scenario of `analyse` is taken in windows of the usual length.
    """
    from whichway.followup.over_time import over_time  # Slow to import.

    if scenario in SCENARIOS:
        _, make, constant, onset, window, step = SCENARIOS[scenario]
        found = over_time(named(make(random)), window=window, step=step)
    else:
        plain, onset = STATIONARY[scenario.removeprefix("analyse_")], 0
        constant = tuple(way for way in ("xy", "yx") if getattr(plain, way))
        found = over_time(**plain.arguments(random))
    names = found.source.values.tolist()
    false, changed = found.link.values.copy(), found.changed.values.copy()
    ways = [tuple(map(names.index, way)) for way in constant]
    right = all(false[way].any() for way in ways) if ways else np.nan
    for way in ways:
        false[way] = False
    if onset:
        times = [*found.time.values[false[0, 1]][:1], found.change_time.values[0, 1]]
        right = len(times) == 2 and bool((abs(np.array(times) - onset) <= window).all())
        false[0, 1] &= found.end.values < onset
        changed[0, 1] = False
    return {"false_link": false.any(), "false_difference": changed.any(), "found": right}
