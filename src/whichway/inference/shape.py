"""What the model of a target's mean leaves, as responses whose own means show its shape."""

import math

import numpy as np

from whichway.core.arrays import Array
from whichway.inference.design import Sample
from whichway.inference.leastsquares import orthonormal, residual
from whichway.inference.nodes import fading_sum
from whichway.inference.regression import Model

# The shape is seen through the characteristic function of the residual, at these frequencies.
_FREQUENCIES = np.array([[1.0], [2.0]])


def shape_of(model: Model) -> tuple[Sample, Array]:
    """The rows and fixed conditions of the residual's cosines and sines, and those."""
    sample = model.design.sample
    used = (sample.weights > 0).astype(float)
    errors = model.left[0] / np.where(used, sample.weights, 1)
    left = model.left[0] if _weights_fit(sample, errors) else errors
    # The mean magnitude gives the standard deviation of a Gaussian, and ignores heavy tails.
    angles = _FREQUENCIES * left / (np.average(abs(left), weights=used) * math.sqrt(math.pi / 2))
    responses = np.concatenate([np.cos(angles), np.sin(angles)])
    if sample.drift or sample.levels is not None:
        # The sines are a robust test of the mean too, but lack its guards against these.
        responses = residual(responses, orthonormal(left[None]))
    # The shape of a count's residual follows from its mean, and a spread has a memory.
    fitted = (model.design.responses[0] - errors)[used > 0]
    bounded = np.zeros(len(used))
    bounded[used > 0] = np.tanh((fitted - fitted.mean()) / (2 * fitted.std() + 1e-12))
    memory = recent(responses[0], used, sample.timeline.vector(sample.timeline.positions))
    past = np.concatenate([[bounded, bounded**2, bounded**3], memory])
    plain = Sample(sample.timeline, sample.target, used, sample.clock, past)
    return plain._replace(clustered=sample.clustered, independent=sample.independent), responses


def _weights_fit(sample: Sample, errors: Array) -> bool:
    """Whether the weights give the errors a higher Laplace likelihood than one spread for all.

    They were fitted to a linear model's errors. Where curves have explained those, the weights
    would print a pattern on the residual, and its shape would need ever more terms to undo that.
    """
    used = sample.weights > 0
    weights, sizes = sample.weights[used], abs(errors[used])
    return bool(sizes @ weights <= sizes.sum() * np.exp(np.log(weights).mean()))


def recent(values: Array, used: Array, positions: Array) -> Array:
    """The mean of the used values before each row: the last, about five, and about twenty-five."""
    centred = np.roll((values - np.average(values, weights=used)) * used, 1) * (positions > 0)
    return np.array([fading_sum(centred, factor, positions) for factor in (0, 0.8, 0.96)])
