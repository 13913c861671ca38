"""The shift test, the grid, the paragraph and the plots."""

import itertools

import numpy as np
import pytest

import whichway as ww

ONES = {"target_history": 1, "source_history": 1, "source_lag": 1}
GRID = {"target_histories": [2, 1], "source_histories": [1, 3], "source_lags": range(1, 4)}
X = np.random.default_rng(0).integers(3, size=1000)
Y = np.roll(X, 1)


@pytest.fixture(scope="module")
def tested():
    return ww.discrete.shift_test(X, Y, **ONES, shifts=[7, *range(100, 901, 100)])


def test_a_copy_reaches_the_resolution(tested):
    assert tested.p == tested.resolution == 1 / 11


def test_a_surrogate_that_only_relabels_the_states_is_a_tie():
    x = np.arange(1000) % 5
    assert ww.discrete.shift_test(x, X, **ONES, shifts=range(1, 30)).p == 1


def test_a_trial_too_short_for_a_transition_does_not_limit_the_shifts():
    found = ww.discrete.shift_test([X, X[:1], []], [Y, Y[:1], []], **ONES, shifts=[500])
    assert found.null == ww.discrete.shift_test(X, Y, **ONES, shifts=[500]).null


def test_no_shift_moves_the_source_into_a_gap():
    x, y = (np.append(one[:300], np.full(700, np.nan)) for one in (X, Y))
    found = ww.discrete.shift_test(x, y, **ONES, shifts=[1, 300, 600, 999])
    assert found.p == 1 / 5
    assert "Gaps stayed in place" in found.report()


@pytest.mark.parametrize(
    ("shifts", "message"),
    [
        ([], "empty"),
        (99, "must list whole numbers"),
        ([0], "at least 1"),
        ([1000], "at most 999"),
        ([5, 6, 5], "5 is repeated"),
        ([1.5], "whole number"),
        ([20], "shortest trial, of 20"),
    ],
)
def test_bad_shifts_are_refused(shifts, message):
    with pytest.raises(ValueError, match=message):
        ww.discrete.shift_test([X, X[:20]], [Y, Y[:20]], **ONES, shifts=shifts)


def test_threads_change_nothing():
    nulls = []
    for count in (1, 3):
        before = ww.set_threads(count)
        found = ww.discrete.shift_test(np.tile(X, 9), np.tile(Y, 9), **ONES, shifts=range(1, 700))
        ww.set_threads(before)
        nulls.append(found.null.tolist())
    assert nulls[0] == nulls[1]


def test_the_grid_is_every_single_result_in_the_declared_order():
    given = {"condition": X[::-1], "condition_history": 1, "condition_lag": 2}
    grid = ww.discrete.sensitivity(X, Y, **GRID, **given, shifts=iter([50, 60]))
    settings = [dict(zip(ONES, row, strict=True)) for row in itertools.product(*GRID.values())]
    singles = [ww.discrete.shift_test(X, Y, **one, **given, shifts=[50, 60]) for one in settings]
    assert grid.to_dict("records") == [single.summary() for single in singles]


def test_one_impossible_row_does_not_end_the_grid():
    grid = ww.discrete.sensitivity(X, Y, **GRID | {"source_lags": [1, 1000]}, shifts=[9])
    assert grid["p"].isna().tolist() == (grid["note"] != "").tolist() == [False, True] * 4


def test_the_paragraph_has_the_reporting_minimum(tested):
    text = tested.report(source="eye", target="head", states="thirds", sampling_unit="20 ms")
    support = tested.observed.support
    for part in [
        "from eye to head",
        "defined as thirds",
        "3 states (0, 1, 2)",
        "20 ms",
        "k = 1, source history l = 1 and source lag d = 1",
        f"{tested.bits:.4g} bits from 999 transitions",
        f"from {support.min_support} to {support.max_support} times, and 0% of them",
        "10 circular shifts (in samples: 7, 100 to 900 in steps of 100)",
        f"surrogate mean was {tested.null_mean:.4g} bits",
        "p = 0.0909, at a resolution of 1/11",
    ]:
        assert part in text
    assert "[" not in text
    assert tested.observed.report().count("[") == 2


def test_the_plots_show_the_results(tested):
    (axes,) = ww.discrete.plot_null(tested).axes
    assert sum(bar.get_height() for bar in axes.patches) == 10
    assert axes.lines[-1].get_xdata()[0] == tested.bits

    grid = ww.discrete.sensitivity(X, Y, **GRID)
    (axes,) = ww.discrete.plot_sensitivity(grid).axes
    assert sorted(y for line in axes.lines for y in line.get_ydata()) == sorted(grid["bits"])

    short = ww.discrete.transfer_entropy(X[:50], X[50:100], **ONES)
    assert (ww.discrete.plot_local(short).axes[0].lines[0].get_ydata() == short.local).all()
    ranges = np.array(ww.discrete.plot_local(tested).axes[0].collections[0].get_segments())
    assert ranges[..., 1].min() == tested.observed.local.min()
