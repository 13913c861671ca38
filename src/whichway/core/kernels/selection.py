"""Order statistics by vectorised quickselect."""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline
from whichway.core.kernels.lanes import (
    WIDTH,
    Lanes,
    first,
    highest,
    lane,
    load,
    pack,
    splat,
    tally,
    where,
)

_GUESSES = 16


@inline
def scratch_size(count: int) -> int:
    """The length of the scratch array that `order_statistic` needs for `count` values."""
    return 2 * (count + 2 * WIDTH)


@inline
def _in_vector(values: Lanes, rank: int) -> float:
    below = splat(0.0)
    for j in range(WIDTH):
        below = where(values > lane(values, j), below + 1.0, below)
    return highest(where(below <= rank, values, -np.inf))


@inline
def order_statistic(values: Array, start: int, count: int, rank: int, scratch: Array) -> float:
    """The value that sorting `values[start:start + count]` would put at `rank`, from 0."""
    upper = len(scratch) // 2
    while count > WIDTH:
        stride = count // WIDTH
        for j in range(WIDTH):
            scratch[2 * upper - WIDTH + j] = values[start + j * stride + stride // 2]
        # Aim a little towards the middle, so that the wanted value falls on the short side.
        aim = (rank * (WIDTH - 2) + count + count // 2) // count
        pivot = _in_vector(load(scratch, 2 * upper - WIDTH), min(aim, WIDTH - 1))
        below = above = 0
        for j in range(0, count, WIDTH):
            chunk, real = load(values, start + j), first(count - j)
            below += pack(scratch, below, chunk, (chunk < pivot) & real)
            above += pack(scratch, upper + above, chunk, (chunk > pivot) & real)
        values = scratch
        if rank < below:
            start, count = 0, below
        elif rank >= count - above:
            start, rank, count = upper, rank - (count - above), above
        else:
            return pivot
    return _in_vector(where(first(count), load(values, start), np.inf), rank)


@inline
def cut(
    values: Array, start: int, count: int, wanted: int, span: Array, ties: bool, scratch: Array
) -> tuple[float, int]:
    """A pivot for the `wanted` least values, and how many of those are not below it but equal.

    `span` holds the least and the greatest. Infinities follow the values up to a whole vector.
    Counting is much quicker than packing, so a gap is guessed at unless `ties` are likely.
    """
    low, high, few, many = span[0], span[1], 0, count
    for guess in range(_GUESSES if ties else 0, _GUESSES + 1 if low < high else 0):
        if guess < _GUESSES:
            pivot = low + (high - low) * ((wanted - few + 1) / (many - few + 2))
        else:
            pivot = order_statistic(values, start, count, wanted - 1, scratch)
        below = 0
        for j in range(start, start + count, WIDTH):
            below += tally(load(values, j) < pivot)
        if below == wanted or guess == _GUESSES:
            return pivot, wanted - below
        low, few = (pivot, below) if below < wanted else (low, few)
        high, many = (high, many) if below < wanted else (pivot, below)
    return low, wanted


@inline
def with_ties(below: int, tied: int, spare: int) -> tuple[int, int]:
    """Add to the bits `below` the lowest of the bits `tied`, using up at most `spare` of them."""
    while tied and spare:
        below |= tied & -tied
        tied &= tied - 1
        spare -= 1
    return below, spare
