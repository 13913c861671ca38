"""Sixteen floats at a time: a vector type for Numba.

Numba vectorises simple loops by itself, but cannot keep running minima in registers or pack the
survivors of a comparison. These are LLVM's generic vector operations, which it maps onto
whatever the processor has. Arithmetic and comparisons use Python's operators; a scalar operand
stands for sixteen copies. Loads and stores are not bounds-checked: arrays come from `padded`.
What is loaded from a float32 array stays in single precision, and mixes with nothing else.
"""

import ctypes
import math
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.extending import overload, register_jitable

from whichway.core.arrays import Array
from whichway.core.kernels import emission
from whichway.core.kernels.emission import (
    BITS,
    FLOATS,
    INT,
    LANES,
    LONG,
    MASK,
    SINGLES,
    WORD,
    Memory,
    Vector,
    call,
    operation,
    register,
    set_bits,
    shuffle,
    table,
    widen,
)

WIDTH = emission.WIDTH
Lanes: TypeAlias = Any
Mask: TypeAlias = Any


def _address(block: Array) -> int:
    # Ten times as quick as `block.ctypes.data`.
    return ctypes.addressof(ctypes.c_char.from_buffer(block.data))


@overload(_address, strict=False)
def _compiled_address(block: Any) -> Any:
    return lambda block: np.intp(block.ctypes.data)


@register_jitable
def aligned(shape: tuple[int, int]) -> Array:
    """An empty array that starts on a cache line: a vector across two lines costs two loads."""
    size = shape[0] * shape[1]
    block = np.empty(size + 8)
    skip = -(_address(block) // 8) % 8
    return block[skip : skip + size].reshape(shape)


def padded(values: Array, fill: float = np.inf) -> Array:
    """Copy `values` with enough extra columns that a vector may start at any real one."""
    count = values.shape[-1]
    length = (count // WIDTH + 2) * WIDTH
    out = aligned((math.prod(values.shape[:-1]), length)).reshape(*values.shape[:-1], length)
    out[..., :count] = values
    out[..., count:] = fill
    return out


def _as_operands(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, Vector)), LANES)


def _as_array(array: Any, _: Any) -> Any:
    return SINGLES if array.dtype == types.float32 else LANES


def _operator(key: Any, emit: Callable[..., Any], result: Any) -> None:
    """Without a `result`, the type is that of the operands."""

    def typer(left: Any, right: Any) -> Any:
        vectors = isinstance(left, Vector) or isinstance(right, Vector)
        return (result or _as_operands(left, right)) if vectors else None

    patterns = [(Vector, Vector), (Vector, types.Number), (types.Number, Vector)]
    register(key, lambda b, u, v: emit(b, widen(b, u), widen(b, v)), typer, patterns)


def _arithmetic(name: str) -> Callable[..., Any]:
    # Single precision only ever filters, so there a product and a sum may be fused.
    return lambda b, u, v: getattr(b, name)(u, v, flags=["contract"] * (u.type == SINGLES.held))


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda b, u, v: b.fcmp_ordered(symbol, u, v)


for _key, _emit, _result in [
    (operator.add, _arithmetic("fadd"), None),
    (operator.sub, _arithmetic("fsub"), None),
    (operator.mul, _arithmetic("fmul"), None),
    (operator.truediv, _arithmetic("fdiv"), None),
    (operator.lt, _comparison("<"), MASK),
    (operator.le, _comparison("<="), MASK),
    (operator.gt, _comparison(">"), MASK),
    (operator.ge, _comparison(">="), MASK),
    (operator.and_, ir.IRBuilder.and_, None),
    (operator.or_, ir.IRBuilder.or_, None),
    (operator.xor, ir.IRBuilder.xor, None),
]:
    _operator(_key, _emit, _result)


@operation(LANES)
def splat(b: Any, value: Any) -> Any:
    """Sixteen copies of a number."""
    return widen(b, value)


@operation(_as_array)
def load(b: Any, array: Memory, index: Any) -> Any:
    """The sixteen values from `array[index]` on."""
    return b.load(array.at(index, array.lanes), align=4)


@operation(_as_array)
def copies(b: Any, array: Memory, index: Any) -> Any:
    """Sixteen copies of `array[index]`."""
    return widen(b, b.load(array.at(index, array.lanes.element)))


@operation(types.none)
def prefetch(b: Any, array: Memory, index: Any) -> None:
    """Start to bring `array[index]` into the cache."""
    element = array.context.get_data_type(array.kind.dtype)
    pointer = b.bitcast(array.at(index, element), ir.IntType(8).as_pointer())
    call(b, "llvm.prefetch.p0", ir.VoidType(), pointer, INT(0), INT(3), INT(1))


@operation(types.none)
def store(b: Any, array: Memory, index: Any, values: Any) -> None:
    """Write sixteen values from `array[index]` on."""
    b.store(b.fptrunc(widen(b, values), array.lanes), array.at(index, array.lanes), align=4)


@operation(types.int64)
def pack(b: Any, array: Memory, index: Any, values: Any, keep: Any) -> Any:
    """Write the kept values side by side and return their number. Up to sixteen slots change."""
    pointer, written = array.at(index, ir.DoubleType()), LONG(0)
    features = array.context.codegen().magic_tuple()[2].split(",")
    # AVX2 cannot compress a vector, and LLVM would go lane by lane. It can permute by a table.
    by_table = "+avx2" in features and "+avx512f" not in features
    size = 4 if by_table else 8
    for start in range(0, WIDTH, size):
        part, kept = (shuffle(b, one, range(start, start + size)) for one in (values, keep))
        word = b.zext(b.bitcast(kept, ir.IntType(size)), LONG)
        if by_table:
            halves = [[2 * i + j for i in places for j in (0, 1)] for places in set_bits(4)]
            order = table(b, "packing", halves, INT, word)
            packed = call(b, "llvm.x86.avx2.permd", order.type, b.bitcast(part, order.type), order)
        else:
            name = "llvm.experimental.vector.compress.v8f64"
            packed = call(b, name, part.type, part, kept, part.type(ir.Undefined))
        b.store(packed, b.bitcast(b.gep(pointer, [written]), packed.type.as_pointer()), align=8)
        written = b.add(written, b.ctpop(word))
    return written


def _least(b: Any, u: Any, v: Any) -> Any:
    return b.select(b.fcmp_ordered("<", u, v), u, v)


def _most(b: Any, u: Any, v: Any) -> Any:
    return b.select(b.fcmp_ordered(">", u, v), u, v)


@operation(_as_operands)
def least(b: Any, u: Any, v: Any) -> Any:
    """The smaller value in each lane; the second where either is NaN."""
    return _least(b, widen(b, u), widen(b, v))


@operation(_as_operands)
def most(b: Any, u: Any, v: Any) -> Any:
    """The larger value in each lane; the second where either is NaN."""
    return _most(b, widen(b, u), widen(b, v))


@operation(_as_operands)
def magnitude(b: Any, values: Any) -> Any:
    """Absolute values."""
    return call(b, f"llvm.fabs.v{WIDTH}{values.type.element.intrinsic_name}", values.type, values)


@operation(LANES)
def root(b: Any, values: Any) -> Any:
    """Square roots."""
    return call(b, f"llvm.sqrt.v{WIDTH}f64", FLOATS, values)


@operation(LANES)
def where(b: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    """As `numpy.where`."""
    return b.select(mask, widen(b, chosen), widen(b, otherwise))


@operation(LANES)
def power_of_two(b: Any, exponents: Any) -> Any:
    """2 ** exponents, for whole exponents between -1022 and 1023."""
    words = ir.VectorType(ir.IntType(64), WIDTH)
    # Adding 2**52 leaves the biased exponent in the lowest bits.
    biased = b.bitcast(b.fadd(exponents, FLOATS([2.0**52 + 1023] * WIDTH)), words)
    return b.bitcast(b.shl(biased, words([52] * WIDTH)), FLOATS)


@operation(LANES)
def binade(b: Any, values: Any) -> Any:
    """The largest power of two up to each positive, normal value."""
    words = ir.VectorType(LONG, WIDTH)
    return b.bitcast(b.and_(b.bitcast(values, words), words([0x7FF << 52] * WIDTH)), FLOATS)


@operation(LANES)
def next_up(b: Any, values: Any) -> Any:
    """The next float above each, which has the next bit pattern; 0 for a negative one."""
    words = ir.VectorType(LONG, WIDTH)
    above = b.bitcast(b.add(b.bitcast(values, words), words([1] * WIDTH)), FLOATS)
    return b.select(
        b.fcmp_ordered("<", values, FLOATS([0.0] * WIDTH)), FLOATS([0.0] * WIDTH), above
    )


@operation(types.float64)
def lane(b: Any, values: Any, index: Any) -> Any:
    """The value in one lane."""
    return b.extract_element(values, index)


def _reduction(combine: Callable[..., Any]) -> Any:
    def reduce(b: Any, values: Any) -> Any:
        while (size := values.type.count) > 1:
            halves = range(size // 2), range(size // 2, size)
            values = combine(b, *(shuffle(b, values, half) for half in halves))
        return b.extract_element(values, INT(0))

    return operation(types.float64)(reduce)


total, lowest, highest = _reduction(ir.IRBuilder.fadd), _reduction(_least), _reduction(_most)


@operation(types.int64)
def bits(b: Any, mask: Any) -> Any:
    """A mask as an integer, with lane 0 in the lowest bit."""
    return b.zext(b.bitcast(mask, WORD), ir.IntType(64))


@operation(types.int64)
def lowest_bit(b: Any, word: Any) -> Any:
    """The place of the lowest bit that is set, in a word that has one."""
    return b.cttz(word, ir.IntType(1)(1))


@operation(MASK)
def from_bits(b: Any, word: Any) -> Any:
    """The inverse of `bits`."""
    return b.bitcast(b.trunc(word, WORD), BITS)


@operation(MASK)
def first(b: Any, number: Any) -> Any:
    """True in the first `number` lanes, or in all if it is more than sixteen."""
    one, cap = number.type(1), number.type(WIDTH)
    number = b.select(b.icmp_signed("<", number, cap), number, cap)
    return b.bitcast(b.trunc(b.sub(b.shl(one, number), one), WORD), BITS)


@operation(types.int64)
def tally(b: Any, mask: Any) -> Any:
    """How many lanes are true."""
    return b.ctpop(b.zext(b.bitcast(mask, WORD), ir.IntType(64)))
