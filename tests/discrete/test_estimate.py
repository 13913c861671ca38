"""The estimate against known answers, and its refusals."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import whichway as ww

ONES = {"target_history": 1, "source_history": 1, "source_lag": 1}
GIVEN = {"condition_history": 1, "condition_lag": 1}


def estimate(source, target, condition=None, **settings):
    given = {} if condition is None else GIVEN | {"condition": condition}
    return ww.discrete.transfer_entropy(source, target, **ONES | given | settings)


def digits(text):
    return [list(map(int, trial)) for trial in text.split("/")]


@pytest.mark.parametrize(
    ("source", "target", "conditions", "bits"),
    [
        ("011110000", "001111000", "", 0.6792696431662097),
        ("001111000", "011110000", "", 0),
        ("100001111/111100011", "001111000/100001110", "", 0.693536138896192),
        ("011110000", "001111000", "011110111", 0.2857142857142857),
        ("011110000", "001111000", "101011111 110101111", 0),
        ("1100000011", "0011100001", "", 0.5),
        ("0011100001", "1100000011", "", 0.106844),
        ("0010111011", "0101001100", "", 0.344361),
        ("0101001100", "0010111011", "", 0.25),
        (
            "110101100/010111001",
            "111011100/001011100",
            "110110101/111011110 111100001/000111101",
            0.19677767872596202,
        ),
    ],
)
def test_known_answers(source, target, conditions, bits):
    given = dict(enumerate(map(digits, conditions.split()))) or None
    found = estimate(digits(source), digits(target), given, target_history=2)
    assert found.bits == pytest.approx(bits, abs=1e-6 if len(str(bits)) == 8 else 1e-14)


def test_known_local_values():
    found = estimate(digits("011110000"), digits("001111000"), target_history=2)
    assert found.local == pytest.approx([1, 0, 0.5849625, 0.5849625, 1.5849625, 0, 1])


def test_a_delayed_copy_gives_one_bit_at_its_lag_only():
    x = np.random.default_rng(0).integers(2, size=20_000)
    values = [estimate(x, np.roll(x, 2), source_lag=lag).bits for lag in (1, 2)]
    assert values == pytest.approx([0, 1], abs=1e-3)


def test_exclusive_or_shows_only_given_the_condition():
    x, z = np.random.default_rng(1).integers(2, size=(2, 20_000))
    y = np.roll(x ^ z, 1)
    assert [estimate(x, y).bits, estimate(x, y, z).bits] == pytest.approx([0, 1], abs=1e-3)


@pytest.mark.parametrize(
    ("states", "trials", "length"), [(2, 1, 99), (3, 4, 99), (9, 3, 70_000), (50, 2, 500)]
)
def test_conditioning_on_the_source_gives_exactly_zero(states, trials, length):
    x, y = map(list, np.random.default_rng(2).integers(states, size=(2, trials, length)))
    found = estimate(x, y, x)
    assert found.bits == 0
    assert not found.local.any()


@pytest.mark.parametrize(
    "recode",
    [
        lambda v: v.astype(float),
        lambda v: v.astype(np.float16),
        lambda v: v.astype(np.uint8) + 253,
        lambda v: v.astype(np.int8) * 100 - 100,
        lambda v: v.astype(">i4"),
        lambda v: v.astype(np.uint64) + np.uint64(2**63),
        lambda v: v * 1e300,
        lambda v: v * 30 - 7,
        lambda v: v * 64,
        lambda v: np.array([-7, 0, 10**9])[v],
        lambda v: np.array([-(2**63), 0, 2**63 - 1])[v],
        lambda v: [10**30 + int(state) for state in v],
        lambda v: pd.Series(v, index=np.arange(len(v))[::-1], dtype="Int64"),
        lambda v: np.repeat(v, 2)[::2],
    ],
)
def test_how_states_are_coded_changes_nothing(recode):
    x, y = np.random.default_rng(3).integers(3, size=(2, 200))
    found = estimate(recode(x), recode(y))
    assert found.summary() == estimate(x, y).summary()
    assert found.local_frame()["target"].tolist() == list(recode(y))[1:]


def test_booleans_are_states():
    x, y = np.random.default_rng(3).integers(2, size=(2, 50))
    assert estimate(x > 0, list(y > 0)).bits == estimate(x, y).bits


@pytest.mark.parametrize(
    "gapped",
    [
        [4, 5, None, 5, 5, 4, 4, 5],
        [4, 5, np.nan, 5, 5, 4, 4, 5],
        pd.array([False, True, None, True, True, False, False, True]),
        np.ma.masked_equal([4, 5, 9, 5, 5, 4, 4, 5], 9),
    ],
)
def test_a_missing_sample_drops_its_transitions_and_is_no_state(gapped):
    found = estimate([0, 1, 1, 0, 1, 0, 0, 1], gapped)
    assert (found.n, found.support.dropped, found.support.target_states) == (5, 2, 2)
    assert found.local_frame()["t"].tolist() == [1, 4, 5, 6, 7]


def test_the_result_and_the_input_are_independent():
    x, y = np.random.default_rng(4).integers(1, 4, size=(2, 100), dtype=np.int32)
    before, expected = x.copy(), estimate(x, y).local
    found = estimate(x, y)
    assert (x == before).all()
    x[:] = 0
    assert (found.local == expected).all()


def test_long_histories_cost_only_what_was_seen():
    x = np.tile(np.random.default_rng(5).integers(40, size=50), 60)
    found = estimate(x, x[::-1], target_history=1200, source_history=6)
    assert (found.bits, found.n, found.support.joint_histories) == (0, 1800, 50)


@pytest.mark.parametrize(
    ("target", "settings", "note"),
    [
        ([0, 1, 0], {"target_history": 3}, "spans 4 samples"),
        ([0, 1, 0], {"source_history": 10**30}, "longest trial has 3"),
        ([0, None, 0], {}, "missing"),
        ([np.nan] * 3, {}, "missing"),
        ([], {}, "longest trial has 0"),
    ],
)
def test_no_transition_gives_nan_and_the_reason(target, settings, note):
    found = estimate([0, 1, 1][: len(target)], target, **settings)
    assert np.isnan(found.bits)
    assert note in found.note
    assert note in found.report()
    assert found.support.transitions == len(found.local_frame()) == 0


def test_a_constant_series_gives_zero_and_says_why():
    found = estimate([7] * 5, [0, 1, 1, 0, 1])
    assert (found.bits, found.note) == (0, "the source is constant")


@pytest.mark.parametrize(
    ("target", "settings", "message"),
    [
        ([0, 1.5, 2.5], {}, "target has 1.5 at position 1"),
        ([0, 1, 1 + 1e-12], {}, "1.000000000001 at position 2"),
        ([np.nan, -np.inf, 1], {}, "-inf at position 1"),
        ([0, 1, "left"], {}, "'left' at position 2"),
        ([None, 0.5, 1], {}, "0.5 at position 1"),
        (np.array([1j, 0, 1]), {}, "1j at position 0"),
        ([[0, 1, 0], [0, 0.5]], {}, "trial 1 of target has 0.5"),
        ([0, 1], {}, "source has 3 and target 2"),
        ([[0, 1], [1]], {}, "target has 2"),
        (np.zeros((3, 2)), {}, "give trials as a list"),
        ([0, 1, 0], {"source_lag": 0}, "source_lag must be at least 1"),
        ([0, 1, 0], {"target_history": 1.0}, "target_history must be a whole number"),
        ([0, 1, 0], {"condition_lag": 1}, "without a condition"),
        ([0, 1, 0], {"condition": [0, 0, 1], "condition_lag": None}, "condition_lag is required"),
        ([0, 1, 0], {"condition": {}}, "condition is empty"),
        ([0, 1, 0], {"condition": {"z": [0, 1]}}, "condition z 2"),
        ([0, 1, 0], {"condition": {"z": [0, 1, 1]}, "condition_lag": {"w": 1}}, "names"),
    ],
)
def test_refusals_name_the_cause(target, settings, message):
    with pytest.raises(ValueError, match=message):
        estimate([0, 1, 1], target, **settings)


@pytest.mark.parametrize("omitted", ONES)
def test_no_setting_has_a_default(omitted):
    settings = {name: value for name, value in ONES.items() if name != omitted}
    with pytest.raises(TypeError, match=omitted):
        ww.discrete.transfer_entropy([0, 1], [1, 0], **settings)


def test_importing_it_loads_no_heavy_library():
    code = "import sys, whichway; whichway.discrete; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert {"pandas", "matplotlib", "whichway.discrete"} & set(loaded.split()) == {
        "whichway.discrete"
    }


@pytest.mark.parametrize("settings", [(1, 1, 1), (2, 1, 3), (1, 3, 2), (9, 9, 1), (1, 1, 500)])
@pytest.mark.parametrize("states", [[0, 1], [-3, 0, 7], [5], [0, 900], [-(2**62), 2**62]])
def test_short_arrays_give_what_lists_give(settings, states):
    x, y = np.random.default_rng(0).choice(states, (2, 120))
    y[2::2] = x[:-2:2]
    names = dict(zip(("target_history", "source_history", "source_lag"), settings, strict=True))
    short, listed = (
        ww.discrete.transfer_entropy(*pair, **names) for pair in ((x, y), (list(x), list(y)))
    )
    x[:] = 0
    assert short.summary() == pytest.approx(listed.summary(), nan_ok=True, abs=1e-12)
    np.testing.assert_array_equal(short.local, listed.local)
