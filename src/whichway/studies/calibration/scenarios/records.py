"""What recording does to series: rounding, gaps, filling, mixing, noise and averaging."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from whichway import systems
from whichway.core.arrays import Array
from whichway.studies.calibration.scenarios.parts import (
    Drawn,
    Scenario,
    T,
    driven,
    noise,
    seed,
    with_gaps,
)


def _held(pair: Array, absent: Array) -> Array:
    """The last value stands in wherever a time is `absent`."""
    return pd.DataFrame(np.where(absent, np.nan, pair)).ffill(axis=1).to_numpy()


def _outages(random: Generator) -> Array:
    absent = np.zeros(T, bool)
    for start, length in zip(random.integers(1, T, 12), random.integers(3, 9, 12), strict=True):
        absent[start : start + length] = True
    return _held(noise(random, 0.75), absent)


def _mixture(random: Generator) -> Array:
    rhythm, drift = noise(random, 1.0, -0.6)[0], noise(random, 0.6)[0]
    return np.array([rhythm + 0.5 * drift, 0.3 * rhythm + drift])


def _noisy_driver(random: Generator) -> Drawn:
    x, y = driven(random, 0.6, 0.75)
    return x + random.normal(0, 0.9 * x.std(), T), y


SCENARIOS = {
    "rounded": Scenario(
        "Rounded to three levels", lambda random: noise(random, 0.6).round().clip(-1, 1)
    ),
    "gaps": Scenario("20% gaps", lambda random: with_gaps(random, noise(random, 0.6))),
    "filled_weekends": Scenario(
        "Prices held over weekends, dated",
        lambda random: _held(100 + noise(random, 1.0), np.arange(T) % 7 >= 5),
        every="D",
    ),
    "filled_outages": Scenario("Shared outages, filled with the last value", _outages),
    "two_sensors": Scenario(
        "A good and a poor sensor of one signal",
        lambda random: noise(random, 0.85)[0] + noise(random) * [[0.25], [1.2]],
    ),
    "mixture": Scenario("Two mixtures of two independent signals", _mixture),
    "linear_gaps": Scenario(
        "linear 0.5 with 20% gaps",
        lambda random: with_gaps(random, np.array(systems.linear(T, 0.5, seed=seed(random)))),
        yx=True,
    ),
    "noisy_driver": Scenario(
        "A driver seen through noise", _noisy_driver, xy=True, open_problem=True
    ),
    "block_means": Scenario(
        "A link at one step, seen in means of four",
        lambda random: driven(random, 0.6, 0.75, length=4 * T).reshape(2, T, 4).mean(axis=2),
        xy=True,
        open_problem=True,
    ),
}
