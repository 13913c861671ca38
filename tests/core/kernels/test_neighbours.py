"""The neighbour kernels against brute force, at sizes around every boundary that they have."""

import numpy as np
import pytest

import whichway as ww
from whichway.core.compiled import kernel
from whichway.core.kernels import boxes, bundles
from whichway.core.kernels.axis import Axis
from whichway.core.kernels.lanes import WIDTH, lane
from whichway.core.kernels.metrics import Chebyshev, Manhattan, SquaredEuclidean
from whichway.core.kernels.nearest import FIRST_HIT, find_nearest, search_in_parts
from whichway.core.kernels.presorted import PresortedTree
from whichway.core.kernels.radii import kth_distances
from whichway.core.kernels.rectangles import count_overlaps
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


@pytest.mark.parametrize("size", [17, 256, 257, 1300])
@pytest.mark.parametrize("metric", [Chebyshev(), SquaredEuclidean()], ids=["max", "squared"])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-8, 1), (1e-90, 0), (1e80, 0)])
def test_single_precision_loses_no_neighbour(draw, size, metric, scale, offset, monkeypatch):
    monkeypatch.setattr(bundles, "_FEWEST_POINTS", 0)
    monkeypatch.setattr(bundles, "_MANY_LEAVES", 0)
    points = draw(6, size) * scale + offset
    tree = bundles.search_tree(points)
    assert tree.bundles
    full, values = apart(points[:, tree.rows], metric), np.arange(size) % 5.0
    for k, theiler in ((4, 0), (11, 2)):
        radii = kth_distances(tree, metric, k, np.arange(size), theiler)
        far = np.where(abs(tree.rows[:, None] - tree.rows) > theiler, full, np.inf)
        np.testing.assert_array_equal(radii, np.sort(far, axis=1)[:, k - 1])
    inside = full <= radii[:, None]
    if isinstance(metric, SquaredEuclidean):
        found = sum_within(tree, metric, inclusive(radii, 0.0), values)
        np.testing.assert_array_equal(found, [inside.sum(axis=1), inside @ values])


@pytest.mark.parametrize("name", ["te_ksg", "te_ksg2", "pi", "egc"])
def test_bundles_change_no_estimate(name, monkeypatch):
    x, y = np.random.default_rng(0).standard_t(3, (2, 2500))
    options = {"radius": 2.0} if name == "egc" else {"theiler": 3}
    assert bundles.search_tree(np.array([np.roll(x, lag) for lag in range(6)])).bundles
    bundled = ww.indices.INDICES[name](x, y, m=3, **options)
    monkeypatch.setattr(bundles, "_FEWEST_AXES", 99)
    plain = ww.indices.INDICES[name](x, y, m=3, **options)
    assert (bundled.xy, bundled.yx) == pytest.approx((plain.xy, plain.yx), abs=1e-12)


def test_counting_stops_only_when_it_has_enough(draw):
    points = draw(3, 500)
    tree = Tree(points)
    counts = tree.restore(count_within(tree, Manhattan(), np.full(500, 1.0), enough=20))
    exact = (apart(points, Manhattan()) < 1).sum(axis=1)
    np.testing.assert_array_equal(np.minimum(counts, 20), np.minimum(exact, 20))


@pytest.mark.parametrize("size", [1, 15, 16, 17, 127, 128, 256, 257, 4096, 65_100, 65_535, 300_000])
def test_strips_and_their_overlaps(draw, size):
    points, random = draw(2, size), np.random.default_rng(0)
    # Radii that are exactly some distance test the strictness of every comparison.
    radii = abs(points[0] - random.permutation(points[0]))
    axes = [Axis.of(line) for line in points]
    strips = [axis.strips(line, radii) for axis, line in zip(axes, points, strict=True)]
    overlaps = count_overlaps(*axes, *strips)
    np.testing.assert_array_equal(overlaps, count_overlaps(*axes[::-1], *strips[::-1]))
    for row in random.integers(size, size=60):
        inside = abs(points - points[:, [row]]) < radii[row]
        assert [strip[2, row] for strip in strips] == inside.sum(axis=1).tolist()
        assert overlaps[row] == inside.all(axis=0).sum()


def in_boxes(points, given, radii, row):
    """The counts on the given axes, with those before, with those after, and with both."""
    parts = np.split(abs(points - points[:, [row]]), [given.start, given.stop])
    before, shared, after = ((part < r).all(axis=0) for part, r in zip(parts, radii, strict=True))
    return [(shared & rest).sum() for rest in (True, before, after, before & after)]


@pytest.mark.parametrize("given", [range(1, 2), range(1, 3), range(2, 3)])
@pytest.mark.parametrize(("size", "after"), [(7, 1), (512, 2), (513, 1), (9000, 2)])
@pytest.mark.parametrize("longest", [-1, 10**6], ids=["bit sets", "strips"])
def test_counts_in_boxes(draw, given, size, after, longest, monkeypatch):
    monkeypatch.setattr(boxes, "_LONGEST_STRIPS", longest)
    points, random = draw(given.stop + after, size), np.random.default_rng(0)
    tree, axes = Tree(points), [Axis.of(line) for line in points]
    radii = tuple(abs(points[axis] - random.permutation(points[axis])) for axis in (0, 1, -1))
    counts = np.array(boxes.count_in_boxes(tree, axes.__getitem__, given, radii, None, 0))
    for i in random.integers(size, size=40):
        plain = in_boxes(points, given, [radius[i] for radius in radii], tree.rows[i])
        assert counts[:, i].tolist() == plain[:3]


@pytest.mark.parametrize(
    ("axes", "size"), [(3, 2), (3, 1500), (5, 1500), (3, 10_000), (3, 16_384), (3, 70_001)]
)
def test_counts_in_cubes(draw, axes, size):
    points, given = draw(axes, size), range(1, axes - 1)
    sorted_ = [Axis.of(line) for line in points]
    for radius in (0.01, 0.3, 1e70):
        counts = boxes.count_in_cubes(points, sorted_.__getitem__, given, radius, None, 0)
        for row in np.random.default_rng(0).integers(size, size=20):
            assert counts[:, row].tolist() == in_boxes(points, given, [radius] * 3, row)


@pytest.mark.parametrize("size", [5, 16, 17, 33, 300, 1025, 4100, 70_000])
@pytest.mark.parametrize("axes", [2, 3])
def test_a_presorted_tree_and_the_sieve_agree_with_a_walk(draw, size, axes):
    points = draw(axes, size)
    tree = PresortedTree([Axis.of(line) for line in points])
    assert sorted(tree.rows) == list(range(size))
    np.testing.assert_array_equal(tree.points[:-1, :size], points[:, tree.rows])
    for (start, stop, *_), box in list(zip(tree.nodes, tree.boxes, strict=True))[:300]:
        held = tree.points[:-1, start:stop]
        np.testing.assert_array_equal(box.T, [held.min(axis=1), held.max(axis=1)])
    # Times so far apart that a window of one step leaves out only the point itself.
    walked = kth_distances(tree, Chebyshev(), 4, 2.0 * np.arange(size), 1)
    np.testing.assert_array_equal(kth_distances(tree, Chebyshev(), 4, None, 0), walked)


@pytest.mark.parametrize("axes", [1, 2, 4])
def test_sums_are_right_where_the_sieve_gives_up(draw, axes):
    points, values = draw(axes, 2500), np.arange(2500) % 7.0
    tree = Tree(points)
    full = apart(points[:, tree.rows], SquaredEuclidean())
    radii = np.sort(full, axis=1)[np.arange(2500), np.where(np.arange(2500) % 320 < 20, 2000, 5)]
    inside = full < radii[:, None]
    counts, sums = sum_within(tree, SquaredEuclidean(), radii, values)
    np.testing.assert_array_equal([counts, sums], [inside.sum(axis=1), inside @ values])


@kernel
def _pools(search, pool, begin, end, out):
    members, squares, _ = pool
    for start in range(begin, end, WIDTH):
        size, bound = find_nearest(search, pool, start)
        for c in range(size):
            for i in range(min(WIDTH, end - start)):
                if squares[c, i] <= lane(bound, i):
                    out[start + i, members[c]] = squares[c, i]


@pytest.mark.parametrize(
    ("size", "k"), [(12, 3), (17, 10), (600, 1), (600, 20), (900, 70), (900, 200)]
)
@pytest.mark.parametrize("axes", [1, 3, 6])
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
