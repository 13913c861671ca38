"""Chaotic maps and flows."""

import numpy as np
from numpy.random import Generator

from whichway import systems
from whichway.core.arrays import Array
from whichway.studies.calibration.scenarios.parts import (
    BURN,
    Drawn,
    Scenario,
    T,
    system,
)
from whichway.systems.flow import sampled_flow


def _logistic(random: Generator, rate_x: float, rate_y: float, xy: float, yx: float = 0) -> Drawn:
    x, y = random.uniform(0.2, 0.8, (2, T + BURN))
    for t in range(1, len(x)):
        x[t] = rate_x * x[t - 1] * (1 - x[t - 1]) - yx * x[t - 1] * y[t - 1]
        y[t] = y[t - 1] * (rate_y - rate_y * y[t - 1] - xy * x[t - 1])
    return x[BURN:], y[BURN:]


def _rossler_and_lorenz(state: Array) -> Array:
    x1, x2, x3, y1, y2, y3 = state.tolist()
    driver = [6 * rate for rate in (-x2 - x3, x1 + 0.2 * x2, 0.2 + x3 * (x1 - 5.7))]
    response = [10 * (y2 - y1), y1 * (28 - y3) - y2 + 1.8 * x2**2, y1 * y2 - 8 * y3 / 3]
    return np.array(driver + response)


def _rossler_to_lorenz(random: Generator) -> Array:
    states = sampled_flow(_rossler_and_lorenz, random.uniform(0.5, 1.5, 6), 1000 + BURN, 0.06, 5)
    pair = states[BURN:, [1, 4]]
    return (pair + random.normal(0, 0.04 * pair.std(axis=0), pair.shape)).T


SCENARIOS = {
    "henon_apart": Scenario("Independent Hénon maps", system(systems.henon_uni, 0.0)),
    "henon_uni": Scenario("henon_uni 0.3", system(systems.henon_uni, 0.3), xy=True),
    "ulam": Scenario("ulam 0.4", system(systems.ulam, 0.4), xy=True),
    "logistic": Scenario("Logistic maps", lambda random: _logistic(random, 3.8, 3.7, 0.2), xy=True),
    "rossler_to_lorenz": Scenario("Rössler drives Lorenz, T = 1,000", _rossler_to_lorenz, xy=True),
    "logistic_two_way": Scenario(
        "Logistic maps, with a weak second direction",
        lambda random: _logistic(random, 3.78, 3.55, 0.12, 0.025),
        xy=True,
        yx=True,
    ),
    "henon_bi": Scenario(
        "henon_bi 0.05, 0.05", system(systems.henon_bi, 0.05, 0.05), xy=True, yx=True
    ),
    "weak_ulam": Scenario("Weak: ulam 0.02", system(systems.ulam, 0.02), xy=True),
    "weak_henon": Scenario("Weak: henon_uni 0.05", system(systems.henon_uni, 0.05), xy=True),
}
