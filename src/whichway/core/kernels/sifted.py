"""Two searches that `sieve.sift` can run: the k-th distance, and sums within radii."""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import kernel, signed
from whichway.core.kernels.chain import push_four
from whichway.core.kernels.integers import list_bits
from whichway.core.kernels.lanes import WIDTH, copies, first, from_bits, load, splat, store, where
from whichway.core.kernels.metrics import Metric, distances, four_distances, half_width
from whichway.core.kernels.sieve import BATCH, LOST, MOST_CAUGHT, catch, enclose, four_caught

MOST_NEIGHBOURS = 10
# The first box reaches this share of the way to the neighbours within the leaf.
_GUESS = 0.7


@kernel
def kth_sifted(
    shape: tuple[int, ...],
    points: Array,
    size: int,
    wide: Array,
    starts: Array,
    levels: int,
    lists: Array,
    boxes: Array,
    caught: Array,
    failed: Array,
    begin: int,
    end: int,
    metric: Metric,
    k: int,
    out: Array,
) -> int:
    """A leaf's points meet each other, then what is in a box that is a guess, and then what is
    in one that holds every ball that is left. `boxes` has k more lines for each leaf's chain.
    """
    axes, failures = len(shape), 0
    for batch in range(begin, end, BATCH * WIDTH):
        leaves, at = (end - batch + WIDTH - 1) // WIDTH, signed(0)
        leaves = BATCH if leaves > BATCH else leaves
        for leaf in range(leaves):
            store(boxes, (leaf, 0), np.nan)
            for level in range(k):
                store(boxes, (BATCH + leaf * k + level, 0), np.inf)
            caught[leaf] = list_bits(lists, leaf * WIDTH, 0xFFFF, batch + leaf * WIDTH)
        for stage in range(3):
            wanted = signed(0)
            for leaf in range(leaves):
                start, chain, stop = (
                    batch + leaf * WIDTH,
                    BATCH + leaf * k,
                    at + caught[leaf] % LOST,
                )
                if caught[leaf] > MOST_CAUGHT:
                    failed[failures], at = start, stop
                    failures += 1
                    store(boxes, (chain + k - 1, 0), 0.0)
                for i in range(at, stop, 4):
                    four = four_caught(lists, i, stop, size)
                    a, b, c, d = four_distances(metric, points, start, points, four, axes)
                    if stage == 0:
                        own = 1 << i - at
                        a = where(from_bits(own), np.inf, a)
                        b = where(from_bits(2 * own), np.inf, b)
                        c = where(from_bits(4 * own), np.inf, c)
                        d = where(from_bits(8 * own), np.inf, d)
                    push_four(boxes, chain, chain + k, a, b, c, d)
                at, radii = stop, load(boxes, (chain + k - 1, 0))
                store(out, start, radii)
                if stage < 2:
                    reach = half_width(metric, radii) * (1.0 if stage else _GUESS)
                    asking = first(size - start) & (radii > 0.0)
                    wanted |= enclose(axes, points, start, reach, asking, boxes, leaf) << leaf
            if stage < 2:
                at = catch(
                    axes,
                    points,
                    wide,
                    starts,
                    levels,
                    lists,
                    boxes,
                    caught,
                    wanted,
                    batch,
                    stage > 0,
                )
    return failures


@kernel
def sums_sifted(
    shape: tuple[int, ...],
    points: Array,
    size: int,
    wide: Array,
    starts: Array,
    levels: int,
    lists: Array,
    boxes: Array,
    caught: Array,
    failed: Array,
    begin: int,
    end: int,
    metric: Metric,
    radii: Array,
    values: Array,
    out: Array,
) -> int:
    """Count the points strictly within each radius, and sum their `values`, which are padded."""
    axes, failures = len(shape), 0
    for batch in range(begin, end, BATCH * WIDTH):
        leaves = min((end - batch + WIDTH - 1) // WIDTH, BATCH)
        for leaf in range(leaves):
            start = batch + leaf * WIDTH
            reach = half_width(metric, load(radii, start))
            enclose(axes, points, start, reach, first(size - start), boxes, leaf)
        wanted = (1 << leaves) - 1
        at = catch(axes, points, wide, starts, levels, lists, boxes, caught, wanted, batch, False)
        for leaf in range(leaves):
            start, stop = batch + leaf * WIDTH, at + caught[leaf] % LOST
            if caught[leaf] > MOST_CAUGHT:
                failed[failures], at = start, stop
                failures += 1
            radius, counts, sums = load(radii, start), splat(0.0), splat(0.0)
            for i in range(at - WIDTH, stop):
                j = start + at - 1 - i if i < at else four_caught(lists, i, stop, size)[0]
                inside = distances(metric, points, start, points, j, axes) < radius
                counts = where(inside, counts + 1.0, counts)
                sums = where(inside, sums + copies(values, j), sums)
            store(out, (0, start), counts)
            store(out, (1, start), sums)
            at = stop
    return failures
