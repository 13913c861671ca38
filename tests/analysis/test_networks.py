"""Direct links among many series, with their signs and sizes."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from outside import data_file
from scipy.signal import lfilter

import whichway as ww


def noise(columns, T=500, seed=0):
    return np.random.default_rng(seed).normal(size=(columns, T))


def chain(count=4, seed=0, T=500):
    series = noise(count, T, seed)
    for i in range(count):
        series[i] = lfilter([1], [1, -0.5], series[i] + (i > 0) * 0.6 * np.roll(series[i - 1], 1))
    return dict(zip("abcdefghij", series, strict=False))


def row(result, source, target):
    return result.network.set_index(["source", "target"]).loc[source, target]


def test_a_chain_has_only_its_direct_links_and_names_the_paths():
    result = ww.analyse(chain())
    assert result.links == [("a", "b"), ("b", "c"), ("c", "d")]
    assert row(result, "a", "c").via == "a → b → c"
    assert result.verdicts[1].kind == "indirect"
    assert ("a", "c") in ww.analyse(chain(), pairwise=True).links


def test_a_common_driver_is_named_as_the_path():
    z, x, y = noise(3)
    result = ww.analyse({"x": x + np.roll(z, 1), "y": y + np.roll(z, 3), "z": z})
    assert set(result.links) == {("z", "x"), ("z", "y")}
    assert row(result, "x", "y").via == "x ← z → y"


def test_a_chain_of_ten_is_mostly_exactly_right():
    true = list(zip("abcdefghi", "bcdefghij", strict=True))
    results = [ww.analyse(chain(10, seed), nonlinear=False).links for seed in range(30)]
    assert sum(links == true for links in results) >= 26


def test_gaps_in_a_mediator_make_no_direct_link():
    frame = pd.DataFrame(chain(3, T=3000))
    frame.loc[np.random.default_rng(1).random(3000) < 0.3, "b"] = np.nan
    assert ww.analyse(frame).links == [("a", "b"), ("b", "c")]


def test_sources_that_only_act_together_are_found():
    a, b, c, d = noise(4)
    result = ww.analyse({"a": a, "b": b, "c": c, "d": d + np.roll(a, 1) * np.roll(b, 3)})
    assert result.links == [("a", "d"), ("b", "d")]
    assert row(result, "b", "d")[["form", "sign", "delay"]].tolist() == ["interaction", 0, 3]


@pytest.mark.parametrize(
    ("response", "form", "sign"),
    [
        (lambda x, e: e - x, "linear", -1),
        (lambda x, e: e + 3 * np.tanh(2 * x), "curved", 1),
        (lambda x, e: e + x * x + x / 2, "curved", 0),
        (lambda x, e: e * np.exp(x / 2), "distribution", 0),
    ],
)
def test_a_link_has_a_sign_only_where_it_is_monotone(response, form, sign):
    x, e = noise(2, 1000)
    found = row(ww.analyse({"x": x, "y": response(np.roll(x, 2), e)}), "x", "y")
    assert (found.link, found.delay, found.form, found.sign) == (True, 2, form, sign)
    assert np.isnan(found.effect) == (sign == 0)


def test_intervals_cover_the_effect_in_the_units_of_the_data():
    covered = []
    for seed in range(150):
        data = chain(3, seed, 300)
        data["b"] = 100 * data["b"]
        result = ww.analyse(data, nonlinear=False)
        for way, true in (("a", "b"), 60), (("b", "c"), 0.006):
            covered.append(row(result, *way).low < true < row(result, *way).high)
    assert 0.92 <= np.mean(covered) <= 0.98


def test_the_strength_is_the_transfer_entropy_of_a_gaussian_link():
    x, y = ww.systems.linear(20_000, 0.5)
    strength = row(ww.analyse({"x": x, "y": y}), "y", "x").strength
    assert strength == pytest.approx(ww.systems.gaussian.transfer_entropy(0.5)[1], abs=0.01)


def test_links_can_be_forbidden_and_required():
    result = ww.analyse(chain(), forbid=[("b", "c")], require=[("d", "a")])
    assert set(result.links) == {("a", "b"), ("a", "c"), ("c", "d"), ("d", "a")}
    assert np.isnan(row(result, "b", "c").p)
    assert row(result, "d", "a").p > 0.05
    with pytest.raises(ValueError, match="a → b is both"):
        ww.analyse(chain(), forbid=[("a", "b")], require=[("a", "b")])


def test_targets_can_be_restricted_while_their_pasts_stay():
    x, y = noise(2, 1200)
    chosen = np.arange(1200) % 4 == 0
    frame = pd.DataFrame({"x": x, "y": y + chosen * np.roll(x, 1), "chosen": chosen})
    named = ww.analyse(frame, where="chosen")
    assert named.names == ["x", "y"]
    assert row(named, "x", "y").effect == pytest.approx(1, abs=0.15)
    assert ww.analyse(frame[["x", "y"]], where=~chosen).links == []


def test_the_false_discovery_rate_finds_more_weak_links():
    series = noise(12, 400)
    series[1:] += 0.22 * np.roll(series[:-1], 1, axis=1)
    strict, lenient = (
        set(ww.analyse(dict(enumerate(series)), control=control).links)
        for control in ("familywise", "fdr")
    )
    assert strict < lenient
    assert sum(target != source + 1 for source, target in lenient) <= 1


def test_a_hidden_factor_is_named_and_makes_few_links():
    results = []
    for seed in range(10):
        *own, shocks = noise(9, 800, seed)
        series = own + lfilter([1], [1, -0.6], shocks) * np.linspace(0.6, 1.4, 8)[:, None]
        results.append(ww.analyse(dict(enumerate(series)), nonlinear=False))
    assert all("hidden factor" in result.notes[-1] for result in results)
    assert sum(len(result.links) for result in results) <= 2
    assert not any("factor" in note for note in ww.analyse(chain(8)).notes)


def test_dependence_within_a_step_is_direct_too():
    a, b, c, d = noise(4)
    result = ww.analyse({"a": a, "b": a + b, "c": a + b + c + d, "d": d})
    assert result.same_step == [("a", "b"), ("b", "c"), ("c", "d")]


def test_a_copy_does_not_hide_the_links_of_its_original():
    data = chain(2)
    result = ww.analyse(data | {"again": 1.8 * data["a"] + 32, "flat": np.ones(500)})
    assert result.links == [("a", "b")]
    assert sum("cannot be used" in note for note in result.notes) == 1


def test_the_danube_runs_downstream():
    flows = pd.read_csv(data_file("danube.csv.gz"), index_col="date", parse_dates=True)
    result = ww.analyse(flows.loc["1990":"1994"])
    found, upstream = {*result.links, *result.same_step, *(p[::-1] for p in result.same_step)}, 0
    for river in (["g12", "g11", "g10", "g9", "g8", "g7"], ["g22", "g21", "g20", "g7"]):
        assert set(pairwise(river)) <= found
        upstream += sum(a in river and b in river[: river.index(a)] for a, b in result.links)
    assert upstream <= 4


def test_twin_sources_are_named_when_neither_can_be_preferred():
    signal, a, b, y = noise(4, 300)
    data = {"a": signal + 0.03 * a, "b": signal + 0.03 * b, "y": y + np.roll(signal, 1)}
    result = ww.analyse(data)
    assert result.links == []
    assert [one.kind for one in result.verdicts] == ["moving together", *["cannot tell"] * 2]
    assert "y is driven by a or by b" in result.verdicts[1].text
    assert "too alike" in str(result)


def test_a_series_that_is_seldom_observed_can_still_move_with_another():
    x, y = noise(2, 900)
    result = ww.analyse({"x": x, "y": np.repeat((x + y)[::3], 3)})
    assert "600 held values" in result.choices["y"]
    assert (result.links, result.same_step) == ([], [("x", "y")])
