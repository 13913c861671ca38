"""What is an observation, and what follows the clock."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

import whichway as ww
from whichway.analysis.observations import observed

T = 600
TIME = np.arange(T)
OUTAGE = TIME % 50 > 44


def noise(seed=0, memory=0.6):
    return lfilter([1], [1, -memory], np.random.default_rng(seed).normal(size=T))


@pytest.mark.parametrize("decimals", [2, 12])
def test_held_and_interpolated_values_are_no_observations(decimals):
    values, known = noise(), TIME[~OUTAGE]
    held = values[np.maximum.accumulate(TIME * ~OUTAGE)]
    for filled in held, np.interp(TIME, known, values[known]):
        kept, _ = observed(filled.round(decimals), TIME)
        assert not kept[OUTAGE & (known[-1] > TIME)].any()
        assert kept[~OUTAGE].mean() > 0.97


@pytest.mark.parametrize(
    "values",
    [
        np.maximum(noise(), 0),
        noise(memory=0.98).round(),
        np.cumsum(noise() > 2) % 2,
        np.random.default_rng(0).poisson(3, T),
        0.25 * np.cumsum(np.sign(noise()) * (TIME % 9 == 0)),
        ((4 * noise()).round() / 1.8).round(1),
    ],
    ids=["rain", "coarse", "switch", "counts", "rates", "converted"],
)
def test_real_repeats_are_observations(values):
    assert observed(1.0 * values, TIME)[0].all()


def test_a_glitch_does_not_hide_a_link():
    x = noise()
    y = noise(1) + 0.5 * np.roll(x, 1)
    y[100] = 1e6
    result = ww.analyse({"x": x, "y": y})
    assert result.links == [("x", "y")]
    assert "1 isolated outlier" in result.choices["y"]


@pytest.mark.parametrize(
    ("values", "phrase"),
    [
        (noise() + 30 * np.sin(2 * np.pi * TIME / 52.18), "a cycle of 52.2"),
        (noise() + 3 * (TIME % 7 > 4), "a cycle of 7 steps"),
        (noise() * np.exp(np.sin(2 * np.pi * TIME / 24)), "a cycle of 24 steps"),
        (noise() + TIME / 50, "a linear trend"),
        (noise() + 12 * (TIME >= 200), "a jump at step 201"),
    ],
)
def test_what_a_series_follows_is_named(values, phrase):
    assert phrase in ww.analyse({"x": values, "y": noise(1)}).choices["x"]


def test_two_cycles_are_enough_with_dates():
    season = 3 * np.sin(2 * np.pi * np.arange(104) / 52.18)
    frame = pd.DataFrame({"x": noise()[:104] + season, "y": noise(1)[:104]})
    result = ww.analyse(frame.set_axis(pd.date_range("2020", periods=104, freq="W")))
    assert "a yearly cycle" in result.choices["x"]
    assert np.corrcoef(result.clock["x"], season)[0, 1] > 0.95


def test_noise_and_chaos_seldom_seem_to_follow_the_clock():
    pairs = [(noise(seed), ww.systems.henon_uni(T, 0, seed=seed)[0]) for seed in range(30)]
    said = [text for x, y in pairs for text in ww.analyse({"x": x, "y": y}).choices.values()]
    assert sum("allowed for" in text for text in said) <= 9


def test_many_spikes_are_events_and_not_glitches():
    random = np.random.default_rng(0)
    x, y = 0.01 * random.normal(size=(2, 5000))
    x[random.choice(5000, 20)] += random.uniform(20, 50, 20)
    result = ww.analyse({"x": x, "y": y + np.roll(x, 2)})
    assert result.links == [("x", "y")]
    assert "outlier" not in result.choices["x"]
