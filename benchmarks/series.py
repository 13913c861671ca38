"""Kinds of series that stress a neighbour search in different ways."""

from collections.abc import Callable

import numpy as np

import whichway as ww
from whichway.core.arrays import Pair

# TENDE trains networks, and has a suite of its own.
INDICES = {name: index for name, index in ww.indices.INDICES.items() if name != "tende"}


def noisy(T: int) -> Pair:
    return ww.systems.linear(T, 0.5, seed=11)


def heavy_tailed(T: int) -> Pair:
    x, y = np.random.default_rng(11).standard_t(2, (2, T))
    y[1:] += 0.5 * x[:-1]
    return x, y


def periodic(T: int) -> Pair:
    random = np.random.default_rng(11)
    return np.resize(random.normal(size=7), T), np.resize(random.normal(size=12), T)


KINDS: dict[str, Callable[[int], Pair]] = {
    "smooth": lambda T: ww.systems.henon_uni(T, 0.3, seed=11),
    "noisy": noisy,
    "heavy-tailed": heavy_tailed,
    "rounded": lambda T: ww.perturbations.round_both(*noisy(T), decimals=1),
    "periodic": periodic,
    "synchronised": lambda T: ww.systems.henon_uni(T, 0.9, seed=11),
}
