"""Small residual networks, many side by side, and how they are trained.

Arrays are networks by features by rows. With the rows last, XLA's CPU loops are twice as fast.
"""

import functools
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from whichway.core.arrays import Array
from whichway.indices.tende.rows import padded

Layers = list[tuple[Any, Any]]

WIDTH = 16
BATCH = 256
STEPS_PER_CALL = 50
RATE = 0.02
_WARM_UP = 30
_STRONGEST_INPUT = 6.0
_ADAM = optax.scale_by_adam(b1=0.9, b2=0.99)


def compiled(function: Callable[..., Any], **options: Any) -> Any:
    """`jax.jit`, in full float32: by default a GPU multiplies matrices with fewer bits."""

    @functools.wraps(function)
    def precise(*arguments: Any, **named: Any) -> Any:
        with jax.default_matmul_precision("highest"):
            return function(*arguments, **named)

    return jax.jit(precise, compiler_options={"xla_cpu_prefer_vector_width": 512}, **options)


def layers(random: np.random.Generator, count: int, sizes: list[int]) -> Layers:
    """`count` networks with these layer sizes. Their output starts at zero."""
    made = [
        (random.normal(0, inputs**-0.5, (count, outputs, inputs)), np.zeros((count, outputs, 1)))
        for inputs, outputs in pairwise(sizes)
    ]
    made[-1][0][:] = 0
    return made


def apply(network: Layers, inputs: Any) -> Any:
    """The networks' output. `inputs` may be features by rows, if all networks share them."""
    (weights, bias), *middle, (last, offset) = network
    shared = "fr" if inputs.ndim == 2 else "nfr"
    hidden = jax.nn.silu(jnp.einsum(f"nof,{shared}->nor", weights, inputs) + bias)
    for weights, bias in middle:
        hidden += jax.nn.silu(weights @ hidden + bias)
    return last @ hidden + offset


def bounded(inputs: Any) -> Any:
    """Inputs of variance 1, kept to the range in which a network has seen any."""
    return jnp.clip(inputs, -_STRONGEST_INPUT, _STRONGEST_INPUT)


def lasso(network: Layers, amount: Any) -> Layers:
    """Shorten each input's vector of weights by `amount`, stopping at zero."""
    (first, bias), *rest = network
    length = jnp.sqrt((first**2).sum(axis=1, keepdims=True) + 1e-12)
    return [(first * jnp.maximum(1 - amount / length, 0), bias), *rest]


def single(arrays: Any) -> Any:
    """The same arrays in the 32-bit types that the networks use."""
    return jax.tree.map(
        lambda array: np.asarray(array, np.int32 if array.dtype.kind == "i" else np.float32), arrays
    )


class Training(NamedTuple):
    """Weights, their moving average, which is what gets used, and Adam's state."""

    weights: Any
    average: Any
    moments: Any

    @classmethod
    def start(cls, weights: Any) -> "Training":
        weights = single(weights)
        # In NumPy, because JAX would compile a program for each array of zeros.
        shapes = jax.eval_shape(_ADAM.init, weights)
        return cls(weights, weights, jax.tree.map(lambda s: np.zeros(s.shape, s.dtype), shapes))


def rates(steps: int) -> Array:
    """Learning rates, as calls by steps: a warm-up, constant until halfway, then down to zero."""
    step = np.arange(-(-steps // STEPS_PER_CALL) * STEPS_PER_CALL)
    share = np.minimum(np.minimum((step + 1) / _WARM_UP, 2 * (1 - step / len(step))), 1)
    return (RATE * share).astype(np.float32).reshape(-1, STEPS_PER_CALL)


def batches(random: np.random.Generator, train: Array) -> Array:
    """Training rows for one call, as steps by rows."""
    return random.choice(np.flatnonzero(train), (STEPS_PER_CALL, BATCH)).astype(np.int32)


def in_batches(rows: Array) -> Array:
    """The row numbers as batches by rows, the last one filled up with row 0."""
    return padded(rows, -(-len(rows) // BATCH) * BATCH).astype(np.int32).reshape(-1, BATCH)


def descend(
    state: Training,
    loss: Callable[[Any, Any], Any],
    data: Any,
    rates: Any,
    constrain: Callable[[Any, Any], Any] = lambda weights, rate: weights,
) -> Training:
    """A step of Adam on `loss(weights, batch)` for each batch, then `constrain(weights, rate)`."""

    def step(state: Training, item: Any) -> tuple[Training, None]:
        batch, rate = item
        change, moments = _ADAM.update(jax.grad(loss)(state.weights, batch), state.moments)
        weights = constrain(jax.tree.map(lambda w, c: w - rate * c, state.weights, change), rate)
        fresh = jnp.maximum(0.01, 9 / (moments.count.astype(jnp.float32) + 9))
        return Training(
            weights, optax.incremental_update(weights, state.average, fresh), moments
        ), None

    return jax.lax.scan(step, state, (data, rates))[0]
