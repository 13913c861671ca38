"""Long records: the search in stages, and the shape of a residual with no noise of its own."""

from dataclasses import fields

import numpy as np
import pytest

import whichway as ww
from whichway.analysis.preparation import prepare
from whichway.analysis.settings import Settings
from whichway.inference import dictionary, leastsquares, stages
from whichway.inference.nodes import WAVE, Node
from whichway.recording import as_recording


def _prepared(x, y):
    defaults = {one.name: ww.analyse.__kwdefaults__.get(one.name, 0) for one in fields(Settings)}
    return prepare(as_recording({"x": x, "y": y}), Settings(**defaults))


def _parents(data, target):
    response = data.timeline.vector(data.backgrounds[target].response)
    return stages.fitted(data.sample(target), {0: data.delays, 1: data.delays}, response)


@pytest.fixture
def small_budget(monkeypatch):
    monkeypatch.setattr(stages, "_FIRST_ROWS", 1000)
    monkeypatch.setattr(stages, "_BUDGET_ROWS", 1)


def test_a_map_that_is_fitted_exactly_leaves_no_shape_to_model():
    data = _prepared(*ww.systems.henon_uni(10_000, 0.3))
    assert np.ptp(data.sample(0).weights[100:-100]) > 0.5
    assert _parents(data, 0).shape.model.terms == ()


def test_long_columns_are_projected_as_short_ones_are():
    columns = np.random.default_rng(0).normal(size=(9, 20_001))
    columns[7] = columns[0] - columns[6]
    given, q = columns.copy(), np.linalg.qr(np.delete(columns, 7, axis=0).T)[0].T
    first = leastsquares.orthonormal(columns[:3])
    second = leastsquares.orthonormal(columns[3:5], first)
    rest = leastsquares.orthonormal(columns[5:], first, second)
    assert abs(np.concatenate([first, second, rest]) @ q.T) == pytest.approx(np.eye(8), abs=1e-9)
    assert abs(leastsquares.extended(first, columns) @ q.T) == pytest.approx(np.eye(8), abs=1e-9)
    left = leastsquares.residual(columns[8], first, second)
    assert np.allclose(left, columns[8] - q[:5] @ columns[8] @ q[:5])
    assert np.array_equal(columns, given)


def test_the_screen_for_products_does_not_depend_on_its_stretches(monkeypatch):
    x, y = np.random.default_rng(0).normal(size=(2, 1500))
    y[3:] += 0.3 * x[:-3] * x[1:-2] + 0.4 * x[2:-1]
    search = _parents(_prepared(x, y), 1).mean
    offered = []
    for rows in (2048, 100):
        monkeypatch.setattr(dictionary, "_STRETCH", rows)
        lines = search.at(search.model.only([term.linear for term in search.model.terms]))
        offered.append(lines.offers.best(search.log_bars))
    assert offered[1][0].term.nodes == (Node(0, 2), Node(0, 3))
    assert [one.score for one in offered[1]] == pytest.approx([one.score for one in offered[0]])


def test_a_part_keeps_each_row_with_its_past():
    values = np.random.default_rng(0).normal(size=(2, 7, 900))
    values[0, :, 100:130] = values[1, 2, :400] = np.nan
    data = _prepared(*map(list, values))
    sample, timeline = data.sample(1), data.timeline
    part, entries = stages._part(sample, np.arange(timeline.size), 1000)
    rows = np.flatnonzero(part.weights)
    assert 1000 <= len(rows) < 1030
    assert part.timeline.size < 0.6 * timeline.size
    assert np.array_equal(part.past[:, rows], sample.past[:, entries[rows]])
    assert np.array_equal(timeline.places[part.timeline.samples], entries[part.timeline.places])
    for node in (Node(0, 1), Node(0, timeline.reach), Node(1, 3)):
        own, whole = part.timeline.values(node, WAVE), timeline.values(node, WAVE)
        assert np.array_equal(own[:, rows], whole[:, entries[rows]])
        assert np.array_equal(part.timeline.seen(node)[rows], timeline.seen(node)[entries[rows]])


def test_a_small_model_gets_every_row_and_a_link_too_weak_for_the_first_stage(small_budget):
    x, y = np.random.default_rng(0).normal(size=(2, 30_000))
    y[3:] += 0.04 * x[:-3]
    found = ww.analyse({"x": x, "y": y}, methods="granger")
    assert found.links == [("x", "y")]
    assert found.network.delay[0] == 3
    assert found.table.n.min() > 29_900
    assert "stretches" not in found.choices["y"]


def test_a_model_that_keeps_growing_stays_within_the_budget(small_budget, monkeypatch):
    monkeypatch.setattr(stages, "MOST_TERMS", 20)
    x, y = ww.systems.ulam(12_000, 0.4)
    parents = _parents(_prepared(x, y), 0)
    rows = len(parents.mean.model.design.rows)
    assert 1000 <= rows < 11_000
    assert rows * parents.columns**2 <= 1.5**2 * 12_000 * 20**2
    found = ww.analyse({"x": x, "y": y}, methods="granger")
    assert found.links == [("x", "y")]
    assert f"tested on {rows:,} rows" in found.choices["x"]


def test_a_stage_that_overruns_gives_way_to_a_smaller_one(small_budget, monkeypatch):
    monkeypatch.setattr(stages, "_OVERRUN", 0.1)
    parents = _parents(_prepared(*ww.systems.ulam(12_000, 0.4)), 0)
    assert 1000 <= len(parents.mean.model.design.rows) < 1030
    assert parents.columns > 15
