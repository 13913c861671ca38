"""Tests of each band's average, and of its contrast with reversed time."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from whichway.core.arrays import Array
from whichway.core.compiled import kernel
from whichway.followup.spectral.fitting import Fitted
from whichway.followup.spectral.geweke import Geweke
from whichway.followup.spectral.model import Model
from whichway.followup.spectral.uncertainty import scatter
from whichway.followup.spectral.windows import Windows
from whichway.inference.leastsquares import f_test
from whichway.inference.pvalues import SMALLEST_P

# The squared mean of Dickey and Fuller's statistic grows by this for each walk or slow column.
_BIAS_PER_COLUMN, _SHARE_OF_LEVELS = 2.35, 0.2


class Tested(NamedTuple):
    """Source by target by band: the p of no link, and the one-sided p of no lead."""

    p: Array
    p_contrast: Array


def band_tests(fitted: Fitted, links: Geweke, bands: Array) -> Tested:
    """Test every link in every band.

    Beside a unit root, one more lag keeps the coefficients normal (Toda and Yamamoto 1995). That
    is all but blind to a target that follows the source's level. So a share of the error rate goes
    to the model as it is, with a bias as large as that of Dickey and Fuller's statistic.
    """
    windows, bias = fitted.windows, np.zeros(fitted.forward.count)
    models = fitted.forward, fitted.backward
    extended = fitted.models(fitted.wandering) if fitted.wandering else models
    p, p_contrast = _tests(windows, *extended, links, bands, bias)
    if fitted.wandering:
        bias[fitted.wandering] = np.sqrt(_BIAS_PER_COLUMN * (len(fitted.wandering) + fitted.slow))
        plain = _tests(windows, *models, links, bands, bias).p
        p = np.minimum(p / (1 - _SHARE_OF_LEVELS), plain / _SHARE_OF_LEVELS)
    return Tested((p / fitted.share).clip(SMALLEST_P, 1), p_contrast.clip(SMALLEST_P, 1))


def _tests(
    windows: Windows, forward: Model, backward: Model, links: Geweke, bands: Array, bias: Array
) -> Tested:
    """The tests in one pair of models.

    With no link, a band's average is a quadratic form in coefficients that are 0 but for normal
    errors, so it is a weighted sum of chi-squares (Gutknecht and Barnett 2023). The p is the larger
    of those with the plain covariance and with White's, as each can fail where the other holds.
    Each source's coefficients may be off by `bias` standard errors, in any one direction.
    """
    count, (sandwich, free, asymmetries) = forward.count, scatter(windows, forward, backward)
    plain = forward.precision[:, None] * forward.covariance.diagonal()[:, None, None]
    p, changes = np.empty((2, count, count, len(bands)))
    parts = np.empty((count, count, len(bands), len(asymmetries)))
    for source in range(count):
        forms = links.forms(source, bands)
        ahead, behind = (one.coefficients[source][:, None, None] for one in (forward, backward))
        statistics = (ahead @ forms @ ahead.mT).ravel()
        roots = _roots(np.array([plain[source], sandwich[source]]))[:, :, None]
        weights = np.linalg.eigvalsh(roots.mT @ forms @ roots).reshape(2, len(statistics), -1)
        reach = bias[source] * np.sqrt(abs(weights[..., -1]))
        beyond = np.maximum(np.sqrt(abs(statistics)) - reach, 0) ** 2
        tails = map(_tails, weights, beyond, (float(forward.free), free[source]))
        p[source] = np.maximum(*tails).reshape(count, -1)
        # The forward less the backward average is linear in the coefficients' difference.
        slopes = ((ahead + behind) @ forms)[:, :, 0]
        changes[source] = np.vecdot(slopes, (ahead - behind)[:, 0])
        parts[source] = slopes @ asymmetries[:, source].transpose(1, 2, 0)
    squares, stretches = (parts - parts.swapaxes(0, 1)) ** 2, len(asymmetries)
    error = np.sqrt(squares.sum(axis=-1) * stretches / (stretches - 1)) + 1e-300
    # A few stretches with large errors carry the variance, however many there are.
    carried = 3 * squares.sum(axis=-1) ** 2 / (np.vecdot(squares, squares) + 1e-300)
    lead = stdtr(carried.clip(1, stretches - 1), (changes.swapaxes(0, 1) - changes) / error)
    return Tested(p, lead)


def same_step(model: Model) -> tuple[Array, Array]:
    """The errors' correlations, and the lesser p of that and of the partial correlation."""
    both = np.array([model.covariance, np.linalg.inv(model.covariance)])
    sizes = np.sqrt(both.diagonal(axis1=1, axis2=2))
    correlations = (both / sizes[:, None] / sizes[..., None]).clip(-1, 1)
    free = np.array([model.free, model.free - model.count + 2])[:, None, None]
    return correlations[0], f_test(correlations**2, 1 - correlations**2, 1, free).min(axis=0)


def _roots(covariances: Array) -> Array:
    variances, directions = np.linalg.eigh(covariances)
    return directions * np.sqrt(np.maximum(variances, 0))[..., None, :]


@kernel
def _tails(weights: Array, statistics: Array, free: float) -> Array:
    """The chance that Σ weight χ²(1) exceeds a statistic times χ²(free) / free.

    This is Kuonen's (1999) saddlepoint approximation, which keeps its accuracy far out.
    """
    out = np.ones(len(statistics))
    for row in range(len(out)):
        largest = weights[row].max()
        if not (largest > 0 and statistics[row] > 1e-9 * largest):
            continue
        own, other = np.maximum(weights[row] / largest, 0), statistics[row] / largest / free
        low, high, point, curve = -1 / other, 1.0, 0.0, 1.0
        for _ in range(200):
            term = other / (1 + point * other)
            slope, curve = -free * term, free * term**2
            for weight in own:
                term = weight / (1 - point * weight)
                slope, curve = slope + term, curve + term**2
            if slope**2 < 1e-18 * curve:
                break
            low, high = (low, point) if slope > 0 else (point, high)
            point -= slope / curve
            point = point if low < point < high else (low + high) / 2
        depth = free * math.log1p(point * other)
        for weight in own:
            depth += math.log1p(-point * weight)
        signed = math.copysign(math.sqrt(max(depth, 0.0)), point)
        if abs(signed) > 1e-3:
            signed += math.log(point * math.sqrt(curve / 2) / signed) / signed
        out[row] = math.erfc(signed / math.sqrt(2)) / 2
    return out
