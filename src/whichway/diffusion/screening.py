"""Which columns each link's networks should see, and how well those predict it.

A small Gaussian network for each channel learns from all columns, with the source and without it,
while a group lasso removes those that it can do without.
"""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from whichway.diffusion import gaussian, network
from whichway.diffusion.linear import EXACT, Fits
from whichway.diffusion.network import BATCH, WIDTH, Layers, Training
from whichway.diffusion.rows import View, padded
from whichway.kernels.lanes import Array

_STEPS = 500
_WEAKEST = 0.1

WITH_SOURCE = (np.arange(BATCH) % 4 > 0).astype(np.float32)
"""Which rows of a batch see the source. That model has the more to learn."""


class _Problem(NamedTuple):
    table: Any
    log_spread: Any
    is_source: Any


def wanted(view: View, fits: Fits, train: Array, random: np.random.Generator) -> Array:
    """Whether each channel needs each column, beyond its linear fit."""
    # Chance alone pulls harder on the weights when the rows are few.
    penalty = max(0.7 * (8000 / train.sum()) ** 0.25, 0.5)
    weights = _start(random, view.inputs(), [WIDTH], 0.3)
    first = _fit(weights, _problem(view, fits), train, random, penalty)[0][0]
    return np.linalg.norm(first, axis=1)[:, :-1] > _WEAKEST


def held_out_loss(
    view: View, fits: Fits, train: Array, random: np.random.Generator, inputs: Array
) -> Array:
    """Minus the log likelihood of each other row, under networks that see only `inputs`.

    A channel keeps its linear model where that does better, as it would when its link is trained.
    """
    problem, held = _problem(view, fits), np.flatnonzero(~train)
    scale = np.sqrt(view.size / (inputs.sum(axis=1)[:, None, None] + 1))
    start = network.single(_start(random, inputs, [WIDTH, WIDTH], scale))
    linear, learned = (
        np.hstack([_held_out(one, problem, rows) for rows in network.in_batches(held)])
        for one in (start, _fit(start, problem, train, random, 0))
    )
    better = (learned - linear)[:, : len(held)].mean(axis=1, keepdims=True) < 0
    units = np.log(np.maximum(fits.spread**2, EXACT)).sum() / 2
    return np.where(better, learned, linear)[:, : len(held)].sum(axis=0) + units


def _problem(view: View, fits: Fits) -> _Problem:
    table = padded(np.hstack([fits.residual, fits.shift, *view], dtype=np.float32))
    log_spread = np.log(fits.variance)[:, None, None] / 2
    return jax.device_put(network.single(_Problem(table, log_spread, view.is_source[:, None])))


def _start(random: np.random.Generator, inputs: Array, hidden: list[int], scale: Any) -> Layers:
    """Networks whose weights are zero for all but `inputs` and one more input, the code."""
    allowed = np.pad(inputs, [(0, 0), (0, 1)], constant_values=True)[:, None]
    weights = network.layers(random, len(inputs), [allowed.shape[2], *hidden, 2])
    weights[0][0][:] *= scale * allowed
    return weights


def _fit(
    weights: Layers, problem: _Problem, train: Array, random: np.random.Generator, penalty: float
) -> Layers:
    state, allowed = Training.start(weights), weights[0][0].any(axis=1, keepdims=True)
    for rates in network.rates(_STEPS):
        rows = network.batches(random, train)
        state = _train(state, problem, rows, rates, allowed, np.float32(penalty))
    return network.single(state.average)


def _loss(weights: Layers, problem: _Problem, rows: Any, full: Any) -> Any:
    channels = len(problem.log_spread)
    residual, shift, columns = jnp.split(problem.table[rows].T, [channels, 2 * channels])
    inputs = jnp.vstack([network.bounded(columns) * (1 - problem.is_source * (1 - full)), full])
    log_spread = problem.log_spread * full
    distance = (residual - shift * full)[:, None] * jnp.exp(-log_spread)
    model = gaussian.parameters(network.apply(weights, inputs))
    return (gaussian.surprise(distance, *model) + log_spread)[:, 0]


@network.compiled
def _train(
    state: Training, problem: _Problem, batches: Any, rates: Any, allowed: Any, penalty: Any
) -> Training:
    def loss(weights: Layers, rows: Any) -> Any:
        return _loss(weights, problem, rows, WITH_SOURCE).sum() / BATCH

    def constrain(weights: Layers, rate: Any) -> Layers:
        (first, bias), *rest = network.lasso(weights, penalty * rate)
        return [(first * allowed, bias), *rest]

    return network.descend(state, loss, batches, rates, constrain)


@network.compiled
def _held_out(weights: Layers, problem: _Problem, rows: Any) -> Any:
    return _loss(weights, problem, rows, np.ones(BATCH, np.float32))
