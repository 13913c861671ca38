"""Exact transfer entropy and CTIR of the linear system, in nats, as `(xy, yx)`.

The state is stationary and Gaussian, so every information term is a ratio of determinants of
its lagged covariances. Its covariance S solves S = ASAᵀ + Q, where A is the step matrix and Q the
noise's covariance, and at lag τ it is A^τ S.
"""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.checks import whole
from whichway.systems.linear import MEMORY_X, MEMORY_Y, NOISE_VARIANCE
from whichway.systems.orbit import finite

__all__ = ["ctir", "transfer_entropy"]

# Positions in the vector (x now, y now, x later, y later).
_X, _Y = 0, 1
_LATER = 2


def transfer_entropy(coupling: float) -> tuple[float, float]:
    """Return the transfer entropy with histories of one step.

    Parameters
    ----------
    coupling
        As in `whichway.systems.linear`.

    Returns
    -------
    xy, yx
        In nats.

    References
    ----------
    Edinburgh, Eglen and Ercole (2021), arXiv:2104.00718.

    Examples
    --------
    >>> import whichway as ww
    >>> round(ww.systems.gaussian.transfer_entropy(0.5)[1], 4)
    0.1276
    """
    joint = _covariance(coupling, lag=1)
    return _information(joint, _X, _Y + _LATER, _Y), _information(joint, _Y, _X + _LATER, _X)


def ctir(coupling: float, max_lag: int) -> tuple[float, float]:
    """Return the coarse-grained transinformation rate over lags 1 to `max_lag`.

    Parameters
    ----------
    coupling
        As in `whichway.systems.linear`.
    max_lag
        The longest lag, in steps.

    Returns
    -------
    xy, yx
        In nats.

    References
    ----------
    Paluš et al. (2001), as defined by Edinburgh, Eglen and Ercole (2021), arXiv:2104.00718.

    Examples
    --------
    >>> import whichway as ww
    >>> [round(one, 4) for one in ww.systems.gaussian.ctir(0.5, max_lag=20)]
    [-0.0099, 0.01]
    """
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
