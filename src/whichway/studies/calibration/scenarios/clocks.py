"""Series with no link that follow one clock, in their mean or in their spread."""

import numpy as np
from numpy.random import Generator

from whichway.core.arrays import Array
from whichway.studies.calibration.scenarios.parts import (
    Scenario,
    T,
    cycle,
    noise,
    rain,
)


def _trends(random: Generator) -> Array:
    time = np.linspace(0, 1, T)
    return noise(random, 0.5) + random.uniform(2, 10, (2, 1)) * [time, np.exp(2 * time) / 4]


def _season(random: Generator, period: float) -> Array:
    angles = 2 * np.pi * (np.arange(T) / period + random.random((2, 1)))
    shape = np.sin(angles) + random.random() * np.cos(2 * angles)
    return noise(random, 0.3) + random.uniform(0.5, 3, (2, 1)) * shape


def _sunlight(random: Generator, hours: int = 600) -> Array:
    return 800 * (0.2 - cycle(hours, 24)).clip(0) * random.beta(3, 1.5, (2, hours))


def _closed_weekends(random: Generator, days: int = 560) -> Array:
    return random.poisson(np.outer([45, 18], np.arange(days) % 7 < 5))


def _week_times_year(random: Generator, days: int = 1100) -> Array:
    week = np.resize([1, 1.05, 1.1, 1.1, 1.3, 0.7, 0.5], days)
    year = 1 + random.uniform(0.25, 0.45, (2, 1)) * cycle(days, 365.25)
    growth = np.geomspace(100, 170, days)
    return week * year * growth * np.exp(0.08 * noise(random, 0.4, length=days))


SCENARIOS = {
    "trends": Scenario("Trends", _trends),
    "season": Scenario("A shared season of 12 steps", lambda random: _season(random, 12)),
    "odd_season": Scenario("A shared season of 52.18 steps", lambda random: _season(random, 52.18)),
    "sunlight": Scenario("Hourly sunlight, dated, T = 600", _sunlight, every="h"),
    "closed_weekends": Scenario("Shops closed at weekends, T = 560", _closed_weekends),
    "weekly_rain": Scenario("Weekly seasonal rain", lambda random: rain(random, T, 52.18)),
    "daily_rain": Scenario(
        "Daily seasonal rain, dated, T = 1,300",
        lambda random: rain(random, 1300, 365.25),
        every="D",
    ),
    "hourly_counts": Scenario(
        "Counts with a daily cycle", lambda random: random.poisson(4 * 3 ** cycle(T, 24), (2, T))
    ),
    "week_times_year": Scenario(
        "A week, a year and growth that multiply, dated, T = 1,100", _week_times_year, every="D"
    ),
}
