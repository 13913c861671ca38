"""Plug-in conditional mutual information from integer states.

A variable is an int32 array of codes from 0 and the number of codes that it may take. A joint
variable that could take more codes than there are rows is renumbered by those that occur, so memory
follows the data and not the number of possible histories.
"""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel

SMALL_TABLE = 4096
_COMMON = 256


@kernel
def _renumber(codes: Array, other: Array) -> int:
    """Number the pairs 0, 1, 2 … as they first appear, in `codes`; return how many there are."""
    size = 64
    while size < 2 * len(codes):
        size *= 2
    slots, pairs, count = np.full(size, -1, np.int32), np.empty(len(codes), np.int64), 0
    for i in range(len(codes)):
        # Fibonacci hashing, with linear probing.
        pair = np.int64(codes[i]) << 32 | other[i]
        mixed = np.uint64(pair ^ pair >> 13) * np.uint64(0x9E3779B97F4A7C15)
        slot = np.int64(mixed >> np.uint64(32)) & (size - 1)
        while slots[slot] >= 0 and pairs[slots[slot]] != pair:
            slot = (slot + 1) & (size - 1)
        if slots[slot] < 0:
            slots[slot], pairs[count] = count, pair
            count += 1
        codes[i] = slots[slot]
    return count


@kernel
def join(codes: Array, size: int, other: Array, other_size: int) -> int:
    """Make `codes` the joint variable of itself and `other`; return its number of codes."""
    if size * other_size > max(len(codes), SMALL_TABLE):
        return _renumber(codes, other)
    for i in range(len(codes)):
        codes[i] = codes[i] * other_size + other[i]
    return size * other_size


@kernel
def occurrences(codes: Array, size: int) -> Array:
    """How often each code occurs."""
    counts = np.zeros(size, np.int64)
    for code in codes:
        counts[np.uintp(code)] += 1
    return counts


@kernel
def _sum_c_log_c(counts: Array) -> float:
    total = 0.0
    for count in counts:
        if count > 1:
            total += count * np.log(count)
    return total


@kernel
def table_information(table: Array) -> float:
    """n · I(a; b | given) in nats, from the counts `table[given, a, b]`."""
    if table.size > SMALL_TABLE:
        return _large_table_information(table)
    total = 0.0
    by_a, by_b = np.empty(table.shape[1], np.int64), np.empty(table.shape[2], np.int64)
    for given in range(table.shape[0]):
        count = 0
        for b in range(len(by_b)):
            by_b[b] = 0
        for a in range(len(by_a)):
            by_a[a] = 0
            for b in range(len(by_b)):
                by_a[a] += table[given, a, b]
                by_b[b] += table[given, a, b]
            count += by_a[a]
        for a in range(len(by_a)):
            for b in range(len(by_b)):
                both = table[given, a, b]
                if both:
                    total += both * np.log((np.int64(both) * count) / (by_a[a] * by_b[b]))
    return total


@kernel
def _large_table_information(table: Array) -> float:
    """As `table_information`, with a logarithm for each distinct small count, not for each cell."""
    weights, total = np.zeros((8, _COMMON), np.int64), 0.0
    by_a, by_b = np.empty(table.shape[1], np.int32), np.empty(table.shape[2], np.int32)
    whole = np.empty(1, np.int32)
    for given in range(len(table)):
        by_b[:] = 0
        whole[0] = 0
        both = 0.0
        for a in range(len(by_a)):
            line, count = table[given, a], np.int32(0)
            for b in range(len(line)):
                by_b[b] += line[b]
                count = np.int32(count + line[b])
            by_a[a] = count
            whole[0] += count
            if count > 1:
                both += _weigh(line, 1, weights)
        if whole[0] > 1:
            # In this grouping, a source that adds nothing cancels exactly.
            both -= _weigh(by_a, -1, weights)
            total += both + (_weigh(whole, 1, weights) - _weigh(by_b, -1, weights))
    for size in range(2, _COMMON):
        weight = 0
        for copy in range(len(weights)):
            weight += weights[copy, size]
        total += weight * size * np.log(size)
    return total


@inline
def _weigh(counts: Array, sign: int, weights: Array) -> float:
    """Tally the small counts in `weights`, and return the sum of c log c over the others."""
    total = 0.0
    for i in range(len(counts)):
        count = counts[i]
        if count < _COMMON:
            weights[i & 7, np.uint32(count)] += sign
        else:
            total += count * np.log(count)
    return total


@kernel
def conditional_information(
    a: Array, a_size: int, b: Array, b_size: int, given: Array, given_size: int
) -> float:
    """I(a; b | given) in nats."""
    rows = len(given)
    if float(given_size) * a_size * b_size <= max(rows, SMALL_TABLE):
        table = np.zeros((given_size, a_size, b_size), np.int32)
        for i in range(rows):
            table[np.uintp(given[i]), np.uintp(a[i]), np.uintp(b[i])] += 1
        return table_information(table) / rows
    total = _sum_c_log_c(occurrences(given, given_size))
    codes = given.copy()
    total -= _sum_c_log_c(occurrences(codes, join(codes, given_size, a, a_size)))
    codes = given.copy()
    size = join(codes, given_size, b, b_size)
    gain = -_sum_c_log_c(occurrences(codes, size))
    gain += _sum_c_log_c(occurrences(codes, join(codes, size, a, a_size)))
    return (total + gain) / rows
