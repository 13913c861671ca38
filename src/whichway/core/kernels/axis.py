"""One coordinate of the rows, sorted, and the strips of it that lie within radii.

Differences are compared with the radius, as a distance would be: bounds of the form
`value ± radius` round otherwise, so they serve only as hints.
"""

import itertools
from typing import Any, Self

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel, signed
from whichway.core.kernels.lanes import WIDTH, first, load, store, tally
from whichway.core.parallel import spread_range

_BLOCK, _WINDOW = 256, 8
_NUMBERS = itertools.count()
_PART = 1 << 16
# The hints leave out one in so many values at each end, so that outliers do not coarsen them.
_TAIL = 256


class Axis:
    """The values `channel[offset + i]` of each i that has a row, which is `numbers[i]`, or else -1.

    `order` lists the `size` rows by value, and `ranks` is its inverse. `sorting` is the order of
    the whole channel, which all its axes share.
    """

    def __init__(
        self, channel: Array, sorting: Array, offset: int, numbers: Array, size: int
    ) -> None:
        self.size, whole = size, np.empty((3, size + 1), np.int32)
        self.order, self.ranks, self._hints = whole[0, :size], whole[1, :size], whole[2]
        # NumPy asks for huge pages, and Numba does not; it tells on long series.
        self._levels, self._starts = np.empty(size + size // 8 + 20 * WIDTH), np.empty(17, np.intp)
        self.values = self._levels[1:]
        given = channel, sorting, offset, numbers, whole, self._levels, self._starts
        self._search = self._levels, self._starts, self._hints, *_arrange(*given)
        self.number = next(_NUMBERS)
        self.squares: dict[int, Any] = {}
        """What is kept about this axis and an older one, by the number of that."""

    @classmethod
    def of(cls, values: Array) -> Self:
        """The axis of one value for each row."""
        return cls(
            values, np.argsort(values), 0, np.arange(len(values), dtype=np.int32), len(values)
        )

    def tied_ranks(self) -> Array:
        """As `ranks`, with equal values all given the least of theirs."""
        values, least = self.values[: self.size], np.arange(self.size, dtype=np.int32)
        least[1:] *= values[1:] > values[:-1]
        return np.maximum.accumulate(least).take(self.ranks)

    def strips(self, centres: Array, radii: Array) -> Array:
        """The ranks strictly within each radius of its centre: their start, stop and number."""
        out = np.empty((3, len(radii)), np.int32)

        def part(start: int, stop: int) -> None:
            _strips(
                *self._search, centres, radii, np.empty((4, _BLOCK), np.int32), out, start, stop
            )

        spread_range(part, len(radii), _PART)
        return out


@inline
def _bin(value: float, origin: float, scale: float, bins: int) -> int:
    place = (value - origin) * scale
    place = place if place > 0.0 else 0.0
    return np.int32(place if place < bins - 1.0 else bins - 1.0)  # type: ignore[return-value]


@kernel
def _arrange(
    channel: Array,
    sorting: Array,
    offset: int,
    numbers: Array,
    whole: Array,
    levels: Array,
    starts: Array,
) -> tuple[int, float, float]:
    """Sort, and set up two ways to search. Returns the top level, and the bins' origin and scale.

    A hint is the first rank in one of some equal bins. A level holds the last of every sixteen
    values in the one below.
    """
    size = signed(0)
    for i in range(len(sorting)):
        candidate = np.uintp(sorting[i] - offset)
        row = numbers[candidate] if candidate < np.uintp(len(numbers)) else -1
        whole[0, np.uintp(size)], levels[np.uintp(size + 1)] = row, channel[np.uintp(sorting[i])]
        size += row >= 0
    for rank in range(size):
        whole[1, np.uintp(whole[0, rank])] = rank
        whole[2, rank] = size
    origin, last = levels[1 + size // _TAIL], levels[size - size // _TAIL]
    scale = size / (last - origin)
    for rank in range(size - 1, -1, -1):
        whole[2, np.uintp(_bin(levels[np.uintp(rank + 1)], origin, scale, size))] = rank
    hint = size
    for place in range(size - 1, -1, -1):
        hint = whole[2, np.uintp(place)] if whole[2, np.uintp(place)] < hint else hint
        whole[2, np.uintp(place)] = hint
    levels[0], starts[0], top, count = -np.inf, 1, 0, size
    while True:
        store(levels, starts[top] + count, np.inf)
        if count < WIDTH:
            return top, origin, scale
        starts[top + 1] = starts[top] + count + WIDTH
        count //= WIDTH
        for i in range(count):
            levels[starts[top + 1] + i] = levels[starts[top] + i * WIDTH + WIDTH - 1]
        top += 1


@kernel
def _strips(
    levels: Array,
    starts: Array,
    hints: Array,
    top: int,
    origin: float,
    scale: float,
    centres: Array,
    radii: Array,
    work: Array,
    out: Array,
    begin: int,
    end: int,
) -> None:
    bins = len(hints) - 1
    for start in range(begin, end, _BLOCK):
        count, missed = _BLOCK if end - start > _BLOCK else end - start, 0
        for i in range(count):
            centre, radius = centres[np.uintp(start + i)], radii[np.uintp(start + i)]
            work[0, i] = _bin(centre - radius, origin, scale, bins)
            work[1, i] = _bin(centre + radius, origin, scale, bins)
        # Short loops have more loads under way at once, and the last is vectorised.
        for i in range(count):
            work[0, i], work[1, i] = hints[np.uintp(work[0, i])], hints[np.uintp(work[1, i])]
        for i in range(count):
            row, low, high = np.uintp(start + i), signed(work[0, i]), signed(work[1, i])
            centre, radius = centres[row], radii[row]
            work[2, i] = tally((centre - load(levels, low) >= radius) & first(_WINDOW))
            work[3, i] = tally((load(levels, high) - centre < radius) & first(_WINDOW))
        for i in range(count):
            row, below, above = np.uintp(start + i), work[2, i], work[3, i]
            wide = radii[row] > 0.0
            out[0, row] = (work[0, i] + below - 1) * wide
            out[1, row] = (work[1, i] + above - 1) * wide
            work[2, i] = ((below & _WINDOW - 1 == 0) | (above & _WINDOW - 1 == 0)) & wide
            missed += work[2, i]
        count, missed = count if missed else 0, 0
        for i in range(count):
            miss, work[2, np.uintp(missed)] = work[2, i], start + i
            missed += miss
        # Where a bin is crowded, searches descend together, so that none waits for its last step.
        for i in range(missed):
            work[0, i] = work[1, i] = 0
        for level in range(top, -1, -1):
            base = starts[level]
            for i in range(missed):
                row, low, high = np.uintp(work[2, i]), work[0, i] * WIDTH, work[1, i] * WIDTH
                work[0, i] = low + tally(centres[row] - load(levels, base + low) >= radii[row])
                work[1, i] = high + tally(load(levels, base + high) - centres[row] < radii[row])
        for i in range(missed):
            row = np.uintp(work[2, i])
            out[0, row], out[1, row] = work[0, i], work[1, i]
    for i in range(begin, end):
        row = np.uintp(i)
        out[1, row] = out[1, row] if out[1, row] > out[0, row] else out[0, row]
        out[2, row] = out[1, row] - out[0, row]
