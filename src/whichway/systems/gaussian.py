"""Exact transfer entropy and CTIR of the linear system, in nats, as `(xy, yx)`.

The state is stationary and Gaussian, so every information term is a ratio of determinants of
its lagged covariances.
"""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.checks import whole
from whichway.systems.linear import MEMORY_X, MEMORY_Y, NOISE_VARIANCE
from whichway.systems.orbit import finite

# Positions in the vector (x now, y now, x later, y later).
_X, _Y = 0, 1
_LATER = 2


def transfer_entropy(coupling: float) -> tuple[float, float]:
    """Return the transfer entropy with histories of one step."""
    joint = _covariance(coupling, lag=1)
    return _information(joint, _X, _Y + _LATER, _Y), _information(joint, _Y, _X + _LATER, _X)


def ctir(coupling: float, max_lag: int) -> tuple[float, float]:
    """Return the coarse-grained transinformation rate over lags 1 to `max_lag`."""
    max_lag = whole("max_lag", max_lag)
    xy = yx = 0.0
    for lag in range(1, max_lag + 1):
        joint = _covariance(coupling, lag)
        shared = (_information(joint, _X, _Y + _LATER) + _information(joint, _Y, _X + _LATER)) / 2
        xy += _information(joint, _X, _Y + _LATER, _Y) - shared
        yx += _information(joint, _Y, _X + _LATER, _X) - shared
    return xy / max_lag, yx / max_lag


def _covariance(coupling: float, lag: int) -> Array:
    """Return the covariance of the state and of the state `lag` steps later."""
    step = np.array([[MEMORY_X, finite("coupling", coupling)], [0.0, MEMORY_Y]])
    # The Lyapunov equation S = A S Aᵀ + Q is linear in the four entries of S.
    noise = NOISE_VARIANCE * np.eye(2)
    state = np.linalg.solve(np.eye(4) - np.kron(step, step), noise.ravel()).reshape(2, 2)
    lagged = np.linalg.matrix_power(step, lag) @ state
    return np.block([[state, lagged.T], [lagged, state]])


def _information(covariance: Array, a: int, b: int, *given: int) -> float:
    """Return the mutual information of components `a` and `b`, conditional on `given`."""

    def log_volume(*components: int) -> float:
        chosen = np.array([*components, *given], dtype=int)
        return float(np.linalg.slogdet(covariance[np.ix_(chosen, chosen)])[1])

    return (log_volume(a) + log_volume(b) - log_volume(a, b) - log_volume()) / 2
