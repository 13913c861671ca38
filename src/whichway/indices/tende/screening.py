"""Which columns each link's networks should see, and how well those predict it.

Each channel has two small Gaussian networks, one with the source and one without. They learn from
all their columns, while a group lasso removes those that they can do without. One network for both
would drop the part of the target's own past that the source repeats, and so make a false link.
"""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from whichway.core.arrays import Array
from whichway.indices.tende import gaussian, network
from whichway.indices.tende.linear import EXACT, Fits
from whichway.indices.tende.network import BATCH, WIDTH, Layers, Training
from whichway.indices.tende.rows import View, padded

_STEPS = 500
# The weights of a needed input grow to a length near 1. Those of the others hover near 0.1.
_STRONG, _WEAKEST = 0.3, 0.1
FEW_INPUTS = 6
"""So few inputs do a network little harm."""


def wanted(view: View, fits: Fits, train: Array, random: np.random.Generator) -> Array:
    """Whether each channel needs each column, beyond its linear fits."""
    # Chance alone pulls harder on the weights when the rows are few.
    penalty = max(0.7 * (8000 / train.sum()) ** 0.25, 0.5)
    weights = _start(random, view, view.inputs(), [WIDTH], 0.3)
    first = _fit(weights, _table(view, fits), train, random, penalty)[0][0]
    lengths = np.linalg.norm(first, axis=1)
    # A network that needs no input clearly has found nothing, and its weak ones are chance.
    full, own = np.split((lengths > _WEAKEST) & (lengths.max(axis=1, keepdims=True) > _STRONG), 2)
    # Missing any of the target's own past can make a false link, so a short one is kept whole.
    if view.given.shape[1] <= FEW_INPUTS:
        own = own | (view.inputs(chained=False) & ~view.is_source)
    return full | own


def held_out_loss(
    view: View, fits: Fits, train: Array, random: np.random.Generator, inputs: Array
) -> Array:
    """Minus the log likelihood of each other row, averaged over the models that see only `inputs`.

    A linear model stays where it does better, as it would when its link is trained.
    """
    table, held = _table(view, fits), np.flatnonzero(~train)
    scale = np.sqrt(view.size / np.tile(inputs.sum(axis=1) + 1, 2))[:, None, None]
    start = network.single(_start(random, view, inputs, [WIDTH, WIDTH], scale))
    linear, learned = (
        np.hstack([_held_out(one, table, rows) for rows in network.in_batches(held)])[
            :, : len(held)
        ]
        for one in (start, _fit(start, table, train, random, 0))
    )
    better = (learned - linear).mean(axis=1, keepdims=True) < 0
    units = np.log(np.maximum(fits.spread**2, EXACT)).sum() + np.log(fits.variance).sum() / 2
    return (np.where(better, learned, linear).sum(axis=0) + units) / 2


def _table(view: View, fits: Fits) -> Any:
    """What the linear fits leave, with the source and without it, and then the columns."""
    left = (fits.residual - fits.shift) / np.sqrt(fits.variance)
    return jax.device_put(padded(np.hstack([left, fits.residual, *view], dtype=np.float32)))


def _start(
    random: np.random.Generator, view: View, inputs: Array, hidden: list[int], scale: Any
) -> Layers:
    """Networks in the order of the table, whose weights are zero for all but their inputs."""
    allowed = np.vstack([inputs, inputs & ~view.is_source])[:, None]
    weights = network.layers(random, len(allowed), [view.size, *hidden, 2])
    weights[0][0][:] *= scale * allowed
    return weights


def _fit(
    weights: Layers, table: Any, train: Array, random: np.random.Generator, penalty: float
) -> Layers:
    state, allowed = Training.start(weights), weights[0][0].any(axis=1, keepdims=True)
    for rates in network.rates(_STEPS):
        rows = network.batches(random, train)
        state = _train(state, table, rows, rates, allowed, np.float32(penalty))
    return network.single(state.average)


def _loss(weights: Layers, table: Any, rows: Any) -> Any:
    left, columns = jnp.split(table[rows].T, [len(weights[0][0])])
    model = gaussian.parameters(network.apply(weights, network.bounded(columns)))
    return gaussian.surprise(left[:, None], *model)[:, 0]


@network.compiled
def _train(
    state: Training, table: Any, batches: Any, rates: Any, allowed: Any, penalty: Any
) -> Training:
    def loss(weights: Layers, rows: Any) -> Any:
        return _loss(weights, table, rows).sum() / BATCH

    def constrain(weights: Layers, rate: Any) -> Layers:
        (first, bias), *rest = network.lasso(weights, penalty * rate)
        return [(first * allowed, bias), *rest]

    return network.descend(state, loss, batches, rates, constrain)


_held_out = network.compiled(_loss)
