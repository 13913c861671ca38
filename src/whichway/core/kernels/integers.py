"""Vector operations on ranks and lists of places."""

from typing import Any

from llvmlite import ir
from numba.core import types

from whichway.core.kernels.emission import (
    INT,
    LONG,
    MASK,
    WIDTH,
    Memory,
    operation,
    repeated,
    set_bits,
    table,
)


@operation(types.int64)
def list_bits(b: Any, array: Memory, index: Any, word: Any, base: Any) -> Any:
    """As `lanes.pack`, for `base` plus the place of each set bit of sixteen, into int32."""
    kind, written = ir.VectorType(INT, 8), LONG(0)
    halves = [b.and_(b.lshr(word, LONG(start)), LONG(255)) for start in (0, 8)]
    places = [b.zext(table(b, "places", set_bits(8), ir.IntType(8), one), kind) for one in halves]
    for start, half, listed in zip((0, 8), halves, places, strict=True):
        first = repeated(b, b.trunc(b.add(base, LONG(start)), INT), 8)
        b.store(b.add(listed, first), array.at(b.add(index, written), kind), align=4)
        written = b.add(written, b.ctpop(half))
    return written


@operation(MASK)
def field_below(b: Any, values: Any, field: Any, limit: Any) -> Any:
    """For lanes that hold integers' bits: whether the bits in `field` are below `limit`."""
    words = b.and_(b.bitcast(values, ir.VectorType(LONG, WIDTH)), repeated(b, field, WIDTH))
    return b.icmp_signed("<", words, repeated(b, limit, WIDTH))


@operation(types.int64)
def count_between(b: Any, ranks: Memory, index: Any, number: Any, low: Any, high: Any) -> Any:
    """How many of the unsigned `ranks[index:index + min(number, 64)]` are in `range(low, high)`."""
    kind = ir.VectorType(ir.IntType(ranks.kind.dtype.bitwidth), 64)
    low, high = (b.trunc(value, kind.element) for value in (low, high))
    start, width = repeated(b, low, 64), repeated(b, b.sub(high, low), 64)
    inside = b.icmp_unsigned("<", b.sub(b.load(ranks.at(index, kind), align=2), start), width)
    wanted = b.select(b.icmp_signed("<", number, LONG(64)), b.shl(LONG(-1), number), LONG(0))
    return b.ctpop(b.and_(b.bitcast(inside, LONG), b.not_(wanted)))
