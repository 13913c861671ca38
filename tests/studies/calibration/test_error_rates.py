"""Seeded runs of `analyse` against binomial bounds. The target `calibration` has many more."""

from functools import cache

import numpy as np
import pytest
from scipy.stats import binom

from whichway.studies.assembly import assemble
from whichway.studies.calibration import design, tail
from whichway.studies.calibration.scenarios import SCENARIOS

ALPHA = 0.05
# The chance that an analysis which keeps its promise fails one bound.
RISK = 0.001
# One for each way in which a test can be fooled: a cycle in the spread, cycles that multiply,
# filled values, spikes, two views of one signal, unmarked trials, and a condition in the spread.
NULLS = [
    "weekly_rain",
    "week_times_year",
    "filled_weekends",
    "shared_spikes",
    "two_sensors",
    "joined_recordings",
    "conditioned_spread",
]
POWERS = {
    "delay_30": 0.95,
    "cointegrated": 0.9,
    "summers": 0.9,
    "ulam": 0.95,
    "logistic_two_way": 0.9,
    "predator_prey": 0.85,
}
FEW, MORE, MANY = 4, 25, 60


@cache
def outcome(name, run):
    """Whether every true link was found, and whether a false one was claimed."""
    claimed = np.array(design.claimed(name, run)["claimed"])
    true = np.array([SCENARIOS[name].xy, SCENARIOS[name].yx])
    return claimed[true].all(), claimed[~true].any()


def tally(names, runs):
    found, false = np.sum([outcome(name, run) for name in names for run in range(runs)], axis=0)
    return found, false, len(names) * runs


@pytest.mark.parametrize("names", [*([name] for name in NULLS), NULLS], ids=[*NULLS, "pooled"])
def test_false_links_are_as_rare_as_promised(names):
    _, false, runs = tally(names, MANY)
    assert false <= binom.isf(RISK, runs, ALPHA)


@pytest.mark.parametrize(("name", "power"), POWERS.items())
def test_true_links_are_found_and_not_their_echoes(name, power):
    found, false, runs = tally([name], MORE)
    assert found >= binom.ppf(RISK, runs, power)
    assert false <= binom.isf(RISK, runs, ALPHA)


@pytest.mark.parametrize("name", SCENARIOS)
def test_no_scenario_goes_wholly_wrong(name):
    found, false, runs = tally([name], FEW)
    # The weak links are there to compare indices, which find some of them half the time.
    assert found >= (1 if name.startswith("weak") else binom.ppf(RISK, runs, 0.95))
    assert false <= binom.isf(RISK, runs, ALPHA) or SCENARIOS[name].open_problem


def test_small_p_values_are_as_rare_as_they_say():
    *_, sweep = design.sweeps({"calibration_runs": 1, "calibration_tail_runs": 2})
    rates = tail.tail_rates(assemble("test", sweep)).tidy
    assert (rates.tests == 2 * tail.SERIES * (tail.SERIES - 1)).all()
    assert (rates["count"] <= binom.isf(RISK, rates.tests, rates.level)).all()
