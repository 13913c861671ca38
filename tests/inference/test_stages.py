"""Long records: the search in stages, and the shape of a residual with no noise of its own."""

from dataclasses import fields

import numpy as np
import pytest

import whichway as ww
from whichway.analysis.preparation import prepare
from whichway.analysis.settings import Settings
from whichway.inference import stages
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
