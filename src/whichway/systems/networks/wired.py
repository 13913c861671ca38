"""Networks of noisy series, in which each link has its own source and delay."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.systems.networks.network import BURN, DRAWS, Links, Network, stream
from whichway.systems.orbit import DivergenceError

LONGEST_DELAY = 4
# All are bounded, so no network of them can diverge. The first two have no linear part.
_CURVES = (
    lambda v: 2.5 / (1 + v * v),
    lambda v: np.minimum(v * v, 4) / 1.5,
    lambda v: 1.5 * np.sin(1.5 * v),
    lambda v: 1.5 * np.clip(v, 0, 2),
)


def linear(T: int, size: int, seed: int = 0) -> Network:
    """A stable vector autoregression, in which a series has up to three parents.

    Weights are ±0.15 to 0.4, and memories 0.1 to 0.8. A network is drawn again until it is stable.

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
    >>> len(ww.systems.networks.linear(200, 5).links)
    6
    """
    random = stream(T, size, seed)
    for _ in range(DRAWS):
        wires, memory = _wires(random, size), random.uniform(0.1, 0.8, size)
        weights = _weights(random, len(wires.source), 0.15, 0.4)
        companion = np.eye(LONGEST_DELAY * size, k=-size)
        companion[:size, :size] = np.diag(memory)
        companion[wires.target, (wires.delay - 1) * size + wires.source] = weights
        if abs(np.linalg.eigvals(companion)).max() < 0.98:
            return _additive(random, T, wires, memory, weights.__mul__)
    raise DivergenceError(f"no stable linear network was drawn with size={size}, seed={seed}")


def curved(T: int, size: int, seed: int = 0) -> Network:
    """As `linear`, but each link is a bump, a bowl, a wave or a ramp.

    Weights are ±0.3 to 0.55, and memories 0.1 to 0.7.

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
    >>> len(ww.systems.networks.curved(200, 5).links)
    6
    """
    random = stream(T, size, seed)
    wires, memory = _wires(random, size), random.uniform(0.1, 0.7, size)
    weights = _weights(random, len(wires.source), 0.3, 0.55)
    kinds = random.randint(len(_CURVES), size=len(weights))
    return _additive(
        random, T, wires, memory, lambda v: weights * np.choose(kinds, [f(v) for f in _CURVES])
    )


def products(T: int, size: int, seed: int = 0) -> Network:
    """Half of the series follow a product of two others, neither of which tells their mean.

    Each factor is clipped to ±1.5. The weight is 0.8, and memories are 0.3.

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
    >>> len(ww.systems.networks.products(200, 5).links)
    4
    """
    random = stream(T, size, seed)
    wires = _wires(random, size, 2 * (random.permutation(size) < size // 2))

    def pushes(values: Array) -> Array:
        # Each of a target's two wires carries half of the product.
        return 0.4 * values.clip(-1.5, 1.5).reshape(-1, 2).prod(axis=1).repeat(2)

    return _additive(random, T, wires, np.full(size, 0.3), pushes)


def chain(T: int, size: int, seed: int = 0) -> Network:
    """Each series drives the next, so every pair is dependent and few are linked.

    The delay is 1, the weight 0.45 and the memory 0.5.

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
    >>> len(ww.systems.networks.chain(200, 5).links)
    4
    """
    random, places = stream(T, size, seed), np.arange(size)
    wires = _Wires(places[:-1], places[1:], np.ones(size - 1, int))
    return _additive(random, T, wires, np.full(size, 0.5), lambda v: 0.45 * v)


def logistic(T: int, size: int, seed: int = 0) -> Network:
    """Noisy logistic maps on a circle, each of a blend of itself and its parents.

    x′ = (4a(1 − a) + ε) mod 1, where a is 0.65 of the series and 0.35 of its parents' mean, or the
    series alone if it has none. ε has standard deviation 0.08.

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
    >>> len(ww.systems.networks.logistic(200, 5).links)
    6
    """
    random = stream(T, size, seed)
    wires = _wires(random, size)
    shares = 0.35 / np.bincount(wires.target)[wires.target]
    own = 1 - np.bincount(wires.target, shares, size)
    x, noise = random.rand(BURN + T, size), random.normal(0, 0.08, (BURN + T, size))
    for t in range(LONGEST_DELAY, len(x)):
        blend = own * x[t - 1] + np.bincount(wires.target, shares * wires.read(x, t), size)
        x[t] = (4 * blend * (1 - blend) + noise[t]) % 1
    return Network(x[BURN:], wires.links())


class _Wires(NamedTuple):
    """An entry for each link, in the order of the targets."""

    source: Array
    target: Array
    delay: Array

    def read(self, x: Array, t: int) -> Array:
        return x[t - self.delay, self.source]

    def links(self) -> Links:
        return set(zip(self.source.tolist(), self.target.tolist(), strict=True))


def _wires(random: "np.random.RandomState", size: int, parents: Array | None = None) -> _Wires:
    """Random sources and delays. By default the numbers of `parents` are 0 to 3 in equal shares."""
    parents = random.permutation(size) % 4 if parents is None else parents
    target = np.arange(size).repeat(parents)
    steps = np.concatenate([1 + random.permutation(size - 1)[:count] for count in parents])
    return _Wires(
        (target + steps) % size, target, 1 + random.randint(LONGEST_DELAY, size=len(steps))
    )


def _weights(random: "np.random.RandomState", count: int, low: float, high: float) -> Array:
    return random.uniform(low, high, count) * random.choice([-1, 1], count)


def _additive(
    random: "np.random.RandomState",
    T: int,
    wires: _Wires,
    memory: Array,
    pushes: Callable[[Array], Array],
) -> Network:
    """Each series is `memory` times its last value, plus what its wires push, plus noise."""
    x = random.normal(size=(BURN + T, len(memory)))
    for t in range(LONGEST_DELAY, len(x)):
        x[t] += memory * x[t - 1] + np.bincount(wires.target, pushes(wires.read(x, t)), len(memory))
    return Network(x[BURN:], wires.links())
