"""Deterministic networks, in which a site follows its neighbours."""

import numpy as np

from whichway.core.arrays import Array
from whichway.systems.flow import sampled_flow
from whichway.systems.networks.network import BURN, DRAWS, Network, stream
from whichway.systems.orbit import DivergenceError


def lorenz96(T: int, size: int, seed: int = 0) -> Network:
    """Lorenz's ring, seen every 0.1 time units through noise of standard deviation 0.15.

    ẋⱼ = (xⱼ₊₁ − xⱼ₋₂)xⱼ₋₁ − xⱼ + 8, and the links are those of the equation.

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
    The equation is Lorenz's (1996). The sampling and the noise are whichway's own.

    Examples
    --------
    >>> import whichway as ww
    >>> len(ww.systems.networks.lorenz96(200, 5).links)
    15
    """
    random, sites = stream(T, size, seed), np.arange(size)
    ahead, behind, second = ((sites + step) % size for step in (1, -1, -2))

    def rates(x: Array) -> Array:
        return (x[ahead] - x[second]) * x[behind] - x + 8

    states = sampled_flow(rates, random.normal(size=size), BURN + T, 0.1, 5)[BURN:]
    links = {(int(one[j]), j) for one in (ahead, behind, second) for j in range(size)}
    return Network(states + random.normal(0, 0.15, states.shape), links)


def henon_chain(T: int, size: int, seed: int = 0) -> Network:
    """Hénon maps in a row. The two ends run free, and the others follow both neighbours.

    x₂ = 1.4 − a² + 0.3x₀, where a is 0.75 of x₁ and 0.125 of each neighbour's. There is no noise.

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
    The map is Hénon's (1976). The weights are whichway's own.

    Examples
    --------
    >>> import whichway as ww
    >>> len(ww.systems.networks.henon_chain(200, 5).links)
    6
    """
    random, blend = stream(T, size, seed), np.eye(size)
    for site in range(1, size - 1):
        blend[site, site - 1 : site + 2] = 0.125, 0.75, 0.125
    links = {(int(i), int(j)) for j, i in np.argwhere(blend) if i != j}
    for _ in range(DRAWS):
        x = random.uniform(0, 0.2, (BURN + T, size))
        with np.errstate(over="ignore", invalid="ignore"):
            for t in range(2, len(x)):
                x[t] = 1.4 - (blend @ x[t - 1]) ** 2 + 0.3 * x[t - 2]
        if np.isfinite(x[-1]).all():
            return Network(x[BURN:], links)
    raise DivergenceError(f"the orbit of henon_chain diverges with size={size}, seed={seed}")
