"""A Gaussian model whose mean and spread are a network's, as a better start than the linear one.

Denoising learns little about noise far weaker than the signal. Likelihood finds it at once.
"""

from typing import Any

import jax.numpy as jnp
import numpy as np

from whichway.indices.tende import network
from whichway.indices.tende.link import FULL, RESTRICTED, Batch, Link
from whichway.indices.tende.network import Layers, Training

_LOG_RANGE = 6.0


def parameters(output: Any) -> tuple[Any, Any]:
    """A network's output, read as means and log standard deviations."""
    mean, raw = jnp.split(output, 2, axis=1)
    return mean, _LOG_RANGE * jnp.tanh(raw / _LOG_RANGE)


def surprise(values: Any, mean: Any, log_spread: Any) -> Any:
    """Minus the log density, but for a constant."""
    return ((values - mean) * jnp.exp(-log_spread)) ** 2 / 2 + log_spread


def untrained(link: Link, width: int, random: np.random.Generator) -> Training:
    """A network that leaves the link's model as it is."""
    folds, _, _, channels = link.model.shape
    sizes = [link.inputs.shape[2] + 2, width, width, width, 2 * channels]
    return Training.start(network.layers(random, folds, sizes))


def _model(weights: Layers, batch: Batch, code: Any) -> tuple[Any, Any]:
    mean, log_spread = batch.gaussian(code)
    move, widen = parameters(network.apply(weights, batch.features(code)))
    return mean + move * jnp.exp(log_spread), log_spread + widen


@network.compiled
def train(state: Training, link: Link, draws: Any, rates: Any) -> Training:
    """Maximise the likelihood, with the source in half of each batch."""
    code = jnp.arange(network.BATCH) % 2

    def loss(weights: Layers, rows: Any) -> Any:
        batch = link.take(rows)
        return surprise(batch.future, *_model(weights, batch, code)).mean()

    return network.descend(state, loss, draws.rows, rates)


@network.compiled
def evaluate(weights: Layers, link: Link, rows: Any) -> tuple[Any, Any]:
    """The rows' log likelihood, averaged over both codes, and their new `Link.model`."""
    batch = link.take(rows)
    full, own = (_model(weights, batch, code) for code in (FULL, RESTRICTED))
    fit = -(surprise(batch.future, *full) + surprise(batch.future, *own)).sum(axis=1) / 2
    # Given the target's past, this is a change of units, and so changes no information.
    future, shift = ((one - own[0]) * jnp.exp(-own[1]) for one in (batch.future, full[0]))
    return fit, jnp.moveaxis(jnp.stack([future, shift, full[1] - own[1], own[1]], axis=1), -1, 1)
