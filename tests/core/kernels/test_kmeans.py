import numpy as np
import pytest
from sklearn.cluster import KMeans

import whichway as ww
from whichway.core.kernels.kmeans import kmeans


@pytest.mark.parametrize(
    ("system", "T", "m", "clusters"),
    [("ulam", 1000, 1, 50), ("henon_uni", 10_000, 2, 10), ("linear", 10_000, 2, 50)],
)
def test_inertia_is_within_three_percent_of_scikit_learn(system, T, m, clusters):
    ratios = []
    for seed in range(3):
        _, y = ww.systems.SYSTEMS[system](T, 0.35, seed=seed)
        points = np.lib.stride_tricks.sliding_window_view(y, m)
        centres = kmeans(points.T.copy(), clusters, seed).T
        ours = ((points[:, None] - centres) ** 2).sum(axis=2).min(axis=1).sum()
        ratios.append(ours / KMeans(clusters, n_init=10, random_state=seed).fit(points).inertia_)
    assert np.median(ratios) < 1.03


def test_more_clusters_than_distinct_points():
    centres = kmeans(np.tile([[1.0, 2.0, 4.0]], 50), 10, 0)
    assert set(centres[0]) == {1.0, 2.0, 4.0}
