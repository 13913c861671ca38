"""Surrogates that share work have the values that a call for each would give."""

from functools import partial

import numpy as np
import pytest

import whichway as ww
from whichway.core.kernels import abreast
from whichway.indices.abilities import abilities

BATCHING = {name: one for name, one in ww.indices.INDICES.items() if abilities(one).batches}


def gapped(x, y):
    x, y = x.copy(), y.copy()
    x[[20, 21, 150]], y[90] = np.nan, np.nan
    return x, y


SHAPES = {
    "plain": lambda x, y: (x, y),
    "rounded": lambda x, y: (x.round(1), y.round(1)),
    "gaps": gapped,
    "trials": lambda x, y: ([x[:130], x[130:]], [y[:130], y[130:]]),
}


def same_as_one_by_one(index, x, y, surrogates=19):
    def foreign(x, y):
        return index(x, y)

    shared, alone = (ww.significance(one, x, y, surrogates=surrogates) for one in (index, foreign))
    for way in ("xy", "yx"):
        ours, theirs = getattr(shared, way), getattr(alone, way)
        assert len(set(ours.null)) > 1
        np.testing.assert_allclose(ours.null, theirs.null, rtol=1e-9, atol=1e-12)
        assert ours.p == theirs.p


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", BATCHING)
def test_every_index_that_takes_batches(name, shape):
    same_as_one_by_one(BATCHING[name], *SHAPES[shape](*ww.systems.henon_uni(400, 0.3)))


@pytest.mark.parametrize("rows", [abreast.MOST_ROWS, 0], ids=["abreast", "trees"])
@pytest.mark.parametrize(
    "options",
    [
        {"m": 3, "tau": 2, "k": 7},
        {"theiler": 5, "delay": 3},
        {"jitter": 0.0, "margin": 1e-16, "standardise": False},
        {"jitter": 0.0},
        {"condition": np.sin(np.arange(300.0)), "target_history": 0},
        {"algorithm": 2},
    ],
    ids=lambda options: " ".join(options),
)
def test_ksg_with_its_options(options, rows, monkeypatch):
    monkeypatch.setattr("whichway.indices._information.MOST_ROWS", rows)
    x, y = gapped(*(one.round(1) for one in ww.systems.linear(300, 0.5)))
    same_as_one_by_one(partial(ww.indices.te_ksg, **options), x, y, surrogates=53)


@pytest.mark.parametrize("options", [{"m": "auto"}, {"exclude": "first"}, {"theiler": 4, "m": 3}])
def test_ccm_with_its_options(options):
    # A smooth source, so that many surrogates have some skill.
    x = np.sin(np.arange(400) / 9) + np.random.default_rng(0).normal(size=400) / 9
    index = partial(ww.indices.ccm, tolerance=0.0, **options)
    same_as_one_by_one(index, x, np.roll(x, 2).round(1))


def test_ksg_with_a_source_of_two_channels():
    x, y = np.random.default_rng(0).normal(size=(2, 300, 2))
    same_as_one_by_one(ww.indices.te_ksg, x, y[:, 0])


def test_ksg_with_a_source_of_over_a_thousand_axes():
    x, y = np.random.default_rng(0).normal(size=(2, 120, 40))
    same_as_one_by_one(partial(ww.indices.te_ksg, source_history=26), x, y[:, 0])
