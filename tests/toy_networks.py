"""Linear networks with known links, for the tests of what an analysis shows and saves."""

from functools import cache

import numpy as np
import pandas as pd

import whichway as ww

# Source, target, delay and coefficient.
FOOD_WEB = [("rain", "grass", 2, 0.6), ("grass", "hares", 1, 0.6), ("hares", "lynx", 1, 0.5)]
FOOD_WEB += [("lynx", "hares", 3, -0.3)]


def simulate(links, others=(), shocks=(), rows=600):
    """`others` are series with no link, and `shocks` are pairs that share their noise."""
    names = list(dict.fromkeys([*(name for link in links for name in link[:2]), *others]))
    values = np.random.default_rng(0).normal(size=(rows, len(names)))
    for a, b in shocks:
        values[:, names.index(b)] += 0.7 * values[:, names.index(a)]
    terms = [(names.index(source), names.index(target), *rest) for source, target, *rest in links]
    for row in range(5, rows):
        for source, target, delay, coefficient in terms:
            values[row, target] += coefficient * values[row - delay, source]
    return pd.DataFrame(values, columns=names)


def food_web():
    """The `FOOD_WEB`, with a same-step pair, a series that touches nothing and an unusable one."""
    return simulate(FOOD_WEB, ["cloud", "idle"], [("rain", "cloud")]).assign(flat=1.0)


@cache
def analysed_food_web():
    return ww.analyse(food_web(), nonlinear=False, max_delay=5, alpha=0.001)


@cache
def analysed_sixty():
    """Twenty chains of three."""
    links = [(f"s{i}", f"s{i + 1}", 1, 0.8) for i in range(60) if i % 3 < 2]
    return ww.analyse(simulate(links, rows=300), nonlinear=False, max_delay=3, alpha=0.001)
