from functools import partial

import numpy as np
import pandas as pd
import pytest
from every_index import NAMES
from outside import data_file
from scipy.ndimage import gaussian_filter1d
from scipy.signal import lfilter

import whichway as ww
from whichway.studies.calibration.scenarios import SCENARIOS


def noise(columns, T=400, seed=0):
    return np.random.default_rng(seed).normal(size=(columns, T))


def delayed(delay, T=400):
    x, y = noise(2, T, seed=1)
    return {"x": x, "y": np.roll(x, delay) + y}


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
        (noise(2, 30), "too short"),
        (noise(2, 12), "too few"),
    ],
)
def test_it_says_why_it_cannot_tell(pair, reason):
    (verdict,) = ww.analyse(dict(zip("xy", pair, strict=True))).verdicts
    assert verdict.kind == "cannot tell"
    assert reason in verdict.text


def test_a_pure_wave_can_be_a_condition():
    wave = np.arange(400) * np.pi / 6
    data = dict(zip("xy", noise(2) + 3 * np.sin([wave, wave - 1]), strict=True))
    assert ww.analyse(data, season=0, history=1).links
    given = data | {"wave": np.sin(wave)}
    assert ww.analyse(given, condition="wave", season=0, history=1).links == []


def test_growth_is_not_a_link():
    pairs = [np.exp((0.01 + 0.03 * noise(2, seed=seed)).cumsum(axis=1)) for seed in range(40)]
    results = [ww.analyse({"x": x, "y": y}) for x, y in pairs]
    assert all("logarithms" in result.choices["x"] for result in results)
    assert sum(bool(result.links) for result in results) <= 4


def test_a_strong_cycle_does_not_hide_that_series_grow_in_proportion():
    for seed in range(20):
        given = SCENARIOS["week_times_year"].arguments(np.random.default_rng(seed))
        assert ww.analyse(**given, nonlinear=False).logged == ["x", "y"]


def joined_recordings(seed):
    x, y = noise(2, 500, seed)
    levels = np.random.default_rng(seed + 1).normal(0, 5, (2, 10)).repeat(50, axis=1)
    return {"x": x + levels[0], "y": y + 0.5 * np.roll(x, 2) + levels[1]}


def test_recordings_that_were_joined_are_cut_into_trials():
    result = ww.analyse(joined_recordings(0))
    assert "cut into" in result.choices["y"]
    assert result.links == [("x", "y")]


@pytest.mark.parametrize("option", [{"shifts": 0}, {"max_delay": 60}])
def test_joins_give_way_to_the_users_options(option):
    assert "cut into" not in ww.analyse(joined_recordings(0), **option).choices["y"]


def test_a_switch_is_not_taken_for_joins():
    x = np.random.default_rng(0).normal(0, 5, 10).repeat(50)
    result = ww.analyse({"x": x, "y": x + noise(1, 500)[0]})
    assert "cut into" not in result.choices["x"]


def test_a_common_driver_is_a_link_until_it_is_given():
    z, x, y = noise(3)
    data = {"x": x + np.roll(z, 1), "y": y + np.roll(z, 3), "z": z}
    assert ("x", "y") in ww.analyse(data, columns=["x", "y"]).links
    assert ww.analyse(data, condition="z").links == []


def test_many_columns_share_one_allowance_for_error():
    claims = [ww.analyse(dict(enumerate(noise(5, 150, seed)))).links for seed in range(8)]
    assert sum(map(bool, claims)) <= 1


@pytest.mark.parametrize("method", NAMES)
def test_any_index_on_request(method):
    data = dict(zip("xy", ww.systems.linear(1500, 1.0), strict=True))
    # TENDE is trained anew for each surrogate.
    options = {"surrogates": 49, "max_delay": 2} if method == "tende" else {}
    result = ww.analyse(data, methods=method, **options)
    assert result.table.p.notna().all()
    if method in ("ccm", "si1", "si2"):
        assert "coupled" in result.verdicts[0].text
    else:
        assert result.links == [("y", "x")]


def test_choices_can_be_overridden():
    data = delayed(30)
    assert ww.analyse(data, max_delay=29).links == []
    assert ww.analyse(data, max_delay=30).links == [("x", "y")]
    options = {"history": 7, "source_history": 2, "theiler": 3, "trend": 2, "season": 12}
    options["methods"] = "te_ksg", "granger"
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
    "options",
    [
        {"alpha": 2},
        {"methods": ["te"]},
        {"delay": 0},
        {"season": 1},
        {"delay": 3, "stride": 2},
        {"max_delay": 400},
        {"control": "none"},
        {"forbid": ("x", "y")},
        {"require": [("x", "z")]},
        {"where": [True]},
    ],
)
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        ww.analyse(delayed(1), **options)


def test_the_scan_grows_with_the_record_and_says_so_in_the_units_of_the_data():
    assert "from 1 step to 20 steps" in ww.analyse(delayed(1, 160)).verdicts[0].text
    frame = pd.DataFrame(delayed(40, 1000), pd.date_range("2020", periods=1000, freq="30min"))
    (verdict,) = ww.analyse(frame).verdicts
    assert "x → y (delay 40 = 1,200 minutes" in verdict.text
    assert "from 30 minutes to 1,410 minutes were tried" in verdict.text
    days = ww.analyse(frame.set_axis(pd.date_range("2020", periods=1000)), delay=40)
    assert "(delay 40 days" in str(days)


def test_the_methods_paragraph_tells_what_ran():
    text = ww.analyse(delayed(2), methods=partial(ww.indices.te_ksg, k=12), stride=2).methods
    assert "k = 12" in text
    assert "one row in 2" in text
    assert "Granger" not in text
    linear = ww.analyse(delayed(2), nonlinear=False, control="fdr").methods
    assert "on linear terms" in linear
    assert "false discovery rate" in linear
    assert "Kraskov" not in linear


def test_the_options_of_an_index_are_obeyed_or_refused():
    def table(**options):
        return ww.analyse(delayed(3), methods=partial(ww.indices.granger, **options)).table

    long = table(source_history=3, delay=1).iloc[0]
    assert (long.source_history, long.delay, long.link) == (3, 1, True)
    assert not table(source_history=2, delay=1).link.any()
    for option, value in ("condition", noise(1)[0]), ("direction", "yx"):
        with pytest.raises(ValueError, match=option):
            table(**{option: value})
    with pytest.raises(ValueError, match="at odds"):
        ww.analyse(delayed(3), methods=partial(ww.indices.te_ksg, delay=3), delay=2)


def test_a_source_history_reaches_back_from_the_delay():
    assert ww.analyse(delayed(3), delay=2, methods="granger").links == []
    assert ww.analyse(delayed(3), delay=2, source_history=2, methods="granger").links


def test_two_views_of_one_signal_move_together():
    signal = lfilter([1], [1, -0.9], noise(3, 1000)[2])
    result = ww.analyse(dict(zip("xy", signal + [[0.3], [1]] * noise(2, 1000), strict=True)))
    assert (result.links, result.same_step) == ([], [("x", "y")])
    assert result.verdicts[0].kind == "moving together"
    assert "another view" in result.network.note[0]


def test_a_link_is_reported_beside_a_dependence_within_one_step():
    data = delayed(1, 2000)
    result = ww.analyse({"x": data["x"], "y": data["y"] + data["x"]})
    assert (result.links, result.same_step) == ([("x", "y")], [("x", "y")])
    assert result.network.partial_correlation[0] == pytest.approx(0.5**0.5, abs=0.03)
    assert "also move together" in result.verdicts[0].text


def test_ksg_finds_what_is_too_rough_for_the_regression():
    x, e = np.random.default_rng(0).random((2, 3000))
    result = ww.analyse({"x": x, "y": (14 * np.roll(x, 2) + 0.1 * e) % 1})
    assert result.links == [("x", "y")]
    assert result.table.query("source == 'x' and method == 'te_ksg'").p_adjusted.item() < 1e-4


def test_a_few_coinciding_events_are_a_link():
    x, y = np.random.default_rng(3).random((2, 400)) < 0.02
    assert ww.analyse({"x": x, "y": y | np.roll(x, 2)}).links == [("x", "y")]


def test_an_annual_panel_is_not_thinned_and_a_smooth_curve_is():
    changes = np.random.default_rng(0).normal(1, 1, (2, 48, 17))
    changes[1, :, 1:] += 0.6 * changes[0, :, :-1]
    x, y = changes.cumsum(axis=2) + 1000 * noise(1, 48).T
    panel = ww.analyse({"x": list(x), "y": list(y)})
    assert (panel.stride, panel.links) == (1, [("x", "y")])
    x, y = gaussian_filter1d(noise(2, 3000), 6)
    smooth = ww.analyse({"x": x, "y": np.roll(x, 20) + y})
    assert smooth.stride > 1
    assert smooth.links == [("x", "y")]
    assert smooth.network.sign[0] == 1
    assert abs(smooth.network.delay[0] - 20) <= smooth.stride


def test_a_series_that_all_trials_share_can_drive_them():
    market, own = noise(1, 40, seed=5)[0], noise(8, 40)
    result = ww.analyse({"market": [market] * 8, "own": list(own + np.roll(market, 1))})
    assert result.links == [("market", "own")]
    # The shared part of all trials is one observation, and not eight.
    shocks = [noise(1, 40, seed)[0] for seed in range(10, 40)]
    claims = [ww.analyse({"market": [market] * 8, "own": list(own + 2 * one)}) for one in shocks]
    assert sum(bool(one.links) for one in claims) <= 4


@pytest.mark.parametrize("seed", range(40))
def test_awkward_tables_give_a_result(seed):
    random = np.random.default_rng(seed)
    T = random.choice([3, 12, 25, 80, 200])
    e, t = random.normal(size=T), np.arange(T)
    kinds = [e, e.cumsum(), e > 1.5, np.exp(e.cumsum()), np.sin(t), t > T / 2, t % 3, e[t // 5]]
    units = 10.0 ** random.choice([-200, 0, 100], 4)
    frame = pd.DataFrame({i: kinds[k] * units[i] for i, k in enumerate(random.choice(8, 4))})
    frame = frame.mask(random.random(frame.shape) < random.choice([0, 0.3]))
    network = ww.analyse(frame.assign(trial=t // random.choice([4, 40, 999])), time="none").network
    assert len(network) == 12
    assert (network.p.between(0, 1) | (network.note != "")).all()


@pytest.mark.parametrize(
    ("file", "links", "phrase"),
    [
        ("gas-furnace.csv", {("InputGasRate", "CO2")}, "delay 3"),
        (
            "paramecium_didinium.csv",
            {("paramecium", "didinium"), ("didinium", "paramecium")},
            "didinium lowers paramecium",
        ),
    ],
)
def test_known_answers_on_real_files(file, links, phrase):
    result = ww.analyse(pd.read_csv(data_file(file)))
    assert set(result.links) == links
    assert phrase in result.verdicts[0].text


def test_rain_is_followed_by_wind_in_seattle():
    result = ww.analyse(pd.read_csv(data_file("seattle-weather.csv")))
    assert ("precipitation", "wind") in result.links


def test_lynx_and_hare_are_too_short():
    table = pd.read_csv(data_file("hudson-bay-lynx-hare.csv"), comment="#", skipinitialspace=True)
    assert "too short for the nonlinear indices" in ww.analyse(table).verdicts[0].text


def test_cross_mapping_takes_the_history_as_its_embedding():
    assert ww.analyse(delayed(1), methods="ccm", history=6).scans[0].target_history == 6
