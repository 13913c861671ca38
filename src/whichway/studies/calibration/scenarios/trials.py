"""Several recordings in one table."""

import numpy as np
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
)


def _trials(random: Generator) -> tuple[Array, ...]:
    trial = np.arange(T) // 50
    return (*(noise(random, 0.5) + random.normal(0, 3, 10)[trial]), trial)


def _joined(random: Generator, count: int = 25) -> Array:
    recordings = [noise(random, 0.5, length=T // count) for _ in range(count)]
    return np.hstack([one + random.normal(0, 3) for one in recordings])


def _short_trials(random: Generator) -> Drawn:
    trial = np.arange(T) // 10
    offsets = random.normal(0, 2, T // 10)[trial]
    return (*(series + offsets for series in systems.linear(T, 0.8, seed=seed(random))), trial)


def _summers(random: Generator, years: int = 45) -> Drawn:
    year, month = np.divmod(np.arange(12 * years), 12)
    table = np.vstack([driven(random, 0.7, 0.5, length=len(year)), year])
    return table[:, np.isin(month, (5, 6, 7))]


SCENARIOS = {
    "trials": Scenario("Joined trials with different means", _trials, extra=("trial",)),
    "hidden_trials": Scenario("The same, with no trial column", lambda random: _trials(random)[:2]),
    "joined_recordings": Scenario("25 recordings of 20 steps, with no trial column", _joined),
    "short_trials": Scenario(
        "linear 0.8 in trials of 10 with different means", _short_trials, yx=True, extra=("trial",)
    ),
    "summers": Scenario(
        "A link in 45 summers of three months", _summers, xy=True, extra=("trial",)
    ),
}
