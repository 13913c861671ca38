"""Data from shops, meters, markets and clinics, each with several of the other themes at once."""

import numpy as np
from numpy.random import Generator

from whichway.core.arrays import Array
from whichway.studies.calibration.scenarios.parts import Drawn, Scenario, driven, noise


def _holidays(random: Generator, length: int = 730) -> Array:
    shut = random.random(length) < 0.04
    week = np.array([1, 0.9, 0.9, 1, 1.3, 1.6, 0.5])[np.arange(length) % 7]
    rate = 80 * week * ~shut * (1 + 0.5 * np.roll(shut, 1) + 0.3 * np.roll(shut, -1))
    return random.poisson(rate * np.exp(0.05 * noise(random, 0.7, length=length)))


def _interpolated(random: Generator, length: int = 600) -> Array:
    pair, time = noise(random, 0.8, length=length), np.arange(length)
    seen = np.repeat(random.random(length // 6) > 0.15, 6)
    return np.array([np.interp(time, time[seen], one[seen]) for one in pair]).round(2)


def _zeroed(random: Generator, length: int = 600) -> Array:
    off = np.repeat(random.random(length // 8) < 0.1, 8)
    return np.where(off, 0, 10 + noise(random, 0.7, length=length))


def _meters(random: Generator, length: int = 720) -> Array:
    day = np.sin(2 * np.pi * (np.arange(length) / 24 + random.random((2, 1)) / 6))
    return (random.gamma(4, 1, (2, length)) * (1.5 + day)).cumsum(axis=1)


def _epidemics(random: Generator, years: int = 10) -> Array:
    shape = 2, years + 2, 1
    peaks = 52 * np.arange(-1, years + 1)[:, None] + 20 + random.normal(0, 3, shape)
    waves = np.exp(-(((np.arange(52 * years) - peaks) / 4) ** 2) / 2)
    return random.poisson(1 + (random.lognormal(4, 0.5, shape) * waves).sum(axis=1))


def _prices(random: Generator, length: int = 1000) -> Array:
    volatility = 0.008 * np.exp(0.1 * noise(random, 0.98, length=length)[0])
    market, *own = random.standard_t(4, (3, length))
    return 50 * np.exp((volatility * (market + own)).cumsum(axis=1))


def _diaries(random: Generator, people: int = 30, days: int = 21) -> Drawn:
    person = np.repeat(np.arange(people), days)
    moods = 0.8 * driven(random, 0.5, 0.6, 2, len(person))
    answers = (3 + moods + random.normal(0, 0.7, (2, people))[:, person]).round().clip(1, 5)
    return (*np.where(random.random(len(person)) < 0.15, np.nan, answers), person)


def _lockdown(random: Generator, length: int = 400) -> Array:
    since = np.arange(length) - random.integers(100, 300) - np.array([[0], [3]])
    return noise(random, 0.5, length=length) - 8 * (since >= 0) * np.exp(-abs(since) / 40)


def _tides(random: Generator, length: int = 1000) -> Array:
    sizes, hours = np.array([[4, 1.5, 1, 0.8], [12.42, 12, 23.93, 25.82]])[..., None, None]
    turns = np.arange(length) / hours + random.random((4, 2, 1))
    return driven(random, 0.3, 0.6, 2, length) + (sizes * np.sin(2 * np.pi * turns)).sum(axis=0)


SCENARIOS = {
    "holidays": Scenario("Shops shut on the same irregular holidays", _holidays, every="D"),
    "interpolated": Scenario("Shared outages, interpolated and rounded", _interpolated),
    "zeroed": Scenario("Shared outages, logged as 0", _zeroed),
    "meters": Scenario("Cumulative meters with a daily cycle", _meters, every="h"),
    "epidemics": Scenario("Yearly epidemics of varying time and size", _epidemics, every="W"),
    "prices": Scenario("Prices with one market and one volatility", _prices, every="B"),
    "lockdown": Scenario("One collapse that reaches both, three steps apart", _lockdown),
    "detection_limit": Scenario(
        "A link in concentrations with a detection limit",
        lambda random: np.maximum(np.exp(0.6 * driven(random, 0.5, 0.6, 2)), 0.8),
        xy=True,
    ),
    "diaries": Scenario(
        "A link in 30 diaries on a five-point scale, with missed days",
        _diaries,
        xy=True,
        extra=("trial",),
    ),
    "tides": Scenario("A link beneath four tidal cycles", _tides, xy=True, every="h"),
}
