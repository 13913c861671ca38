"""One link's score network: its training by denoising, and the integral of its scores.

The future is noised to `a·y + s·e`, with u = ln(s²/a²) as the clock; every variance-preserving
schedule gives the same integral in u. The network predicts e, under a code that keeps or drops
each block of its inputs.
"""

import functools
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from whichway.core.arrays import Array
from whichway.indices.tende import network
from whichway.indices.tende.link import FULL, MARGINAL, RESTRICTED, Batch, Link
from whichway.indices.tende.network import BATCH, Layers, Training

_STRATA = 8
_MEAN_U, _SD_U, _FARTHEST_U = -1.0, 2.0, 14.0


def codes(variant: str) -> int:
    """How many codes a variant trains on."""
    return 3 if variant.endswith("j") else 2


def untrained(link: Link, width: int, random: np.random.Generator) -> Training:
    """A network whose output is zero, so that its scores are those of the Gaussian model."""
    folds, _, _, channels = link.model.shape
    sizes = [link.inputs.shape[2] + 4 + 3 * channels, width, width, width, channels]
    return Training.start(network.layers(random, folds, sizes))


def _scales(batch: Batch, u: Any, code: Any) -> tuple[Any, Any]:
    # The more that the source tells, the lower the noise at which it matters. Only the full code
    # may train on that clock, or it would give the source away.
    u = u + batch.gaussian(code)[1].mean(axis=1, keepdims=True)
    return jnp.sqrt(jax.nn.sigmoid(-u)), jnp.sqrt(jax.nn.sigmoid(u))


def _predict(weights: Layers, batch: Batch, noised: Any, a: Any, s: Any, code: Any) -> Any:
    """The noise, as the Gaussian model predicts it plus the network's correction."""
    mean, log_spread = batch.gaussian(code)
    signal = a * jnp.exp(log_spread)
    scale = jax.lax.rsqrt(signal**2 + s**2)
    distance = (noised - a * mean) * scale
    features = batch.features(code, distance, a, s, network.bounded(mean), log_spread)
    # The factor vanishes at both extremes of noise, where the integral would magnify any error.
    return s * scale * (distance + signal * scale * network.apply(weights, features))


@network.compiled
def train(state: Training, link: Link, draws: Any, rates: Any) -> Training:
    """Denoising score matching, with a random code for each row."""

    def loss(weights: Layers, draw: Any) -> Any:
        batch = link.take(draw.rows)
        a, s = _scales(batch, _MEAN_U + _SD_U * draw.clock, draw.code)
        guess = _predict(weights, batch, a * batch.future + s * draw.noise, a, s, draw.code)
        return ((guess - draw.noise) ** 2).mean()

    return network.descend(state, loss, draws, rates)


def probes(random: np.random.Generator, channels: int) -> tuple[Array, Array]:
    """For each row of a batch: quantiles of the clock, one in each stratum, and ± noise."""
    noise = random.standard_normal((_STRATA, channels, BATCH))
    p = (np.arange(_STRATA)[:, None] + random.uniform(1e-4, 1 - 1e-4, (_STRATA, BATCH))) / _STRATA
    return network.single((np.concatenate([noise, -noise]), np.concatenate([p, p])))


@functools.partial(network.compiled, static_argnames="variant")
def integrate(weights: Layers, link: Link, rows: Any, probes: Any, variant: str) -> Any:
    """For each row, in nats: the log likelihood plus a constant, the variant, form c and the gap.

    The gap is the denoising loss without the source less that with it. If the scores are right,
    its mean is the transfer entropy too.
    """
    batch = link.take(rows)

    def beyond(first: Any, second: Any, reference: Any) -> Any:
        # |first − reference|² − |second − reference|², without the cancellation.
        return ((first - second) * (first + second - 2 * reference)).sum(axis=1)

    def one(probe: Any) -> Any:
        noise, p = probe
        u = _MEAN_U + _SD_U * (jnp.log(p) - jnp.log1p(-p))
        weight = jnp.where(abs(u) < _FARTHEST_U, _SD_U / (2 * p * (1 - p)), 0)
        a, s = _scales(batch, u, FULL)
        noised = a * batch.future + s * noise
        guesses = jax.lax.map(
            lambda code: _predict(weights, batch, noised, a, s, code), jnp.arange(codes(variant))
        )
        full, own, normal = guesses[FULL], guesses[RESTRICTED], s * noised
        # The marginal prediction cancels in sigma-j, which differs from sigma-c only in training.
        reference = own if variant == "c" else guesses[MARGINAL] if variant == "j" else normal
        fit = (beyond(normal, full, noise) + beyond(normal, own, noise)) / 2
        terms = [
            fit,
            beyond(full, own, reference),
            beyond(full, own, own),
            beyond(own, full, noise),
        ]
        return jnp.stack([weight * term for term in terms], axis=-1)

    # A running sum, because the rounding of a parallel one depends on the number of cores.
    start = jnp.zeros((*rows.shape, 4), jnp.float32)
    total = jax.lax.scan(lambda total, probe: (total + one(probe), None), start, probes)[0]
    return total / (2 * _STRATA)
