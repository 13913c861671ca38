"""Selecting by one fifteen-bit digit of each value, for sixteen columns of values at once.

A digit takes a quarter of a float's room, so counting digits is four times as quick.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from whichway.core.kernels.emission import (
    FLOATS,
    INT,
    LANES,
    LONG,
    WIDTH,
    Memory,
    operation,
    repeated,
    shuffle,
)

DIGIT_BITS = 15
BASE = 1 << DIGIT_BITS
BEYOND = BASE - 1
"""The digit of a value that is out of the running."""
ROWS_AT_ONCE = 8

_SHORT = ir.IntType(16)
_ROW, _COUNTS = ir.VectorType(_SHORT, WIDTH), ir.VectorType(INT, WIDTH)
_BLOCK = ir.VectorType(_SHORT, WIDTH * ROWS_AT_ONCE)


@operation(types.none)
def store_digits(b: Any, digits: Memory, index: Any, values: Any) -> None:
    """Write the whole parts of sixteen values, which lie between 0 and `BEYOND`."""
    b.store(b.trunc(b.fptosi(values, _COUNTS), _ROW), digits.at(index, _ROW), align=2)


@operation(types.UniTuple(LANES, 2))
def kth_digit(b: Any, digits: Memory, rows: Any, k: Any, places: Any) -> Any:
    """Each column's k-th least digit, cut to its leading `places` bits; and how many, so cut, are
    no greater. The rows after the last must hold `BEYOND`, up to a multiple of `ROWS_AT_ONCE`.
    """
    k, found = repeated(b, b.trunc(k, INT), WIDTH), cgutils.alloca_once_value(b, _ROW([0] * WIDTH))
    many = cgutils.alloca_once_value(b, _below(b, digits, rows, _ROW([BEYOND] * WIDTH)))
    with cgutils.for_range(b, places) as step:
        bit = b.trunc(b.lshr(LONG(BASE // 2), step.index), _SHORT)
        trial = b.or_(b.load(found), repeated(b, bit, WIDTH))
        count = _below(b, digits, rows, trial)
        few = b.icmp_signed("<", count, k)
        b.store(b.select(few, trial, b.load(found)), found)
        b.store(b.select(few, b.load(many), count), many)
    return cgutils.pack_array(b, [b.sitofp(b.load(one), FLOATS) for one in (found, many)])


def _below(b: Any, digits: Memory, rows: Any, limits: Any) -> Any:
    """How many of each column's digits are below its limit."""
    size = _BLOCK.count
    limits = shuffle(b, limits, [i % WIDTH for i in range(size)])
    total = cgutils.alloca_once_value(b, _COUNTS([0] * WIDTH))
    # A stretch is short enough that its counts fit in sixteen bits.
    with cgutils.for_range_slice(b, LONG(0), rows, LONG(BASE)) as (begin, _):
        counts, end = cgutils.alloca_once_value(b, _BLOCK([0] * size)), b.add(begin, LONG(BASE))
        end = b.select(b.icmp_signed("<", end, rows), end, rows)
        with cgutils.for_range_slice(b, begin, end, LONG(ROWS_AT_ONCE)) as (row, _):
            block = b.load(digits.at(b.mul(row, LONG(WIDTH)), _BLOCK), align=2)
            signs = b.lshr(b.sub(block, limits), _BLOCK([DIGIT_BITS] * size))
            b.store(b.add(b.load(counts), signs), counts)
        folded = b.load(counts)
        while (size := folded.type.count) > WIDTH:
            halves = range(size // 2), range(size // 2, size)
            folded = b.add(*(shuffle(b, folded, half) for half in halves))
        b.store(b.add(b.load(total), b.zext(folded, _COUNTS)), total)
    return b.load(total)
