"""Kinds of data, each a function from a random generator to columns, with their true links."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from whichway import systems
from whichway.core.arrays import Array

T = 500
_BURN = 200


class Scenario(NamedTuple):
    """`make` returns x, y and then any `extra` column: a "trial" or a "condition"."""

    description: str
    make: Callable[[Generator], tuple[Array, ...]]
    xy: bool = False
    yx: bool = False
    extra: str = ""


def _filtered(inputs: Array, *weights: float) -> Array:
    """The autoregression with these weights that `inputs` drive, less its first steps."""
    # The workflow lists the scenarios, and this is slow to import.
    from scipy.signal import lfilter

    return lfilter([1], [1, *(-weight for weight in weights)], inputs)[..., _BURN:]


def _noise(random: Generator, *weights: float) -> Array:
    return _filtered(random.normal(size=(2, T + _BURN)), *weights or (0.0,))


def _seed(random: Generator) -> int:
    return int(random.integers(2**31))


def _trends(random: Generator) -> tuple[Array, ...]:
    time = np.linspace(0, 1, T)
    return tuple(_noise(random, 0.5) + random.uniform(2, 10, (2, 1)) * [time, np.exp(2 * time) / 4])


def _season(random: Generator, period: float) -> tuple[Array, ...]:
    angles = 2 * np.pi * (np.arange(T) / period + random.random((2, 1)))
    shape = np.sin(angles) + random.random() * np.cos(2 * angles)
    return tuple(_noise(random, 0.3) + random.uniform(0.5, 3, (2, 1)) * shape)


def _gaps(random: Generator, pair: Array) -> tuple[Array, ...]:
    return tuple(np.where(random.random(pair.shape) < 0.2, np.nan, pair))


def _trials(random: Generator) -> tuple[Array, ...]:
    trial = np.arange(T) // 50
    return (*(_noise(random, 0.5) + random.normal(0, 3, 10)[trial]), trial)


def _short_trials(random: Generator) -> tuple[Array, ...]:
    trial = np.arange(T) // 10
    offsets = random.normal(0, 2, T // 10)[trial]
    return (*(series + offsets for series in systems.linear(T, 0.8, seed=_seed(random))), trial)


def _delayed_square(random: Generator) -> tuple[Array, ...]:
    x, noise = random.normal(size=(2, T + _BURN))
    return x[_BURN:], _filtered(0.7 * np.roll(x, 7) ** 2 + noise, 0.4)


def _two_way(random: Generator) -> tuple[Array, ...]:
    states = random.normal(size=(T + _BURN, 2))
    for t in range(1, len(states)):
        states[t] += np.array([[0.4, 0.3], [-0.3, 0.4]]) @ states[t - 1]
    return tuple(states[_BURN:].T)


def _common_driver(random: Generator, effect: Callable[[Array], Array]) -> tuple[Array, ...]:
    driver = _filtered(random.normal(size=T + 2 * _BURN), 0.6)
    pushes = effect(np.array([np.roll(driver, 1), np.roll(driver, 3)]))
    return (*_filtered(pushes + random.normal(size=pushes.shape), 0.3), driver[_BURN:])


def _logistic(random: Generator) -> tuple[Array, ...]:
    x, y = random.uniform(0.2, 0.8, (2, T + _BURN))
    for t in range(1, len(x)):
        x[t] = 3.8 * x[t - 1] * (1 - x[t - 1])
        y[t] = y[t - 1] * (3.7 - 3.7 * y[t - 1] - 0.2 * x[t - 1])
    return x[_BURN:], y[_BURN:]


def _system(system: Callable[..., Any], *couplings: float) -> Callable[[Generator], Any]:
    return lambda random: system(T, *couplings, seed=_seed(random))


SCENARIOS = {
    "white": Scenario("White noise", lambda random: tuple(_noise(random))),
    "white_short": Scenario("White noise, T = 60", lambda random: tuple(_noise(random)[:, :60])),
    "slow": Scenario("AR(0.95) pair", lambda random: tuple(_noise(random, 0.95))),
    "walks": Scenario("Random walks", lambda random: tuple(_noise(random, 1.0))),
    "trends": Scenario("Trends", _trends),
    "season": Scenario("A shared season of 12 steps", lambda random: _season(random, 12)),
    "odd_season": Scenario("A shared season of 52.18 steps", lambda random: _season(random, 52.18)),
    "rounded": Scenario(
        "Rounded to three levels", lambda random: tuple(_noise(random, 0.6).round().clip(-1, 1))
    ),
    "gaps": Scenario("20% gaps", lambda random: _gaps(random, _noise(random, 0.6))),
    "heavy_tails": Scenario("Heavy tails", lambda random: tuple(random.standard_t(2, (2, T)))),
    "henon_apart": Scenario("Independent Hénon maps", _system(systems.henon_uni, 0.0)),
    "trials": Scenario("Joined trials with different means", _trials, extra="trial"),
    "hidden_trials": Scenario("The same, with no trial column", lambda random: _trials(random)[:2]),
    "conditioned": Scenario(
        "A common driver, given as the condition",
        lambda random: _common_driver(random, np.positive),
        extra="condition",
    ),
    "conditioned_nonlinear": Scenario(
        "The same, acting through its magnitude",
        lambda random: _common_driver(random, lambda z: 1.5 * abs(z)),
        extra="condition",
    ),
    "linear": Scenario("linear 0.5", _system(systems.linear, 0.5), yx=True),
    "linear_gaps": Scenario(
        "linear 0.5 with 20% gaps",
        lambda random: _gaps(random, np.array(systems.linear(T, 0.5, seed=_seed(random)))),
        yx=True,
    ),
    "short_trials": Scenario(
        "linear 0.8 in trials of 10 with different means", _short_trials, yx=True, extra="trial"
    ),
    "henon_uni": Scenario("henon_uni 0.3", _system(systems.henon_uni, 0.3), xy=True),
    "ulam": Scenario("ulam 0.4", _system(systems.ulam, 0.4), xy=True),
    "logistic": Scenario("Logistic maps", _logistic, xy=True),
    "delayed_square": Scenario("A square at delay 7", _delayed_square, xy=True),
    "two_way": Scenario("Two-way linear", _two_way, xy=True, yx=True),
    "henon_bi": Scenario(
        "henon_bi 0.05, 0.05",
        _system(systems.henon_bi, 0.05, 0.05),
        xy=True,
        yx=True,
    ),
    "weak_linear": Scenario("Weak: linear 0.15", _system(systems.linear, 0.15), yx=True),
    "weak_threshold": Scenario("Weak: threshold 1.25", _system(systems.threshold, 1.25), xy=True),
    "weak_ulam": Scenario("Weak: ulam 0.02", _system(systems.ulam, 0.02), xy=True),
    "weak_henon": Scenario("Weak: henon_uni 0.05", _system(systems.henon_uni, 0.05), xy=True),
}
