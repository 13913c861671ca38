"""The neighbour kernels against brute force, at sizes around every boundary that they have."""

import numpy as np
import pytest

from whichway.core.compiled import kernel
from whichway.core.kernels import ksg
from whichway.core.kernels.lanes import WIDTH
from whichway.core.kernels.metrics import Chebyshev, Manhattan, SquaredEuclidean
from whichway.core.kernels.nearest import FIRST_HIT, find_nearest, search_in_parts
from whichway.core.kernels.radii import kth_distances
from whichway.core.kernels.rectangles import count_overlaps
from whichway.core.kernels.strips import Strips
from whichway.core.kernels.tree import Tree
from whichway.core.kernels.within import count_within, inclusive, sum_within

KINDS = {
    "normal": lambda random, shape: random.normal(size=shape),
    "rounded": lambda random, shape: random.normal(size=shape).round(1),
    "two values": lambda random, shape: random.integers(2, size=shape) * 0.3,
    "all scales": lambda random, shape: 10.0 ** random.uniform(-60, 60, shape),
    "sorted": lambda random, shape: np.sort(random.random(shape)),
}


@pytest.fixture(params=KINDS)
def draw(request):
    return lambda *shape: KINDS[request.param](np.random.default_rng(shape), shape)


def apart(points, metric):
    gaps = abs(points[:, :, None] - points[:, None])
    if isinstance(metric, Chebyshev):
        return gaps.max(axis=0)
    return (gaps ** (1 if isinstance(metric, Manhattan) else 2)).sum(axis=0)


@pytest.mark.parametrize("size", [5, 15, 16, 17, 32, 33, 255, 256, 700])
@pytest.mark.parametrize("axes", [1, 2, 5])
@pytest.mark.parametrize("metric", [Chebyshev(), SquaredEuclidean()], ids=["max", "squared"])
def test_radii_and_counts(draw, size, axes, metric):
    points = draw(axes, size)
    tree = Tree(points)
    full = apart(points[:, tree.rows], metric)
    radii = kth_distances(tree, metric, 4, np.arange(size), 0)
    np.testing.assert_array_equal(radii, np.sort(full, axis=1)[:, 4])
    np.testing.assert_array_equal(count_within(tree, metric, radii), (full < radii[:, None]).sum(1))
    if isinstance(metric, SquaredEuclidean):
        values = np.arange(size) % 5.0
        _, sums = sum_within(tree, metric, inclusive(radii, 0.0), values)
        np.testing.assert_array_equal(sums, (full <= radii[:, None]) @ values)


def test_counting_stops_only_when_it_has_enough(draw):
    points = draw(3, 500)
    tree = Tree(points)
    counts = tree.restore(count_within(tree, Manhattan(), np.full(500, 1.0), enough=20))
    exact = (apart(points, Manhattan()) < 1).sum(axis=1)
    np.testing.assert_array_equal(np.minimum(counts, 20), np.minimum(exact, 20))


@pytest.mark.parametrize("size", [1, 15, 16, 17, 127, 128, 256, 257, 4096, 300_000])
def test_strips_and_their_overlaps(draw, size):
    points, random = draw(2, size), np.random.default_rng(0)
    # Radii that are exactly some distance test the strictness of every comparison.
    radii = abs(points[0] - random.permutation(points[0]))
    strips = [Strips(line, radii, np.argsort(line)) for line in points]
    overlaps = count_overlaps(*strips)
    for row in random.integers(size, size=60):
        inside = abs(points - points[:, [row]]) < radii[row]
        assert [strip.counts[row] for strip in strips] == inside.sum(axis=1).tolist()
        assert overlaps[row] == inside.all(axis=0).sum()


@pytest.mark.parametrize("given", [range(1, 2), range(1, 3), range(2, 3)])
@pytest.mark.parametrize("after", [1, 2])
def test_every_way_of_counting_gives_the_same(draw, given, after, monkeypatch):
    points, results = draw(given.stop + after, 900), []
    for longest in (0, 10**6):
        monkeypatch.setattr(ksg, "_LONGEST_FOR_RECTANGLES", longest)
        monkeypatch.setattr(ksg, "_LONGEST_FOR_TREES", longest)
        results.append(
            ksg.Ksg(4, 0.0, 0).local(
                points, given, np.arange(900), lambda axis, rows: np.argsort(points[axis, rows])
            )
        )
    np.testing.assert_array_equal(*results)


@kernel
def _pools(search, members, squares, begin, end, out):
    for start in range(begin, end, WIDTH):
        for c in range(find_nearest(search, members, squares, start)):
            for i in range(min(WIDTH, end - start)):
                out[start + i, members[c]] = squares[c, i]


@pytest.mark.parametrize(("size", "k"), [(12, 3), (17, 10), (600, 1), (600, 20), (900, 200)])
@pytest.mark.parametrize("axes", [1, 3])
@pytest.mark.parametrize("theiler", [FIRST_HIT, 0, 3])
def test_nearest_neighbours(draw, size, k, axes, theiler):
    points, times, found = draw(axes, size), np.arange(size), np.full((size, size), np.inf)
    tree = Tree(points)
    search_in_parts(tree, k, times, theiler, _pools, found)
    full = apart(points, SquaredEuclidean())
    full[abs(times[:, None] - times) <= theiler] = np.inf
    full, kept = full[np.ix_(tree.rows, tree.rows)], np.isfinite(found)
    assert (kept.sum(axis=1) == k).all()
    np.testing.assert_array_equal(found[kept], full[kept])
    skip = int(theiler == FIRST_HIT)
    np.testing.assert_array_equal(np.sort(found)[:, :k], np.sort(full)[:, skip : skip + k])
