"""A random permutation that stays in cache."""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel

_PILE = 4096


@inline
def _below(limit: int, key: int, counter: int) -> int:
    """A number in `range(limit)` from the SplitMix64 hash of a counter."""
    z = np.uint64(key) + np.uint64(counter) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return int(np.intp((z >> np.uint64(32)) * np.uint64(limit) >> np.uint64(32)))


@kernel
def shuffle(values: Array, key: int, out: Array) -> None:
    """Deal `values` to random piles in `out`, then shuffle each pile."""
    size, piles = len(values), len(values) // _PILE + 1
    ends = np.zeros(piles + 1, np.intp)
    for i in range(size):
        ends[np.uintp(_below(piles, key, i) + 1)] += 1
    for pile in range(piles):
        ends[pile + 1] += ends[pile]
    for i in range(size):
        dealt = np.uintp(_below(piles, key, i))
        out[np.uintp(ends[dealt])] = values[i]
        ends[dealt] += 1
    start = 0
    for stop in ends[:piles]:
        for i in range(start, stop):
            here, there = np.uintp(i), np.uintp(start + _below(i - start + 1, key, size + i))
            out[here], out[there] = out[there], out[here]
        start = stop
