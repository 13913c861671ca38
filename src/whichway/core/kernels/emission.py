"""How an operation on vectors, written with LLVM's IR builder, becomes a Numba function."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, models, register_model, type_callable

WIDTH = 16

INT, LONG = ir.IntType(32), ir.IntType(64)
WORD = ir.IntType(WIDTH)
FLOATS = ir.VectorType(ir.DoubleType(), WIDTH)
BITS = ir.VectorType(ir.IntType(1), WIDTH)


class Vector(types.Type):
    """The Numba type of values that are `held` as one of LLVM's vectors."""

    def __init__(self, name: str, held: Any) -> None:
        super().__init__(f"whichway.{name}")
        self.held = held


LANES, MASK = Vector("Lanes", FLOATS), Vector("Mask", BITS)
SINGLES = Vector("Singles", ir.VectorType(ir.FloatType(), WIDTH))


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector) -> None:
        super().__init__(manager, kind, kind.held)


def shuffle(b: Any, vector: Any, order: Any) -> Any:
    picks = list(order)
    return b.shuffle_vector(vector, vector, ir.VectorType(INT, len(picks))(picks))


def widen(b: Any, value: Any) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    if isinstance(value.type, ir.IntType):
        value = b.sitofp(value, ir.DoubleType())
    return repeated(b, value, WIDTH)


def repeated(b: Any, value: Any, count: int) -> Any:
    """A vector of `count` copies."""
    one = b.insert_element(ir.VectorType(value.type, 1)(None), value, INT(0))
    return shuffle(b, one, [0] * count)


def call(b: Any, name: str, result: Any, *args: Any) -> Any:
    signature = ir.FunctionType(result, [arg.type for arg in args])
    return b.call(cgutils.get_or_insert_function(b.module, signature, name), args)


def operation(result: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a Numba function from one that takes an IR builder and IR values.

    `result` is its type, or a function of its arguments' types.
    """

    def define(emit: Callable[..., Any]) -> Any:
        def name() -> None:
            raise TypeError(f"{emit.__name__} exists only inside compiled functions")

        def typer(*kinds: Any) -> Any:
            return result if isinstance(result, types.Type) else result(*kinds)

        name.__name__, name.__doc__ = emit.__name__, emit.__doc__
        # Numba matches a call's arguments against the typer's signature: emit's, less the builder.
        vars(typer)["__signature__"] = inspect.signature(functools.partial(emit, None))
        register(name, emit, typer, [(types.VarArg(types.Any),)])
        return name

    return define


def register(key: Any, emit: Any, typer: Any, patterns: list[tuple[Any, ...]]) -> None:
    def lower(context: Any, b: Any, signature: Any, args: Any) -> Any:
        values = [
            Memory(context, b, kind, arg) if isinstance(kind, types.Array) else arg
            for kind, arg in zip(signature.args, args, strict=True)
        ]
        value = emit(b, *values)
        return context.get_dummy_value() if value is None else value

    type_callable(key)(lambda context: typer)
    for pattern in patterns:
        lower_builtin(key, *pattern)(lower)


class Memory:
    """An array argument of an operation. Its last axis must be contiguous."""

    def __init__(self, context: Any, b: Any, kind: Any, value: Any) -> None:
        if kind.layout != "C":
            raise TypeError(f"lanes need a C-contiguous array, not {kind}")
        self.context, self.b, self.kind = context, b, kind
        self.array = context.make_array(kind)(context, b, value)
        self.lanes = SINGLES.held if kind.dtype == types.float32 else FLOATS

    def at(self, index: Any, element: Any = FLOATS) -> Any:
        index = cgutils.unpack_tuple(self.b, index) if self.kind.ndim > 1 else [index]
        pointer = cgutils.get_item_pointer(self.context, self.b, self.kind, self.array, index)
        if self.context.get_data_type(self.kind.dtype) != getattr(element, "element", element):
            raise TypeError(f"cannot take {element} from {self.kind}")
        return self.b.bitcast(pointer, element.as_pointer())


def table(b: Any, name: str, rows: list[list[int]], kind: Any, row: Any) -> Any:
    """One row of a constant table of vectors."""
    vector = ir.VectorType(kind, len(rows[0]))
    content = ir.ArrayType(vector, len(rows))([vector(values) for values in rows])
    table = b.module.globals.get(name) or cgutils.global_constant(b.module, name, content)
    return b.load(b.gep(table, [INT(0), row]))


@functools.cache
def set_bits(size: int) -> list[list[int]]:
    """For each word of `size` bits, the places of those that are set, and then the others."""
    return [sorted(range(size), key=lambda i: not word >> i & 1) for word in range(1 << size)]
