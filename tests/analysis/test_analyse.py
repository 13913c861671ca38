import numpy as np
import pandas as pd
import pytest
from every_index import NAMES
from outside import data_file

import whichway as ww
from whichway.studies.assembly import assemble
from whichway.studies.calibration import design, study
from whichway.studies.calibration.scenarios import SCENARIOS


def noise(columns, T=400, seed=0):
    return np.random.default_rng(seed).normal(size=(columns, T))


def delayed(delay, T=400):
    x, y = noise(2, T, seed=1)
    return {"x": x, "y": np.roll(x, delay) + y}


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_few_runs_of_every_scenario(name):
    (sweep,) = [one for one in design.sweeps({"calibration_runs": 8}) if one.name == name]
    rates = study.error_rates(study.claims(assemble("test", sweep))).tidy.iloc[0]
    # The weak links are there to compare indices, which find some of them half the time.
    assert not rates["found"] < (0.25 if name.startswith("weak") else 0.75)
    assert not rates["false"] > 0.25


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


def test_a_delay_is_found_and_reported():
    result = ww.analyse(delayed(10))
    assert result.links == [("x", "y")]
    assert result.table.query("source == 'x'").delay.tolist() == [10, 10]
    assert "One way: x → y (delay 10" in str(result)
    assert "common driver" in str(result)
    assert (result.table.p > 0).all()
    assert (result.table.p_adjusted >= result.table.p).all()


def test_an_exact_delayed_copy_is_a_link():
    x = noise(1)[0]
    assert ww.analyse({"x": x[10:], "y": x[:-10]}).links == [("x", "y")]


def test_the_order_and_units_of_columns_do_not_matter():
    data = delayed(2)
    one, other = ww.analyse(data), ww.analyse({"y": 1e9 * data["y"] + 4, "x": data["x"]})
    tables = [
        r.table.set_index(["source", "method"]).sort_index()[["value", "p"]] for r in (one, other)
    ]
    pd.testing.assert_frame_equal(*tables, rtol=1e-3)


def test_threads_change_nothing():
    data = dict(zip("xy", ww.systems.henon_uni(4500, 0.3), strict=True))
    before = ww.set_threads(1)
    try:
        alone = ww.analyse(data, surrogates=49).table
        ww.set_threads(2)
        pd.testing.assert_frame_equal(
            ww.analyse(data, surrogates=49).table, alone, check_exact=True
        )
    finally:
        ww.set_threads(before)


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (np.ones(400), "constant"),
        (np.full(400, np.nan), "z cannot be used"),
        (np.sin(np.arange(400) * np.pi / 6), "nothing but a trend or a cycle"),
        (np.where(np.arange(400) % 2, np.nan, noise(3)[2]), "could not be tested"),
    ],
)
def test_a_bad_column_costs_only_its_own_pairs(bad, reason):
    result = ww.analyse(delayed(1) | {"z": bad})
    assert result.links == [("x", "y")]
    assert [verdict.kind for verdict in result.verdicts] == [
        "one way",
        "cannot tell",
        "cannot tell",
    ]
    assert reason in result.verdicts[1].text


@pytest.mark.parametrize(
    ("pair", "reason"),
    [
        (ww.systems.henon_uni(400, 0.9), "synchronised"),
        (noise(2) + noise(3)[2], "within one step"),
        (noise(2, 30), "too short"),
        (noise(2, 12), "too few"),
    ],
)
def test_it_says_why_it_cannot_tell(pair, reason):
    (verdict,) = ww.analyse(dict(zip("xy", pair, strict=True))).verdicts
    assert verdict.kind == "cannot tell"
    assert reason in verdict.text


def test_a_pure_wave_can_be_a_condition():
    wave = np.sin(np.arange(400) * np.pi / 6)
    data = dict(zip("xy", noise(2) + 3 * wave, strict=True))
    assert ww.analyse(data, season=0, history=1).links
    assert ww.analyse(data | {"wave": wave}, condition="wave", season=0, history=1).links == []


def test_growth_is_not_a_link():
    for seed in range(3):
        x, y = np.exp((0.01 + 0.03 * noise(2, seed=seed)).cumsum(axis=1))
        result = ww.analyse({"x": x, "y": y})
        assert "logarithms" in result.choices["x"]
        assert result.links == []


def test_a_common_driver_is_a_link_until_it_is_given():
    data = dict(zip("xyz", SCENARIOS["conditioned"].make(np.random.default_rng(0)), strict=True))
    assert ("x", "y") in ww.analyse(data, columns=["x", "y"]).links
    assert ww.analyse(data, condition="z").links == []


def test_many_columns_share_one_allowance_for_error():
    claims = [ww.analyse(dict(enumerate(noise(5, 150, seed)))).links for seed in range(8)]
    assert sum(map(bool, claims)) <= 1


@pytest.mark.parametrize("method", NAMES)
def test_any_index_on_request(method):
    data = dict(zip("xy", ww.systems.linear(1500, 1.0), strict=True))
    result = ww.analyse(data, methods=method, surrogates=99 if method == "tende" else 199)
    assert result.table.p.notna().all()
    if method in ("ccm", "si1", "si2"):
        assert "coupled" in result.verdicts[0].text
    else:
        assert result.links == [("y", "x")]


def test_choices_can_be_overridden():
    data = delayed(30)
    assert ww.analyse(data).links == []
    assert ww.analyse(data, max_delay=30).links == [("x", "y")]
    options = {"history": 7, "source_history": 2, "theiler": 3, "trend": 2, "season": 12}
    result = ww.analyse(data, delay=30, shifts=1, difference=True, nonlinear=False, **options)
    row = result.table.iloc[0]
    assert (row.delay, row.target_history, row.source_history, row.theiler) == (30, 7, 2, 3)
    for phrase in ("degree 2", "cycle of 12", "a level shift", "its changes"):
        assert phrase in result.choices["x"]
    assert ww.analyse(data, stride=2, max_delay=30).scans[0].delay == 30


def test_a_link_survives_the_removal_of_trend_and_season():
    data, time = delayed(3), np.arange(400)
    result = ww.analyse({k: v + time / 40 + 3 * np.sin(time * np.pi / 6) for k, v in data.items()})
    assert result.links == [("x", "y")]
    assert "a linear trend" in result.choices["y"]
    assert "a cycle of 12" in result.choices["y"]


@pytest.mark.parametrize(
    "options", [{"alpha": 2}, {"methods": ["te"]}, {"delay": 0}, {"season": 1}]
)
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        ww.analyse(delayed(1), **options)


def test_the_gas_furnace():
    result = ww.analyse(pd.read_csv(data_file("gas-furnace.csv")))
    assert result.links == [("InputGasRate", "CO2")]
    assert "delay 3" in result.verdicts[0].text


def test_lynx_and_hare_are_too_short():
    table = pd.read_csv(data_file("hudson-bay-lynx-hare.csv"), comment="#", skipinitialspace=True)
    assert "too short for the nonlinear indices" in ww.analyse(table).verdicts[0].text
