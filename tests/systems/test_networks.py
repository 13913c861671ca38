"""The network systems have the links that they declare."""

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesRegressor

from whichway.studies.networks import var
from whichway.systems import networks
from whichway.systems.flow import sampled_flow
from whichway.systems.networks import NETWORKS


@pytest.mark.parametrize("name", NETWORKS)
def test_shape_seed_and_bad_size(name):
    one, again, other = (NETWORKS[name](50, 5, seed) for seed in (1, 1, 2))
    assert one.series.shape == (50, 5)
    assert np.isfinite(one.series).all()
    assert (one.series == again.series).all()
    assert (one.series != other.series).all()
    assert bool(one.links) != name.startswith("shared")
    assert all(source != target for source, target in one.links)
    with pytest.raises(ValueError, match="size must be at least 4"):
        NETWORKS[name](50, 3)


@pytest.mark.parametrize("name", ["linear", "chain", "shared_shocks"])
def test_a_long_linear_record_shows_exactly_the_links(name):
    series, links = NETWORKS[name](20_000, 8)
    assert var.links(series, networks.LONGEST_DELAY, alpha=1e-4) == links


@pytest.mark.parametrize("name", ["curved", "products", "logistic", "henon_chain"])
def test_a_forest_leans_most_on_the_declared_parents(name):
    series, links = NETWORKS[name](4000, 5)
    delays = networks.LONGEST_DELAY
    pasts = np.lib.stride_tricks.sliding_window_view(series[:-1], delays, axis=0)
    for target in {target for _, target in links}:
        forest = ExtraTreesRegressor(10, min_samples_leaf=10, random_state=0)
        forest.fit(pasts.reshape(len(pasts), -1), series[delays:, target])
        weights = forest.feature_importances_.reshape(5, delays).max(axis=1)
        ranked = [source for source in np.argsort(-weights) if source != target]
        parents = {source for source, end in links if end == target}
        assert set(ranked[: len(parents)]) == parents


def test_lorenz96_moves_with_its_declared_parents():
    x, links = networks.lorenz96(2000, 6)
    assert {source for source, target in links if target == 2} == {0, 1, 3}
    rate = (x[:, 3] - x[:, 0]) * x[:, 1] - x[:, 2]
    assert np.corrcoef(np.gradient(x[:, 2]), rate)[0, 1] > 0.95


def test_a_flow_is_of_fourth_order():
    coarse, fine = (
        sampled_flow(np.negative, np.ones(1), 2, 0.5, steps)[-1, 0] - np.exp(-1)
        for steps in (8, 16)
    )
    assert coarse / fine == pytest.approx(16, rel=0.05)
