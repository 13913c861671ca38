"""Many series with known direct links. Each system is a function `(T, size, seed) -> Network`."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.core.checks import whole
from whichway.systems.flow import sampled_flow
from whichway.systems.orbit import DivergenceError, random_stream

Links = set[tuple[int, int]]

LONGEST_DELAY = 4
# In a smaller Lorenz-96 ring, a site's three parents are not distinct.
_LEAST_SIZE = 4
_BURN = 500
_DRAWS = 100
# A PC search takes time exponential in the number of series that share a shock.
_GROUP = 5
# All are bounded, so no network of them can diverge. The first two have no linear part.
_CURVES = (
    lambda v: 2.5 / (1 + v * v),
    lambda v: np.minimum(v * v, 4) / 1.5,
    lambda v: 1.5 * np.sin(1.5 * v),
    lambda v: 1.5 * np.clip(v, 0, 2),
)


class Network(NamedTuple):
    """`series` is time by series, and `links` holds each (source, target) by column."""

    series: Array
    links: Links


def linear(T: int, size: int, seed: int = 0) -> Network:
    """A stable vector autoregression, in which a series has up to three parents."""
    random = _stream(T, size, seed)
    for _ in range(_DRAWS):
        wires, memory = _wires(random, size), random.uniform(0.1, 0.8, size)
        weights = _weights(random, len(wires.source), 0.15, 0.4)
        companion = np.eye(LONGEST_DELAY * size, k=-size)
        companion[:size, :size] = np.diag(memory)
        companion[wires.target, (wires.delay - 1) * size + wires.source] = weights
        if abs(np.linalg.eigvals(companion)).max() < 0.98:
            return _additive(random, T, wires, memory, weights.__mul__)
    raise DivergenceError(f"no stable linear network was drawn with size={size}, seed={seed}")


def curved(T: int, size: int, seed: int = 0) -> Network:
    """As `linear`, but each link is a bump, a bowl, a wave or a ramp."""
    random = _stream(T, size, seed)
    wires, memory = _wires(random, size), random.uniform(0.1, 0.7, size)
    weights = _weights(random, len(wires.source), 0.3, 0.55)
    kinds = random.randint(len(_CURVES), size=len(weights))
    return _additive(
        random, T, wires, memory, lambda v: weights * np.choose(kinds, [f(v) for f in _CURVES])
    )


def products(T: int, size: int, seed: int = 0) -> Network:
    """Half of the series follow a product of two others, neither of which tells their mean."""
    random = _stream(T, size, seed)
    wires = _wires(random, size, 2 * (random.permutation(size) < size // 2))

    def pushes(values: Array) -> Array:
        # Each of a target's two wires carries half of the product.
        return 0.4 * values.clip(-1.5, 1.5).reshape(-1, 2).prod(axis=1).repeat(2)

    return _additive(random, T, wires, np.full(size, 0.3), pushes)


def chain(T: int, size: int, seed: int = 0) -> Network:
    """Each series drives the next, so every pair is dependent and few are linked."""
    random, places = _stream(T, size, seed), np.arange(size)
    wires = _Wires(places[:-1], places[1:], np.ones(size - 1, int))
    return _additive(random, T, wires, np.full(size, 0.5), lambda v: 0.45 * v)


def logistic(T: int, size: int, seed: int = 0) -> Network:
    """Noisy logistic maps on a circle, each of a blend of itself and its parents."""
    random = _stream(T, size, seed)
    wires = _wires(random, size)
    shares = 0.35 / np.bincount(wires.target)[wires.target]
    own = 1 - np.bincount(wires.target, shares, size)
    x, noise = random.rand(_BURN + T, size), random.normal(0, 0.08, (_BURN + T, size))
    for t in range(LONGEST_DELAY, len(x)):
        blend = own * x[t - 1] + np.bincount(wires.target, shares * wires.read(x, t), size)
        x[t] = (4 * blend * (1 - blend) + noise[t]) % 1
    return Network(x[_BURN:], wires.links())


def lorenz96(T: int, size: int, seed: int = 0) -> Network:
    """Lorenz's ring with a forcing of 8, seen every 0.1 time units through noise."""
    random, sites = _stream(T, size, seed), np.arange(size)
    ahead, behind, second = ((sites + step) % size for step in (1, -1, -2))

    def rates(x: Array) -> Array:
        return (x[ahead] - x[second]) * x[behind] - x + 8

    states = sampled_flow(rates, random.normal(size=size), _BURN + T, 0.1, 5)[_BURN:]
    links = {(int(one[j]), j) for one in (ahead, behind, second) for j in range(size)}
    return Network(states + random.normal(0, 0.15, states.shape), links)


def henon_chain(T: int, size: int, seed: int = 0) -> Network:
    """Hénon maps in a row. The two ends run free, and the others follow both neighbours."""
    random, blend = _stream(T, size, seed), np.eye(size)
    for site in range(1, size - 1):
        blend[site, site - 1 : site + 2] = 0.125, 0.75, 0.125
    links = {(int(i), int(j)) for j, i in np.argwhere(blend) if i != j}
    for _ in range(_DRAWS):
        x = random.uniform(0, 0.2, (_BURN + T, size))
        with np.errstate(over="ignore", invalid="ignore"):
            for t in range(2, len(x)):
                x[t] = 1.4 - (blend @ x[t - 1]) ** 2 + 0.3 * x[t - 2]
        if np.isfinite(x[-1]).all():
            return Network(x[_BURN:], links)
    raise DivergenceError(f"the orbit of henon_chain diverges with size={size}, seed={seed}")


def shared_season(T: int, size: int, seed: int = 0) -> Network:
    """No links: each series has a cycle of 24 steps, with a phase and size of its own."""
    random = _stream(T, size, seed)
    wave = np.sin(2 * np.pi * (np.arange(T)[:, None] / 24 + random.rand(size)))
    return Network(_unlinked(random, T, size) + random.uniform(1, 3, size) * wave, set())


def shared_trend(T: int, size: int, seed: int = 0) -> Network:
    """No links: each series rises along a line or a curve."""
    random = _stream(T, size, seed)
    rise = np.linspace(0, 1, T)[:, None] ** random.uniform(1, 2, size)
    return Network(_unlinked(random, T, size) + random.uniform(3, 10, size) * rise, set())


def shared_shocks(T: int, size: int, seed: int = 0) -> Network:
    """No links across steps: in each group of five, innovations have a correlation of 0.5."""
    return Network(_unlinked(_stream(T, size, seed), T, size, 0.5), set())


class _Wires(NamedTuple):
    """An entry for each link, in the order of the targets."""

    source: Array
    target: Array
    delay: Array

    def read(self, x: Array, t: int) -> Array:
        return x[t - self.delay, self.source]

    def links(self) -> Links:
        return set(zip(self.source.tolist(), self.target.tolist(), strict=True))


def _stream(T: int, size: int, seed: int) -> "np.random.RandomState":
    whole("T", T)
    whole("size", size, _LEAST_SIZE)
    return random_stream(seed)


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
    x = random.normal(size=(_BURN + T, len(memory)))
    for t in range(LONGEST_DELAY, len(x)):
        x[t] += memory * x[t - 1] + np.bincount(wires.target, pushes(wires.read(x, t)), len(memory))
    return Network(x[_BURN:], wires.links())


def _unlinked(random: "np.random.RandomState", T: int, size: int, correlation: float = 0) -> Array:
    memory = random.uniform(0.1, 0.8, size)
    common = random.normal(size=(_BURN + T, size))[:, np.arange(size) // _GROUP]
    x = np.sqrt(correlation) * common + random.normal(
        0, np.sqrt(1 - correlation), (_BURN + T, size)
    )
    for t in range(1, len(x)):
        x[t] += memory * x[t - 1]
    return x[_BURN:]


NETWORKS: dict[str, Callable[..., Network]] = {
    system.__name__: system
    for system in (
        *(linear, curved, products, chain, logistic, lorenz96, henon_chain),
        *(shared_season, shared_trend, shared_shocks),
    )
}
