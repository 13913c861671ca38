"""Series that share something, and have no link."""

import numpy as np

from whichway.core.arrays import Array
from whichway.systems.networks.network import BURN, Network, stream

# A PC search takes time exponential in the number of series that share a shock.
_GROUP = 5


def shared_season(T: int, size: int, seed: int = 0) -> Network:
    """No links: each series has a cycle of 24 steps, with a phase and size of its own.

    Parameters
    ----------
    T, size, seed
        Steps to return, the number of series (at least 4), and what fixes every draw.

    Returns
    -------
    Network
        The series, with no unit, and their true links.

    References
    ----------
    This is whichway's own design.

    Examples
    --------
    >>> import whichway as ww
    >>> len(ww.systems.networks.shared_season(200, 5).links)
    0
    """
    random = stream(T, size, seed)
    wave = np.sin(2 * np.pi * (np.arange(T)[:, None] / 24 + random.rand(size)))
    return Network(_unlinked(random, T, size) + random.uniform(1, 3, size) * wave, set())


def shared_trend(T: int, size: int, seed: int = 0) -> Network:
    """No links: each series rises along a line or a curve.

    Parameters
    ----------
    T, size, seed
        Steps to return, the number of series (at least 4), and what fixes every draw.

    Returns
    -------
    Network
        The series, with no unit, and their true links.

    References
    ----------
    This is whichway's own design.

    Examples
    --------
    >>> import whichway as ww
    >>> len(ww.systems.networks.shared_trend(200, 5).links)
    0
    """
    random = stream(T, size, seed)
    rise = np.linspace(0, 1, T)[:, None] ** random.uniform(1, 2, size)
    return Network(_unlinked(random, T, size) + random.uniform(3, 10, size) * rise, set())


def shared_shocks(T: int, size: int, seed: int = 0) -> Network:
    """No links across steps: in each group of five, innovations have a correlation of 0.5.

    Parameters
    ----------
    T, size, seed
        Steps to return, the number of series (at least 4), and what fixes every draw.

    Returns
    -------
    Network
        The series, with no unit, and their true links.

    References
    ----------
    This is whichway's own design.

    Examples
    --------
    >>> import whichway as ww
    >>> len(ww.systems.networks.shared_shocks(200, 5).links)
    0
    """
    return Network(_unlinked(stream(T, size, seed), T, size, 0.5), set())


def _unlinked(random: "np.random.RandomState", T: int, size: int, correlation: float = 0) -> Array:
    memory = random.uniform(0.1, 0.8, size)
    common = random.normal(size=(BURN + T, size))[:, np.arange(size) // _GROUP]
    x = np.sqrt(correlation) * common + random.normal(0, np.sqrt(1 - correlation), (BURN + T, size))
    for t in range(1, len(x)):
        x[t] += memory * x[t - 1]
    return x[BURN:]
