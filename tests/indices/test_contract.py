"""What every index promises, whatever it computes."""

import inspect

import numpy as np
import pandas as pd
import pytest
from every_index import NAMES

import whichway as ww
from whichway.indices.abilities import abilities

RANDOM = np.random.default_rng(0)
NOISE = RANDOM.normal(size=3000)
AWKWARD = {
    "constant": (np.ones(3000), NOISE),
    "both constant": (np.ones(3000), np.zeros(3000)),
    "periodic": (np.arange(3000) % 2, np.arange(3000) % 7),
    "periodic and noisy": (np.arange(3000) % 3, NOISE),
    "identical": (NOISE, NOISE),
    "ramp": (np.arange(3000), np.arange(3000) * 2.0),
    "one spike": (np.arange(3000) == 5, NOISE),
    "all missing": (np.full(3000, np.nan), NOISE),
    "every other missing": (np.where(np.arange(3000) % 2, np.nan, NOISE), NOISE),
    "tiny": (NOISE * 1e-170, NOISE[::-1] * 1e-170),
    **{f"{T} samples": (NOISE[:T], NOISE[100 : 100 + T]) for T in (0, 1, 2, 3, 5, 6, 17, 42)},
}


@pytest.fixture(params=NAMES)
def index(request):
    return ww.indices.INDICES[request.param]


@pytest.fixture
def pair():
    return ww.systems.henon_uni(1500, 0.4, seed=3)


def values(result):
    return result.xy, result.yx


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("standardise", [True, False])
def test_awkward_series_give_a_value_or_a_reason(index, case, standardise):
    result = index(*AWKWARD[case], standardise=standardise)
    assert not np.isinf(values(result)).any()
    assert bool(result.note) == np.isnan(values(result)).any() or "unreliable" in result.note


def test_a_constant_series_is_named(index):
    assert "y is constant" in index(NOISE, np.ones(3000)).note


def test_xy_is_the_driving_direction(index, pair):
    takes_m = "m" in inspect.signature(index).parameters
    result = index(*pair, **({"m": 2} if takes_m else {}))
    assert result.net > 0
    assert result.unit


def test_swapping_the_series_swaps_the_values(index, pair):
    x, y = (series.round(2) for series in pair)
    assert values(index(x, y)) == pytest.approx(values(index(y, x))[::-1], abs=1e-9)


def test_units_do_not_matter(index, pair):
    x, y = pair
    assert values(index(1e200 * x, 5e-3 * y + 7)) == pytest.approx(values(index(x, y)), abs=1e-5)


def test_one_direction_is_half_of_both(index, pair):
    both, xy, yx = (index(*pair, direction=way) for way in ("both", "xy", "yx"))
    np.testing.assert_equal([values(xy), values(yx)], [(both.xy, np.nan), (np.nan, both.yx)])


def test_inputs_and_global_randomness_are_left_alone(index, pair):
    x, y = (series.copy() for series in pair)
    x.flags.writeable = False
    state = np.random.get_state()[1].copy()
    first = index(x, y, standardise=False)
    np.testing.assert_array_equal([x, y], pair)
    np.testing.assert_array_equal(np.random.get_state()[1], state)
    assert index(x, y, standardise=False) == first


def test_threads_change_nothing(index):
    x, y = (series.round(2) for series in ww.systems.linear(40_000, 0.5))
    before = ww.set_threads(1)
    try:
        alone = index(x, y)
        ww.set_threads(3)
        assert index(x, y) == alone
    finally:
        ww.set_threads(before)


def test_lists_frames_and_masks_are_series(index, pair):
    x, y = (series.copy() for series in pair)
    x[40] = np.nan
    expected = index(x, y)
    assert index(x.tolist(), pd.Series(y)) == expected
    assert index(pd.Series(x, dtype="Float64"), y[:, None]) == expected
    assert index(np.ma.array(pair[0], mask=np.isnan(x)), np.repeat(y, 2)[::2]) == expected


def test_trials_are_embedded_apart(index, pair):
    if index is ww.indices.ete_hist:
        pytest.skip("its shuffles depend on the series' length")
    options = {"jitter": 0} if "jitter" in inspect.signature(index).parameters else {}
    trials = [np.split(series, [400, 900]) for series in pair]
    gapped = [np.insert(series, [400] * 9 + [900] * 9, np.nan) for series in pair]
    joined, apart = index(*trials, **options), index(*gapped, **options)
    assert joined.n == apart.n
    assert values(joined) == pytest.approx(values(apart), abs=1e-12)


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        (NOISE[:-1], {}, "differ in length: 2999 and 3000"),
        ([NOISE[:5], NOISE[5:]], {}, r"5 \+ 2995 and 3000"),
        (np.where(np.arange(3000) == 9, -np.inf, NOISE), {}, "infinite at position 9"),
        (["a"] * 3000, {}, "x must hold real numbers"),
        (NOISE * 1j, {}, "x must hold real numbers"),
        (np.zeros((3000, 1, 1)), {}, "shape"),
        (NOISE * 1e200, {"standardise": False}, "rescale"),
        (NOISE, {"seed": -1}, "seed"),
        (NOISE, {"standardise": "no"}, "standardise"),
        (NOISE, {"direction": "up"}, "direction"),
    ],
)
def test_nonsense_is_refused_by_name(index, x, options, message):
    with pytest.raises(ValueError, match=message):
        index(x, NOISE, **options)


@pytest.mark.parametrize("bad", [-1, "3", np.nan])
def test_every_option_is_checked(index, bad):
    for name in list(inspect.signature(index).parameters)[2:]:
        if (index, name, bad) == (ww.indices.ccm, "delay", -1):
            continue  # A cross map has lags of both signs.
        with pytest.raises(ValueError, match=name):
            index(NOISE, NOISE[::-1], **{name: bad})


def test_an_index_does_what_it_declares(index):
    can = abilities(index)
    assert can.built_in == index.__name__
    assert can.label == ww.indices.label(index.__name__) != index.__name__
    short, wide = NOISE[:20], NOISE[:40].reshape(20, 2)
    assert index(short, short[::-1]).unit == can.unit
    if can.vectors:
        index(wide, short)
    else:
        with pytest.raises(ValueError, match="takes one"):
            index(wide, short)
