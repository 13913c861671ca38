"""TENDE against closed forms, and what it says about its own estimate."""

import logging

import numpy as np
import pytest
from outside import data_file

import whichway as ww
from whichway.indices import granger, tende
from whichway.systems import linear, redundant, rotated, stacked, threshold

pytest.importorskip("jax")

# Lengths from 2,049 to 4,096 share their compiled programs.
T = 4000
THRESHOLD = -0.25 * np.log(1 - 0.9**2)


def noise(seed, *shape):
    return np.random.default_rng(seed).normal(size=shape)


def forward(x, y, **options):
    return tende(x, y, direction="xy", **options)


def test_a_linear_link_is_the_gaussian_value():
    x, y = linear(T, 0.5, seed=1)
    result = tende(x, y)
    assert result.yx == pytest.approx(granger(x, y).yx / 2, rel=0.03)
    assert result.xy < 0.005
    # For Gaussian series the variance of the estimate is the squared partial correlation over n.
    assert result.fit_yx.se == pytest.approx(np.sqrt((1 - np.exp(-2 * 0.1276)) / T), rel=0.3)
    assert (result.note, result.unit, result.n) == ("", "nats", T - 1)


@pytest.mark.parametrize("variant", ["c", "sigma-c", "j", "sigma-j"])
def test_each_variant_finds_the_threshold_value_by_denoising_alone(variant):
    result = forward(*threshold(T, 0.0, seed=2), variant=variant, skip="linear")
    assert result.xy == pytest.approx(THRESHOLD, rel=0.15)
    assert result.fit_xy.gap == pytest.approx(THRESHOLD, rel=0.15)


def test_a_faint_source_under_strong_nonlinear_dynamics():
    x, z = noise(3, 2, T)
    y = np.zeros(T)
    for t in range(1, T):
        y[t] = np.sin(2.8 * y[t - 1]) + 0.05 * (x[t - 1] + z[t])
    assert forward(x, y).xy == pytest.approx(np.log(2) / 2, rel=0.12)


def test_a_link_that_changes_neither_mean_nor_variance():
    # The source picks the sign of a skewed noise, which no Gaussian model can tell.
    random = np.random.default_rng(4)
    x, skewed = random.choice([-1.0, 1.0], T), random.choice([-0.5, 2.0], T, p=[0.8, 0.2])
    y = np.roll(x, 1) * skewed + 0.15 * random.normal(size=T)
    assert forward(x, y).xy == pytest.approx(np.log(2), rel=0.15)


def test_a_stack_adds_up_and_survives_a_rotation():
    pair = stacked(threshold, T, 0.0, copies=4, seed=5)
    plain, turned = forward(*pair), forward(*rotated(*pair, seed=5))
    assert plain.xy == pytest.approx(4 * THRESHOLD, rel=0.07)
    assert turned.xy == pytest.approx(4 * THRESHOLD, rel=0.1)
    assert turned.fit_xy.recipe == "projected"
    assert turned.xy > 1.2 * forward(*rotated(*pair, seed=5), recipe="chain").xy


def test_noise_channels_add_nothing():
    result = tende(*redundant(*threshold(T, 0.0, seed=6), extra=3, seed=6))
    assert result.xy == pytest.approx(THRESHOLD, rel=0.12)
    assert result.yx < 0.01


def test_one_joint_network():
    result = forward(*stacked(threshold, T, 0.0, copies=2, seed=7), recipe="joint", skip="linear")
    assert result.xy == pytest.approx(2 * THRESHOLD, rel=0.2)


def test_repeated_and_constant_channels_count_once():
    x, y = threshold(T, 0.0, seed=8)
    assert forward(x, np.c_[y, 2 * y, np.ones(T)]).xy == pytest.approx(THRESHOLD, rel=0.12)


def test_a_noisy_copy_of_the_target_does_not_double_the_value():
    x, y = threshold(T, 0.0, seed=9)
    twice = np.c_[y, y + 0.3 * noise(9, T)]
    assert forward(x, twice).xy == pytest.approx(forward(x, y).xy, rel=0.15)


def test_a_source_that_only_repeats_the_targets_past_adds_nothing():
    y = noise(13, T, 4)
    feature = np.tanh(y[:, 1] * y[:, 2]) + 0.5 * abs(y[:, 3])
    y[:, 0] = 0.3 * y[:, 0] + np.roll(feature, 1)
    # Against a model of the target's past that missed the feature, this would be 0.8.
    assert forward(feature + 0.1 * noise(14, T), y).xy < 0.03


def test_histories_and_conditions_are_used():
    driver, a, b = noise(10, 3, T)
    x, y = driver + 0.5 * a, np.roll(driver, 2) + b
    assert forward(x, y).xy < 0.005
    assert forward(x, y, source_history=2).xy == pytest.approx(np.log(2 / 1.2) / 2, rel=0.12)
    assert forward(x, y, delay=2, condition=np.roll(driver, 1)).xy < 0.005


def test_one_spike_does_not_hide_a_link():
    y, x = linear(T, 0.5, seed=11)
    x[1000] = 1e6
    assert forward(x, y).xy == pytest.approx(0.1276, rel=0.2)


@pytest.mark.parametrize("seed", range(5))
def test_short_independent_series_give_almost_nothing(seed):
    assert forward(*linear(1200, 0.0, seed=seed), m=2, seed=seed).xy < 0.02


def test_a_deterministic_target_is_called_unreliable():
    result = forward(*ww.systems.henon_uni(T, 0.3), m=2)
    assert not result.fit_xy.reliable
    assert "deterministic" in result.note


def test_more_columns_than_rows_are_called_unreliable():
    assert "too few rows" in forward(*noise(15, 2, 60, 25), steps=100).note


def test_exact_relations_are_undefined():
    x = noise(12, T)
    assert "function of the source" in forward(x, np.roll(x, 1)).note
    assert "function of its own past" in forward(x, np.arange(T)).note


def test_channels_by_time_is_refused():
    with pytest.raises(ValueError, match="time by channels"):
        tende(noise(0, 3, 2000), noise(1, 3, 2000))


def test_significance_announces_its_cost(caplog):
    x, y = threshold(1200, 0.0)
    with caplog.at_level(logging.WARNING, "whichway"):
        ww.significance(tende, x, y, surrogates=9, direction="xy", progress=False)
        assert not caplog.messages
        assert ww.significance(tende, x, y, surrogates=9, direction="xy").xy.p == 0.1
    assert ["tende: up to 10 estimates" in message for message in caplog.messages] == [True]


def test_breathing_leads_the_heart():
    path = data_file("SFI-heartRate_breathVol_bloodOx.txt")
    heart, breath, _ = np.loadtxt(path, comments="%")[2349:3550].T
    result = tende(breath, heart, m=2)
    assert result.xy > result.yx + 0.03
    assert result.xy > forward(np.roll(breath, 400), heart, m=2).xy + 0.03
