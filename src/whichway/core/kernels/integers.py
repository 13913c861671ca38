"""Vector operations on ranks, lists of places, and sets of bits."""

from typing import Any

from llvmlite import ir
from numba.core import types

from whichway.core.kernels.emission import (
    INT,
    LONG,
    MASK,
    WIDTH,
    Memory,
    Vector,
    call,
    operation,
    repeated,
    set_bits,
    table,
)

RUN, SET_BITS = 64, 512
_SET = Vector("Set", ir.VectorType(LONG, SET_BITS // 64))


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


def _between(most: int) -> Any:
    def between(b: Any, ranks: Memory, index: Any, low: Any, high: Any) -> Any:
        """A bit for each of the unsigned `ranks[index:index + most]` in `range(low, high)`."""
        kind = ir.VectorType(ir.IntType(ranks.kind.dtype.bitwidth), most)
        low, high = (b.trunc(value, kind.element) for value in (low, high))
        start, width = repeated(b, low, most), repeated(b, b.sub(high, low), most)
        inside = b.icmp_unsigned("<", b.sub(b.load(ranks.at(index, kind), align=2), start), width)
        return b.zext(b.bitcast(inside, ir.IntType(most)), LONG)

    return operation(types.int64)(between)


ranks_between, few_between = _between(RUN), _between(WIDTH)


@operation(types.int64)
def low_bits(b: Any, number: Any) -> Any:
    """A word whose lowest `number` bits are set, or all. The number is not negative."""
    return b.not_(b.select(b.icmp_signed("<", number, LONG(64)), b.shl(LONG(-1), number), LONG(0)))


@operation(_SET)
def load_set(b: Any, words: Memory, index: Any) -> Any:
    """The `SET_BITS` bits from `words[index]` on. Sets take `&`, `|` and `^`."""
    return b.load(words.at(index, _SET.held), align=8)


@operation(types.none)
def store_set(b: Any, words: Memory, index: Any, members: Any) -> None:
    """The inverse of `load_set`."""
    b.store(members, words.at(index, _SET.held), align=8)


@operation(types.int64)
def bit_count(b: Any, value: Any) -> Any:
    """How many bits of an integer, or of a set, are 1."""
    if isinstance(value.type, ir.IntType):
        return b.zext(b.ctpop(value), LONG)
    name = f"v{value.type.count}i64"
    each = call(b, f"llvm.ctpop.{name}", value.type, value)
    return call(b, f"llvm.vector.reduce.add.{name}", LONG, each)
