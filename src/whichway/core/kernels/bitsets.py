"""Counting the rows in a box on many axes, by intersecting sets of 512 rows held as bits.

In a block of rows, those that lie in a strip of one axis are the difference of two prefixes of the
block's order on that axis. With every prefix in a table, a box costs two loads an axis.
"""

from collections.abc import Sequence

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel, signed
from whichway.core.kernels.axis import Axis
from whichway.core.kernels.integers import SET_BITS, bit_count, load_set, store_set
from whichway.core.kernels.lanes import aligned
from whichway.core.kernels.tree import Tree
from whichway.core.parallel import spread_range

_GROUP, _WORDS = 128, SET_BITS // 64
# Only the given axes rule a block out, so the others are split when those have little left.
_OTHER_AXES = 1 / 8
_PAIRS_FOR_A_CALL = 1 << 32
# How a block lies to a box: a face cuts it, or it is outside on one of three kinds of axis.
_CUT, _GIVEN, _BEFORE, _AFTER = 1, 2, 4, 8


def count_in_bitsets(
    axes: Sequence[Axis], strips: Sequence[Array], given: range, places: Array
) -> Array:
    """How many rows lie in the strips of the axes `given`; of those and the axes before them; of
    those and the axes after them; and of all. `places[row]` is where a row's strips are listed.
    """
    size = len(places)
    keys = np.array([axis.tied_ranks() for axis in axes], float)
    keys[: given.start] *= _OTHER_AXES
    keys[given.stop :] *= _OTHER_AXES
    rows = Tree(keys, SET_BITS).rows
    ranks, listed = np.array([axis.ranks.take(rows) for axis in axes]), places.take(rows)
    bounds = np.zeros((len(axes), 2, size + _GROUP), np.int32)
    for own, strip in zip(bounds, strips, strict=True):
        own[:, :size] = strip[:2].take(listed, axis=1)
    blocks = _hulls(ranks, ranks + 1, SET_BITS)
    groups = _hulls(bounds[:, 0, :size], bounds[:, 1, :size], _GROUP)
    counts = np.zeros((4, size + _GROUP), np.int32)
    arrays = ranks, blocks, bounds, groups, given.start, given.stop

    def part(start: int, stop: int) -> None:
        prefixes = aligned((len(axes) * (SET_BITS + 1), _WORDS)).view(np.uint64)
        below = np.empty((len(axes), size // 32 + 2, 2), np.uint32)
        step = _PAIRS_FOR_A_CALL // (SET_BITS * (stop - start)) + 1
        for block in range(0, len(blocks), step):
            some = block, min(block + step, len(blocks))
            _count(*arrays, prefixes, below, *some, start, stop, counts)

    # Each part makes the tables anew, so there are few.
    spread_range(part, size, max(size // (8 * _GROUP) + 1, 64) * _GROUP)
    out = np.empty((4, size), np.int32)
    out[:, listed] = counts[:, :size]
    return out


def _hulls(starts: Array, stops: Array, length: int) -> Array:
    """`[run, axis]`: the least start and greatest stop in each run of columns."""
    firsts = np.arange(0, starts.shape[1], length)
    ends = np.minimum.reduceat(starts, firsts, 1), np.maximum.reduceat(stops, firsts, 1)
    return np.ascontiguousarray(np.array(ends).T)


@inline
def _place(below: Array, axis: int, rank: int) -> int:
    """How many of the block's rows are below a rank, which is counted from the block's least."""
    word = np.uintp(rank) >> np.uintp(5)
    earlier = np.uint32(below[np.uintp(axis), word, 0] << np.uint32(~rank & 31))
    return signed(below[np.uintp(axis), word, 1]) + bit_count(earlier)


@inline
def _tabulate(ranks: Array, hull: Array, start: int, prefixes: Array, below: Array) -> None:
    """`below` gets a bit after each of the block's ranks, and the number before every 32 bits."""
    for axis in range(len(ranks)):
        own, least = ranks[axis][start : start + SET_BITS], hull[axis, 0]
        words, table = (hull[axis, 1] - least >> 5) + 1, axis * (SET_BITS + 1)
        for word in range(words):
            below[axis, word, 0] = 0
        for i in range(len(own)):
            after = own[i] - least + 1
            below[axis, np.uintp(after >> 5), 0] |= np.uint32(1 << (after & 31))
        count = 0
        for word in range(words):
            below[axis, word, 1] = count
            count += bit_count(below[axis, word, 0])
        running = load_set(prefixes, (table, 0))
        running = running ^ running
        for place in range(len(own) + 1):
            store_set(prefixes, (table + place, 0), running)
        for i in range(len(own)):
            line = np.uintp(table + _place(below, axis, own[i] - least) + 1)
            prefixes[line, i >> 6] = np.uint64(1 << (i & 63))
        for place in range(len(own) + 1):
            running = running | load_set(prefixes, (table + place, 0))
            store_set(prefixes, (table + place, 0), running)


@inline
def _in_strips(prefixes: Array, below: Array, ends: Array, box: int, start: int, stop: int) -> int:
    """The set of rows in a box's strips on the axes from `start` to `stop`, at least one."""
    inside = _in_strip(prefixes, below, ends, box, start)
    for axis in range(start + 1, stop):
        inside = inside & _in_strip(prefixes, below, ends, box, axis)
    return inside


@inline
def _in_strip(prefixes: Array, below: Array, ends: Array, box: int, axis: int) -> int:
    table, at = axis * (SET_BITS + 1), np.uintp(2 * axis * _GROUP + box)
    low, high = _place(below, axis, ends[at]), _place(below, axis, ends[at + np.uintp(_GROUP)])
    return load_set(prefixes, (table + low, 0)) ^ load_set(prefixes, (table + high, 0))


@inline
def _compare(
    bounds: Array, axis: int, start: int, hull: Array, outside: int, ends: Array, flags: Array
) -> None:
    """Cut a group's strips to the block's ranks, and flag how the block lies to each."""
    lows, highs = bounds[axis, 0][start:], bounds[axis, 1][start:]
    least, length = hull[axis, 0], np.int32(hull[axis, 1] - hull[axis, 0])
    own = ends[2 * axis * _GROUP :]
    for i in range(_GROUP):
        low = min(max(np.int32(lows[i] - least), np.int32(0)), length)
        high = min(max(np.int32(highs[i] - least), np.int32(0)), length)
        own[i], own[_GROUP + i] = low, high
        cut = np.int32(np.int32(high - low) != length)
        flags[i] |= np.int32(outside) if high == low else cut


@kernel
def _count(
    ranks: Array,
    blocks: Array,
    bounds: Array,
    groups: Array,
    given_start: int,
    given_stop: int,
    prefixes: Array,
    below: Array,
    first_block: int,
    last_block: int,
    begin: int,
    end: int,
    out: Array,
) -> None:
    axes, size = ranks.shape
    ends, flags = np.empty(2 * axes * _GROUP, np.int32), np.empty(_GROUP, np.int32)
    cut = np.empty(_GROUP + 1, np.intp)
    for block in range(first_block, last_block):
        hull, held, ready = blocks[block], min(size - block * SET_BITS, SET_BITS), False
        for start in range(begin, end, _GROUP):
            reach, meets = groups[start // _GROUP], True
            for axis in range(given_start, given_stop):
                meets &= (reach[axis, 0] < hull[axis, 1]) & (reach[axis, 1] > hull[axis, 0])
            if not meets:
                continue
            for i in range(_GROUP):
                flags[i] = 0
            for axis in range(axes):
                kind = _BEFORE if axis < given_start else _GIVEN if axis < given_stop else _AFTER
                _compare(bounds, axis, start, hull, kind, ends, flags)
            for line in range(4):
                counts, barred = out[line][start:], np.int32(_CUT | _GIVEN | line * _BEFORE)
                for i in range(_GROUP):
                    counts[i] += np.int32(0) if np.int32(flags[i] & barred) else np.int32(held)
            count = 0
            for i in range(_GROUP):
                cut[np.uintp(count)] = i
                count += flags[i] & (_CUT | _GIVEN) == _CUT
            if count and not ready:
                _tabulate(ranks, hull, block * SET_BITS, prefixes, below)
                ready = True
            for i in range(count):
                box, row = cut[i], np.uintp(start + cut[i])
                given = _in_strips(prefixes, below, ends, box, given_start, given_stop)
                before = given & _in_strips(prefixes, below, ends, box, signed(0), given_start)
                after = given & _in_strips(prefixes, below, ends, box, given_stop, axes)
                out[0, row] += bit_count(given)
                out[1, row] += bit_count(before)
                out[2, row] += bit_count(after)
                out[3, row] += bit_count(before & after)
