"""Simplex projection, and cross mapping with a chosen dimension and lags of both signs."""

import sys

import numpy as np
import pandas as pd
import plain
import pytest

import whichway as ww
from whichway import indices
from whichway.report import crossmap


@pytest.fixture(params=["henon", "gaps", "counts"])
def series(request):
    if request.param == "henon":
        return ww.systems.henon_uni(203, 0.3, seed=1)[1]
    values = ww.systems.linear(230, 0.5, seed=2)[0]
    if request.param == "counts":
        return np.maximum(values * 3, 0).round()
    values[[5, 90, 91, 200]] = np.nan
    return values


@pytest.mark.parametrize("options", [{}, {"tau": 2, "horizon": 3, "theiler": 4}])
def test_simplex_against_plain(series, options):
    found = indices.simplex(series, max_m=6, **options)
    expected = [plain.simplex(series, m, **options) for m in found.dimensions]
    np.testing.assert_allclose(found.skill, expected, atol=1e-10)
    assert found.m == 1 + np.argmax(expected)


@pytest.mark.parametrize("size", [4, 5, 16, 17, 33, 70])
def test_simplex_on_few_rows_against_plain(size):
    x = np.random.default_rng(size).normal(size=size)
    found = indices.simplex(x, max_m=20)
    expected = [plain.simplex(x, m) if size - m >= m + 2 else np.nan for m in found.dimensions]
    np.testing.assert_allclose(found.skill, expected, atol=1e-10)


def test_long_series_take_another_route_to_the_same_skill(monkeypatch):
    x = ww.systems.linear(400, 0.5)[0]
    x[[50, 300]] = np.nan
    trials, options = np.split(x, [120]), {"tau": 2, "horizon": 2, "theiler": 3}
    paired = indices.simplex(trials, **options)
    monkeypatch.setattr(sys.modules["whichway.indices.simplex"], "_MOST_PAIRED_ROWS", 0)
    np.testing.assert_allclose(indices.simplex(trials, **options).skill, paired.skill, atol=1e-12)


def test_a_dimension_with_few_rows_is_not_chosen():
    # Only the cycle is long enough for two dimensions, and it predicts itself exactly.
    trials = [*np.random.default_rng(0).normal(size=(100, 2)), np.arange(40) % 5]
    found = indices.simplex(trials)
    assert found.m == 1 and found.skill[0] < found.skill[1] == pytest.approx(1)


@pytest.mark.parametrize(("x", "note"), [(np.ones(50), "constant"), ([1, 2], "few"), ([], "few")])
def test_simplex_says_why_it_has_no_answer(x, note):
    found = indices.simplex(x)
    assert found.m == 0 and note in found.note
    assert np.isnan(indices.ccm(x, x, m="auto").xy)
    assert indices.ccm_curve(x, x, m="auto").note and indices.ccm_lags(x, x).note


def test_each_direction_has_the_dimension_of_the_series_that_it_searches():
    x, y = ww.systems.henon_uni(600, 0.3)
    m_x, m_y = indices.simplex(x).m, indices.simplex(y).m
    found, curve = indices.ccm(x, y, m="auto"), indices.ccm_curve(x, y, m="auto", draws=2)
    assert (found.m_xy, found.m_yx) == (curve.m_xy, curve.m_yx) == (m_y, m_x)
    assert m_x == 2 < m_y
    assert (found.xy, found.yx) == (indices.ccm(x, y, m=m_y).xy, indices.ccm(x, y, m=m_x).yx)
    assert indices.ccm(x, y, m=(m_x, m_y)).net == found.net
    assert curve.xy[-1] == pytest.approx(found.xy)


def test_lags_of_both_signs_against_plain():
    x, y = ww.systems.henon_uni(200, 0.3)
    curve = indices.ccm_lags(x, y, m=2, delays=[3, -2, 500])
    states = np.column_stack([y[:-3], y[1:-2]])
    ahead = plain.cross_map(x[3:, None], states, np.arange(197))
    behind = plain.cross_map(*plain.rows(x, y, 2, delay=4, horizon=None)[1:])
    np.testing.assert_allclose(curve.xy, [ahead, behind, np.nan])
    assert indices.ccm(x, y, delay=-2, tolerance=0).xy == pytest.approx(ahead)


def test_the_lags_tell_the_direction_of_a_copy_where_ccm_does_not():
    x, noise = np.random.default_rng(0).normal(size=(2, 1003))
    x, y = x[3:], x[:-3] + 0.3 * noise[3:]
    alone, curve = indices.ccm(x, y, m=5), indices.ccm_lags(x, y, m=5)
    assert alone.xy < 0.1 < 0.8 < alone.yx
    assert 3 <= curve.best_xy <= 7 and -3 <= curve.best_yx <= 1


@pytest.mark.parametrize("options", [{"delays": []}, {"delays": [0.5]}, {"delays": 3}, {"m": "a"}])
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        indices.ccm_lags(*ww.systems.linear(50, 0.5), **options)


def test_against_pyedm():
    pyedm = pytest.importorskip("pyEDM", reason="needs the group `peers`")
    x, y = ww.systems.henon_uni(300, 0.3)
    frame = pd.DataFrame({"t": np.arange(300), "x": x, "y": y})

    def skill(target, **options):
        given = {"columns": "y", "target": target, "lib": "1 300", "pred": "1 300"}
        table = pyedm.Simplex(frame, **given, **options)
        return table["Observations"].corr(table["Predictions"])

    theirs = [skill("y", E=m) for m in (1, 2, 3, 4)]
    np.testing.assert_allclose(indices.simplex(y, max_m=4).skill, theirs, atol=1e-10)
    assert indices.ccm_lags(x, y, m=3, delays=[-2]).xy[0] == pytest.approx(skill("x", E=3, Tp=2))


def test_the_reports_curve_is_that_of_the_series_as_given():
    x, y = ww.systems.linear(200, 0.8)
    x, y = x + 3 * np.sin(np.arange(200)), y + np.arange(200) / 20
    analysis = ww.analyse({"x": x, "y": y}, nonlinear=False, stride=2)
    found, theiler = crossmap.curve(analysis, ("x", "y"))
    expected = indices.ccm_curve(x, y, m="auto", draws=crossmap.DRAWS, theiler=theiler)
    np.testing.assert_allclose([found.xy, found.yx], [expected.xy, expected.yx], atol=1e-9)
