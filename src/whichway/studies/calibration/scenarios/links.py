"""Noisy series with links."""

import numpy as np
from numpy.random import Generator

from whichway import systems
from whichway.core.arrays import Array
from whichway.studies.calibration.scenarios.parts import (
    BURN,
    Drawn,
    Scenario,
    T,
    driven,
    filtered,
    rain,
    system,
)


def _delayed_square(random: Generator) -> Drawn:
    x, own = random.normal(size=(2, T + BURN))
    return x[BURN:], filtered(0.7 * np.roll(x, 7) ** 2 + own, 0.4)


def _feedback(random: Generator, weights: list[list[float]], length: int = T) -> Array:
    states, matrix = random.normal(size=(length + BURN, 2)), np.array(weights)
    for t in range(1, len(states)):
        states[t] += matrix @ states[t - 1]
    return states[BURN:].T


def _predator_prey(random: Generator) -> Array:
    swings = _feedback(random, [[0.78, -0.57], [0.57, 0.78]], 80)
    return swings * [[5], [2]] + [[120], [45]]


def _runoff(random: Generator, days: int = 1100) -> Drawn:
    (fall,) = rain(random, days + BURN, 365.25, 1)
    flow = 2 + filtered(0.6 * np.roll(fall, 1), 0.85)
    return fall[BURN:], flow * random.lognormal(0, 0.08, days)


def _cointegrated(random: Generator, length: int = 1000) -> Drawn:
    steps, own = random.normal(size=(2, length + BURN))
    x = steps.cumsum()
    return x[BURN:], filtered(0.06 * (x - steps) + own, 0.94)


def _binary_copy(random: Generator) -> Drawn:
    bits = random.binomial(1, 0.4, T + 3)
    return bits[3:], bits[:T]


SCENARIOS = {
    "linear": Scenario("linear 0.5", system(systems.linear, 0.5), yx=True),
    "delayed_square": Scenario("A square at delay 7", _delayed_square, xy=True),
    "delay_30": Scenario(
        "A link at delay 30, T = 1,000", lambda random: driven(random, 0.7, 0.4, 30, 1000), xy=True
    ),
    "runoff": Scenario("Seasonal rain and a river's flow, T = 1,100", _runoff, xy=True),
    "cointegrated": Scenario("Following a random walk, T = 1,000", _cointegrated, xy=True),
    "binary_copy": Scenario("An exact copy of bits at delay 3", _binary_copy, xy=True),
    "two_way": Scenario(
        "Two-way linear",
        lambda random: _feedback(random, [[0.4, 0.3], [-0.3, 0.4]]),
        xy=True,
        yx=True,
    ),
    "predator_prey": Scenario(
        "Cycles of predator and prey, T = 80", _predator_prey, xy=True, yx=True
    ),
    "weak_linear": Scenario("Weak: linear 0.15", system(systems.linear, 0.15), yx=True),
    "weak_threshold": Scenario("Weak: threshold 1.25", system(systems.threshold, 1.25), xy=True),
}
