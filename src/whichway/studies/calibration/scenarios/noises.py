"""Series with no link and no clock: memory, tails and rare events."""

import numpy as np
from numpy.random import Generator

from whichway.core.arrays import Array
from whichway.studies.calibration.scenarios.parts import (
    Scenario,
    T,
    noise,
)


def _shared_spikes(random: Generator) -> Array:
    spikes = np.zeros(T)
    spikes[random.choice(T, 6, replace=False)] = random.choice([-12, 12], 6)
    return noise(random, 0.6) + spikes


def _bursts_apart(random: Generator) -> Array:
    active = abs(np.arange(T) - np.array([[100], [390]])) < 80
    return active * random.binomial(1, 0.25, (2, T)) * random.poisson(4.0, (2, T))


def _correlated_walks(random: Generator) -> Array:
    return random.multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], T).cumsum(axis=0).T


SCENARIOS = {
    "white": Scenario("White noise", noise),
    "white_short": Scenario("White noise, T = 60", lambda random: noise(random)[:, :60]),
    "slow": Scenario("AR(0.95) pair", lambda random: noise(random, 0.95)),
    "walks": Scenario("Random walks", lambda random: noise(random, 1.0)),
    "correlated_walks": Scenario("Random walks with correlated steps", _correlated_walks),
    "heavy_tails": Scenario("Heavy tails", lambda random: random.standard_t(2, (2, T))),
    "shared_spikes": Scenario("Six spikes at the same times", _shared_spikes),
    "rare_events": Scenario(
        "Events in 1.5% of steps", lambda random: random.binomial(1, 0.015, (2, T))
    ),
    "bursts_apart": Scenario("Bursts of counts at different times", _bursts_apart),
}
