"""Conditional Granger causality by frequency, from the parameters of one autoregression.

Leaving out a source gives a state-space model (Barnett and Seth 2015). Only the source's own lags
are then unknown, so its Kalman filter has as many states as the model has lags (Gutknecht and
Barnett 2023), and serves every target. A target's spectrum is its total plus the logarithm of a
ratio of two polynomials, whose roots give any band's average in closed form.
"""

import numpy as np
from scipy.special import spence

from whichway.core.arrays import Array
from whichway.core.compiled import kernel

_MOST_DOUBLINGS = 60


class Geweke:
    """Every link of a model, given its `coefficients` (source, target, lag) and error covariance.

    Attributes
    ----------
    total
        Source by target: the log ratio of the target's error variances without and with the source.
    """

    def __init__(self, coefficients: Array, covariance: Array) -> None:
        count, _, order = coefficients.shape
        self._coefficients, self._variances = coefficients, covariance.diagonal()
        series, eye = np.arange(count), np.eye(order)
        inverse = np.linalg.inv(covariance)
        own = inverse.diagonal()[:, None, None]
        weighted = inverse @ coefficients
        # The part of the source's error that the others' errors reveal is taken out first.
        revealed = weighted[series, series][:, None]
        transition = np.tile(np.eye(order, k=-1), (count, 1, 1))
        transition[:, :1] = revealed / own
        apart = coefficients * (1 - np.eye(count))[..., None]
        seen = inverse @ apart
        seen = (
            apart.mT @ seen - seen[series, series][..., None] * seen[series, series][:, None] / own
        )
        noise = eye[:1].T @ eye[:1] / own
        unknown = _riccati(transition, seen, noise)
        self._closed = np.linalg.solve((eye + unknown @ seen).mT, transition.mT).mT
        carried = self._closed @ unknown
        self._noise = noise + carried @ seen @ carried.mT
        self._gains = -(apart @ carried.mT) / self._variances[:, None]
        ratios = np.vecdot(apart @ unknown, apart) / self._variances
        self.total = np.log1p(np.maximum(ratios, 0))
        self._poles = np.linalg.eigvals(self._closed).astype(complex)
        changed = self._closed[:, None] - self._gains[..., None] * apart[:, :, None]
        self._zeros = np.linalg.eigvals(changed).astype(complex)

    def spectrum(self, frequencies: Array) -> Array:
        """Source by target by frequency, for frequencies in cycles a step."""
        cosines, sines = np.cos(2 * np.pi * frequencies), np.sin(2 * np.pi * frequencies)
        count, order = self._poles.shape
        above = _squared_moduli(self._poles, cosines, sines)[:, None]
        below = _squared_moduli(self._zeros.reshape(-1, order), cosines, sines)
        return np.maximum(
            self.total[..., None] + np.log(above / below.reshape(count, count, -1)), 0
        )

    def averages(self, bands: Array) -> Array:
        """Source by target by band, for rows of lower and upper edges."""
        edges, places = np.unique(bands, return_inverse=True)
        areas = _areas(self._poles, edges)[:, None] - _areas(self._zeros, edges)
        lower, upper = places.reshape(-1, 2).T
        means = (areas[..., upper] - areas[..., lower]) / (bands[:, 1] - bands[:, 0])
        return np.maximum(self.total[..., None] + means, 0)

    def forms(self, source: int, bands: Array) -> Array:
        """Target by band: matrices M such that a′ M a is a weak link's average, for coefficients a.

        It is the power that the source's unknown lags put into the target, apart from what the
        target's own error put into them.
        """
        closed, order = self._closed[source], self._closed.shape[-1]
        # The resolvent is a polynomial in the delay, with these terms, over the poles' polynomial.
        turns = np.exp(-2j * np.pi * np.arange(order + 1) / (order + 1))
        polynomial = np.fft.ifft((1 - self._poles[source] * turns[:, None]).prod(axis=1)).real
        terms = np.empty((order, order, order))
        terms[0] = eye = np.eye(order)
        for lag in range(1, order):
            terms[lag] = closed @ terms[lag - 1] + polynomial[lag] * eye
        nodes = (np.arange(4 * order + 16) + 0.5) / (4 * order + 16)
        angles = 2 * np.pi * (bands[:, :1] + nodes * np.diff(bands))
        moduli = _squared_moduli(
            self._poles[source, None], np.cos(angles).ravel(), np.sin(angles).ravel()
        )
        lags = np.arange(order)
        moments = (np.cos(angles[..., None] * lags) / moduli.reshape(*angles.shape, 1)).mean(axis=1)
        toeplitz = moments[:, abs(lags - lags[:, None])]
        mixed = (toeplitz @ (terms @ self._noise[source]).reshape(order, -1)).reshape(
            -1, *terms.shape
        )
        whole = (mixed @ terms.mT).sum(axis=1)
        own = (terms @ self._gains[source].T).T[:, None]
        return whole / self._variances[:, None, None, None] - own @ toeplitz @ own.mT


def _riccati(transition: Array, seen: Array, noise: Array) -> Array:
    """P = A P (I + G P)⁻¹ A′ + Q, by doubling the number of filter steps (Anderson 1978)."""
    a, g, p, eye = transition.mT, seen, noise, np.eye(seen.shape[-1])
    for _ in range(_MOST_DOUBLINGS):
        inverse = np.linalg.inv(eye + g @ p)
        onward = inverse @ a
        change = a.mT @ p @ onward
        a, g, p = a @ onward, g + a @ inverse @ g @ a.mT, p + (change + change.mT) / 2
        if (abs(change).max(axis=(1, 2)) <= 1e-15 * abs(p).max(axis=(1, 2))).all():
            break
    return p


def _areas(roots: Array, edges: Array) -> Array:
    """The integral of Σ log |1 − root e^(−2πif)|² up to each edge, by the dilogarithm."""
    outside = abs(roots) > 1
    inside = np.where(outside, 1 / np.where(outside, roots.conj(), 1), roots)
    # Roots come in conjugate pairs, so the waves' part is 0 at both ends of the spectrum.
    within, areas = (edges > 0) & (edges < 0.5), np.zeros((*roots.shape[:-1], len(edges)))
    turned = inside[..., None] * np.exp(-2j * np.pi * edges[within])
    areas[..., within] = spence(1 - turned).imag.sum(axis=-2) / np.pi
    return areas + 2 * np.log(np.maximum(abs(roots), 1)).sum(axis=-1)[..., None] * edges


@kernel
def _squared_moduli(roots: Array, cosines: Array, sines: Array) -> Array:
    """For each row of roots and each point on the unit circle, the product of squared distances."""
    out = np.ones((len(roots), len(cosines)))
    for row in range(len(roots)):
        product = out[row]
        for root in roots[row]:
            for k in range(len(cosines)):
                product[k] *= (cosines[k] - root.real) ** 2 + (sines[k] - root.imag) ** 2 + 1e-32
    return out
