"""The scenarios' columns, and the counting behind the tables."""

import numpy as np
import pandas as pd

import whichway as ww
from whichway.studies.assembly import assemble
from whichway.studies.calibration import design, study, tail
from whichway.studies.calibration.scenarios.parts import Scenario
from whichway.studies.sweep import Step, Sweep


def test_error_rates_count_each_run_once():
    claimed = pd.DataFrame(
        {
            "scenario": ["white"] * 2 + ["ulam"] * 4,
            "xy": [1, 0, 1, 1, 1, 0],
            "yx": [1, 0, 1, 0, 0, 0],
        }
    )
    tidy = study.error_rates(claimed).tidy
    np.testing.assert_array_equal(tidy[["found", "false"]], [[np.nan, 0.5], [0.75, 0.25]])


def test_a_cube_keeps_the_direction_of_each_claim():
    sweeps = design.sweeps({"calibration_runs": 2, "calibration_tail_runs": 1})
    (sweep,) = [one for one in sweeps if one.name == "linear"]
    assert study.claims(assemble("test", sweep))[["xy", "yx"]].sum().tolist() == [0, 2]


def test_the_tail_counts_only_pairs_that_have_a_p_value():
    def counted(noise, run):
        return tail.counts(pd.Series([0.5, 0.01, 0.0005, np.nan if run else 1e-9]))

    sweep = Sweep("tail", {"noise": ["rain"], "run": [0, 1]}, {"analyse": Step(counted, {})})
    table = tail.tail_rates(assemble("test", sweep))
    assert table.tidy.rate.tolist() == [5 / 7, 3 / 7, 1 / 7]
    assert table.rows[0][1:3] == ["7", "5 (71.43)"]


def test_a_scenario_carries_dates_trials_and_conditions_at_once():
    def make(random):
        x, own, first, second = random.normal(size=(4, 300))
        return x, np.roll(x, 2) + own, np.arange(300) // 100, first, second

    scenario = Scenario("", make, extra=("trial", "condition", "condition"), every="D")
    found = ww.analyse(**scenario.arguments(np.random.default_rng(0)))
    assert (list(found.recording.series), len(found.recording.conditions)) == (["x", "y"], 2)
    assert len(found.ends) == 3
    assert "2 days" in found.verdicts[0].text
