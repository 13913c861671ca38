"""Sixteen floats at a time: a vector type for Numba.

Numba vectorises simple loops by itself, but cannot keep running minima in registers or pack the
survivors of a comparison. These are LLVM's generic vector operations, which it maps onto
whatever the processor has. Arithmetic and comparisons use Python's operators; a scalar operand
stands for sixteen copies. Loads and stores are not bounds-checked: arrays come from `padded`.
"""

import functools
import inspect
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, models, register_jitable, register_model, type_callable

from whichway.core.arrays import Array

WIDTH = 16
Lanes: TypeAlias = Any
Mask: TypeAlias = Any

_HALF = WIDTH // 2
_INT = ir.IntType(32)
_WORD = ir.IntType(WIDTH)
_FLOATS = ir.VectorType(ir.DoubleType(), WIDTH)
_BITS = ir.VectorType(ir.IntType(1), WIDTH)


class _Vector(types.Type):
    pass


_lanes, _mask = _Vector("whichway.Lanes"), _Vector("whichway.Mask")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        super().__init__(manager, kind, _FLOATS if kind == _lanes else _BITS)


@register_jitable
def aligned(shape: tuple[int, int]) -> Array:
    """An empty array that starts on a cache line: a vector across two lines costs two loads."""
    size = shape[0] * shape[1]
    block = np.empty(size + 8)
    skip = -(np.intp(block.ctypes.data) // 8) % 8
    return block[skip : skip + size].reshape(shape)


def padded(values: Array, fill: float = np.inf) -> Array:
    """Copy `values` with enough extra columns that a vector may start at any real one."""
    count = values.shape[-1]
    out = np.empty((*values.shape[:-1], (count // WIDTH + 2) * WIDTH))
    out[..., :count] = values
    out[..., count:] = fill
    return out


def _shuffle(b: Any, vector: Any, order: Any) -> Any:
    picks = list(order)
    return b.shuffle_vector(vector, vector, ir.VectorType(_INT, len(picks))(picks))


def _widen(b: Any, value: Any) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    if isinstance(value.type, ir.IntType):
        value = b.sitofp(value, ir.DoubleType())
    return _shuffle(b, b.insert_element(_FLOATS(None), value, _INT(0)), [0] * WIDTH)


def _call(b: Any, name: str, result: Any, *args: Any) -> Any:
    signature = ir.FunctionType(result, [arg.type for arg in args])
    return b.call(cgutils.get_or_insert_function(b.module, signature, name), args)


def _operation(result: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a Numba function from one that takes an IR builder and IR values."""

    def define(emit: Callable[..., Any]) -> Any:
        def name() -> None:
            raise TypeError(f"{emit.__name__} exists only inside compiled functions")

        def typer(*kinds: Any) -> Any:
            return result

        name.__name__, name.__doc__ = emit.__name__, emit.__doc__
        # Numba matches a call's arguments against the typer's signature: emit's, less the builder.
        vars(typer)["__signature__"] = inspect.signature(functools.partial(emit, None))
        _register(name, emit, typer, [(types.VarArg(types.Any),)])
        return name

    return define


def _register(key: Any, emit: Any, typer: Any, patterns: list[tuple[Any, ...]]) -> None:
    def lower(context: Any, b: Any, signature: Any, args: Any) -> Any:
        values = [
            _Memory(context, b, kind, arg) if isinstance(kind, types.Array) else arg
            for kind, arg in zip(signature.args, args, strict=True)
        ]
        value = emit(b, *values)
        return context.get_dummy_value() if value is None else value

    type_callable(key)(lambda context: typer)
    for pattern in patterns:
        lower_builtin(key, *pattern)(lower)


class _Memory:
    """An array argument of an operation. Its last axis must be contiguous."""

    def __init__(self, context: Any, b: Any, kind: Any, value: Any) -> None:
        if kind.layout != "C":
            raise TypeError(f"lanes need a C-contiguous array, not {kind}")
        self.context, self.b, self.kind = context, b, kind
        self.array = context.make_array(kind)(context, b, value)

    def at(self, index: Any, element: Any = _FLOATS) -> Any:
        index = cgutils.unpack_tuple(self.b, index) if self.kind.ndim > 1 else [index]
        pointer = cgutils.get_item_pointer(self.context, self.b, self.kind, self.array, index)
        if self.context.get_data_type(self.kind.dtype) != getattr(element, "element", element):
            raise TypeError(f"cannot take {element} from {self.kind}")
        return self.b.bitcast(pointer, element.as_pointer())


def _operator(key: Any, emit: Callable[..., Any], result: Any) -> None:
    def typer(left: Any, right: Any) -> Any:
        return result if isinstance(left, _Vector) or isinstance(right, _Vector) else None

    patterns = [(_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector)]
    _register(key, lambda b, u, v: emit(b, _widen(b, u), _widen(b, v)), typer, patterns)


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda b, u, v: b.fcmp_ordered(symbol, u, v)


for _key, _emit, _result in [
    (operator.add, ir.IRBuilder.fadd, _lanes),
    (operator.sub, ir.IRBuilder.fsub, _lanes),
    (operator.mul, ir.IRBuilder.fmul, _lanes),
    (operator.truediv, ir.IRBuilder.fdiv, _lanes),
    (operator.lt, _comparison("<"), _mask),
    (operator.le, _comparison("<="), _mask),
    (operator.gt, _comparison(">"), _mask),
    (operator.ge, _comparison(">="), _mask),
    (operator.and_, ir.IRBuilder.and_, _mask),
    (operator.or_, ir.IRBuilder.or_, _mask),
    (operator.xor, ir.IRBuilder.xor, _mask),
]:
    _operator(_key, _emit, _result)


@_operation(_lanes)
def splat(b: Any, value: Any) -> Any:
    """Sixteen copies of a number."""
    return _widen(b, value)


@_operation(_lanes)
def load(b: Any, array: _Memory, index: Any) -> Any:
    """The sixteen values from `array[index]` on."""
    return b.load(array.at(index), align=8)


@_operation(types.none)
def store(b: Any, array: _Memory, index: Any, values: Any) -> None:
    """Write sixteen values from `array[index]` on."""
    b.store(_widen(b, values), array.at(index), align=8)


@_operation(types.int64)
def pack(b: Any, array: _Memory, index: Any, values: Any, keep: Any) -> Any:
    """Write the kept values side by side and return their number. Up to sixteen slots change."""
    pointer, written = array.at(index, ir.DoubleType()), ir.IntType(64)(0)
    for half in (range(_HALF), range(_HALF, WIDTH)):
        part, bits = _shuffle(b, values, half), _shuffle(b, keep, half)
        name = f"llvm.experimental.vector.compress.v{_HALF}f64"
        packed = _call(b, name, part.type, part, bits, part.type(ir.Undefined))
        b.store(packed, b.bitcast(b.gep(pointer, [written]), part.type.as_pointer()), align=8)
        written = b.add(written, b.ctpop(b.zext(b.bitcast(bits, ir.IntType(_HALF)), written.type)))
    return written


def _least(b: Any, u: Any, v: Any) -> Any:
    return b.select(b.fcmp_ordered("<", u, v), u, v)


def _most(b: Any, u: Any, v: Any) -> Any:
    return b.select(b.fcmp_ordered(">", u, v), u, v)


@_operation(_lanes)
def least(b: Any, u: Any, v: Any) -> Any:
    """The smaller value in each lane; the second where either is NaN."""
    return _least(b, _widen(b, u), _widen(b, v))


@_operation(_lanes)
def most(b: Any, u: Any, v: Any) -> Any:
    """The larger value in each lane; the second where either is NaN."""
    return _most(b, _widen(b, u), _widen(b, v))


@_operation(_lanes)
def magnitude(b: Any, values: Any) -> Any:
    """Absolute values."""
    return _call(b, f"llvm.fabs.v{WIDTH}f64", _FLOATS, values)


@_operation(_lanes)
def root(b: Any, values: Any) -> Any:
    """Square roots."""
    return _call(b, f"llvm.sqrt.v{WIDTH}f64", _FLOATS, values)


@_operation(_lanes)
def where(b: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    """As `numpy.where`."""
    return b.select(mask, _widen(b, chosen), _widen(b, otherwise))


@_operation(_lanes)
def power_of_two(b: Any, exponents: Any) -> Any:
    """2 ** exponents, for whole exponents between -1022 and 1023."""
    words = ir.VectorType(ir.IntType(64), WIDTH)
    # Adding 2**52 leaves the biased exponent in the lowest bits.
    biased = b.bitcast(b.fadd(exponents, _FLOATS([2.0**52 + 1023] * WIDTH)), words)
    return b.bitcast(b.shl(biased, words([52] * WIDTH)), _FLOATS)


@_operation(types.float64)
def lane(b: Any, values: Any, index: Any) -> Any:
    """The value in one lane."""
    return b.extract_element(values, index)


def _reduction(combine: Callable[..., Any]) -> Any:
    def reduce(b: Any, values: Any) -> Any:
        while (size := values.type.count) > 1:
            halves = range(size // 2), range(size // 2, size)
            values = combine(b, *(_shuffle(b, values, half) for half in halves))
        return b.extract_element(values, _INT(0))

    return _operation(types.float64)(reduce)


total, lowest, highest = _reduction(ir.IRBuilder.fadd), _reduction(_least), _reduction(_most)


@_operation(types.int64)
def bits(b: Any, mask: Any) -> Any:
    """A mask as an integer, with lane 0 in the lowest bit."""
    return b.zext(b.bitcast(mask, _WORD), ir.IntType(64))


@_operation(_mask)
def from_bits(b: Any, word: Any) -> Any:
    """The inverse of `bits`."""
    return b.bitcast(b.trunc(word, _WORD), _BITS)


@_operation(_mask)
def first(b: Any, number: Any) -> Any:
    """True in the first `number` lanes, or in all if it is more than sixteen."""
    one, cap = number.type(1), number.type(WIDTH)
    number = b.select(b.icmp_signed("<", number, cap), number, cap)
    return b.bitcast(b.trunc(b.sub(b.shl(one, number), one), _WORD), _BITS)


@_operation(types.int64)
def tally(b: Any, mask: Any) -> Any:
    """How many lanes are true."""
    return b.ctpop(b.zext(b.bitcast(mask, _WORD), ir.IntType(64)))


@_operation(types.int64)
def count_between(b: Any, ranks: _Memory, index: Any, number: Any, low: Any, high: Any) -> Any:
    """How many of the int32 `ranks[index:index + min(number, 64)]` are in `range(low, high)`."""
    kind, word = ir.VectorType(_INT, 64), ir.IntType(64)
    low, high = (b.trunc(value, _INT) for value in (low, high))
    start, width = (
        _shuffle(b, b.insert_element(kind(None), value, _INT(0)), [0] * 64)
        for value in (low, b.sub(high, low))
    )
    inside = b.icmp_unsigned("<", b.sub(b.load(ranks.at(index, kind), align=4), start), width)
    wanted = b.select(b.icmp_signed("<", number, word(64)), b.shl(word(-1), number), word(0))
    return b.ctpop(b.and_(b.bitcast(inside, word), b.not_(wanted)))
